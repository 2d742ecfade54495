// A run's games, a page at a time, each with a link to its replay.
import { get } from "./api.js";
import { card, html } from "./dom.js";
import { countOf, kindTabs, titleOf } from "./game_kinds.js";
import { readingPlace } from "./reading_place.js";
import { player } from "./seats.js";
import { gamesLink } from "./standings.js";
import { update } from "./update.js";
import { count, isScoredAlone, plural, reasonOf, spaced, verdict } from "./words.js";

const UNASKED_ROWS = 50;

/** How a game ended, for the entrant in the seat `own` (from 1) if there is one. */
function outcomeOf(result, own) {
  if (isScoredAlone(result)) return verdict(result).toLowerCase();
  const best = Math.min(...result.players.map(({ rank }) => rank));
  const first = result.players.filter(({ rank }) => rank === best).map(({ seat }) => seat);
  const hasLost = own > 0 && !first.includes(own);
  const seats = `${first.length > 1 ? "seats" : "seat"} ${first.join(" and ")}`;
  // The reason that follows is worded for the winner.
  if (hasLost) return `lost: ${seats} ${result.winner ? "won" : "drew"}`;
  if (!result.winner) return "draw";
  return own ? "won" : `${seats} won`;
}

function conductOf({ seat, status, fault, missed }) {
  const lines = [
    status !== "ok" && `${spaced(status)}${fault ? `: ${fault}` : ""}`,
    missed > 0 && `missed ${plural(missed, "deadline")}`,
  ];
  return lines.map((line) => line && html("small.bad", {}, `seat ${seat} ${line}`));
}

/** `own` is the entrant whose list it is, if any. */
export function gameRow({ fixture, result, error, replay }, names, own) {
  const seat = (entrant, index) => {
    const won = result?.winner && result.players[index].rank === 1;
    return player(names[entrant], index + 1, won ? "" : ".lost");
  };
  const ownSeat = fixture.entrants.indexOf(own) + 1;
  const words = result ? [outcomeOf(result, ownSeat), reasonOf(result)] : [];
  const ending = words.filter(Boolean).join(" ");
  const unscored = result?.reason === "interrupted" ? "interrupted" : "failed";
  const link = replay && html("a.button", { href: `#game=${fixture.number}` }, "Watch");
  return html(
    "tr",
    { "data-key": fixture.number },
    html("td.quiet", {}, count(fixture.number)),
    html("td.left", {}, link),
    html("td.left", {}, html(".row.wrap", {}, fixture.entrants.map(seat))),
    html(
      "td.left.quiet.ending",
      {},
      error ? [unscored, html("small.bad", {}, error)] : ending,
      result?.players.map(conductOf),
    ),
    html("td", {}, result && count(result.turns)),
  );
}

export function gamesTable(rows) {
  const heads = ["#", "", "Seats, winner in bold", "Ending"].map((h) => html("th.left", {}, h));
  const head = html("thead", {}, html("tr", {}, heads, html("th", {}, "Turns")));
  return html(".scroll", { tabindex: 0 }, html("table.games", {}, head, rows));
}

/**
 * `wanted` holds the entrants that must all be in a game, and `kind` is what it was for the first.
 * `refresh` looks for new games.
 */
export function resultsList(run, wanted, kind) {
  const [rows, tabs] = [html("tbody"), html(".row.wrap.tabs", { hidden: wanted.length !== 1 })];
  const none = html("p.empty", { hidden: true }, "None so far.");
  const more = html("button.more", { onclick: () => load(), hidden: true }, "More games");
  const place = readingPlace();
  place.list ??= { games: [], first: 1, hasMore: false };
  let [{ list }, isLoading, missedNews] = [place, false, null];

  function draw() {
    update(
      rows,
      list.games.map((game) => gameRow(game, run.labels, wanted[0])),
    );
    [more.hidden, none.hidden] = [!list.hasMore, list.games.length > 0];
  }

  async function load(total) {
    if (isLoading) return;
    isLoading = true;
    const path = ["results", kind, list.first, ...wanted].join("/");
    const { games, next } = await get(path).finally(() => {
      isLoading = false;
    });
    list.games.push(...games);
    list.first = next ?? (games.at(-1)?.fixture.number ?? list.first - 1) + 1;
    [list.hasMore, list.total] = [Boolean(next), total];
    draw();
    if (missedNews) refresh(missedNews);
  }

  const names = wanted.map((entrant) => run.labels[entrant]).join(" against ");
  const title = `${kind === "all" ? "Games" : titleOf(kind)} of ${names} · `;
  const element = card(
    wanted.length ? [title, html("a.good", { href: "#" }, "show all")] : "Games",
    tabs,
    gamesTable(rows),
    none,
    more,
  );

  function refresh(now) {
    const { summary, failures, seats } = now;
    const row = summary.standings.find(({ number }) => number === wanted[0]);
    update(tabs, row && kindTabs(row, kind, seats, (each) => gamesLink(now, row.number, each)));
    element.hidden = Boolean(failures) && !summary.games;
    missedNews = isLoading && now !== run && now;
    if (isLoading) return;
    const played = summary.games + summary.failed;
    // A run that is given up forgets its failed games.
    if (list.first > played + 1) list = place.list = { games: [], first: 1, hasMore: false };
    // The server may read through a whole run for a rare kind, so ask only once there is more.
    const total = row ? countOf(row, kind) : played;
    if (list.hasMore || list.first > played || total === list.total) draw();
    else if (list.games.length < UNASKED_ROWS) load(total);
    else [list.hasMore, more.hidden] = [true, false];
  }

  return { element, refresh, loaded: list.games.length ? draw() : load() };
}
