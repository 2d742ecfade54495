// A run's games, a page at a time, each with a link to its replay.
import { get } from "./api.js";
import { card, html } from "./dom.js";
import { countOf, kindTabs, titleOf, totalOf } from "./game_kinds.js";
import { readingPlace } from "./reading_place.js";
import { player } from "./seats.js";
import { gamesLink } from "./standings.js";
import { update } from "./update.js";
import { count, isScoredAlone, plural, reasonOf, spaced, verdict } from "./words.js";

const PAGE_ROWS = 50;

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

const seatsOf = (own, { entrants }) => entrants.filter((each) => each === own).length;

/** `own` is the entrant whose list it is, if any. */
export function gameRow({ fixture, result, error, replay }, names, own) {
  const seat = (entrant, index) => {
    const won = result?.winner && result.players[index].rank === 1;
    return player(names[entrant], index + 1, won ? "" : ".lost");
  };
  const ownSeat = seatsOf(own, fixture) === 1 ? fixture.entrants.indexOf(own) + 1 : 0;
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

export const showAll = () => [" · ", html("a.good", { href: "#games=all" }, "show all")];

export function gamesTable(rows) {
  const heads = ["#", "", "Seats, winner in bold", "Ending"].map((h) => html("th.left", {}, h));
  const head = html("thead", {}, html("tr", {}, heads, html("th", {}, "Turns")));
  return html(".scroll", { tabindex: 0 }, html("table.games", {}, head, rows));
}

/**
 * `wanted` holds the entrants that must all be in a game, and `kind` is what it was for the first.
 * `refresh` looks for new games.
 */
export function resultsList(run, wanted, kind, signal) {
  const [rows, tabs] = [html("tbody"), html(".row.wrap.tabs", { hidden: wanted.length !== 1 })];
  const [shared, state] = [html("p.quiet"), html("p.empty")];
  const more = html("button.more", { onclick: showMore, hidden: true }, "More games");
  const place = readingPlace();
  const emptyList = () => ({ games: [], first: 1, rowsWanted: PAGE_ROWS, played: 0 });
  place.list ??= emptyList();
  let [counted, isLoading] = [0, false];

  function draw() {
    const { games, first, rowsWanted, played } = place.list;
    update(
      rows,
      games.map((game) => gameRow(game, run.labels, wanted[0])),
    );
    const seats = games.length ? seatsOf(wanted[0], games[0].fixture) : 0;
    update(shared, `It takes ${seats} seats in a game, and each of them counts.`);
    update(state, isLoading ? "Looking…" : "None so far.");
    [shared.hidden, state.hidden] = [seats < 2, games.length > 0 && !isLoading];
    more.hidden = first > played || games.length < rowsWanted;
  }

  /** The server searches only a part of a long run at a time. This waits for the first part. */
  async function load() {
    if (isLoading || signal.aborted) return;
    const { list } = place;
    const { played } = list;
    // A list is never longer than its count, so the search ends once it is as long.
    if (list.games.length >= counted) list.first = Math.max(list.first, played + 1);
    isLoading = list.first <= played && list.games.length < list.rowsWanted;
    draw();
    if (!isLoading) return;
    const path = ["results", kind, list.first, ...wanted].join("/");
    const { games, next } = await get(path).finally(() => {
      isLoading = false;
    });
    if (signal.aborted) return;
    list.games.push(...games);
    list.first = next ?? Math.max(played, games.at(-1)?.fixture.number ?? 0) + 1;
    load();
  }

  function showMore() {
    place.list.rowsWanted = place.list.games.length + PAGE_ROWS;
    load();
  }

  const names = wanted.map((entrant) => run.labels[entrant]).join(" against ");
  const title = wanted.length
    ? `${kind === "all" ? "Games" : titleOf(kind)} of ${names}`
    : totalOf(run.summary, kind).title;
  const element = card(
    [title, (wanted.length > 0 || kind !== "all") && showAll()],
    tabs,
    shared,
    gamesTable(rows),
    state,
    more,
  );

  function refresh(now) {
    const { summary, failures, seats } = now;
    const row = summary.standings.find(({ number }) => number === wanted[0]);
    update(tabs, row && kindTabs(row, kind, seats, (each) => gamesLink(now, row.number, each)));
    element.hidden = Boolean(failures) && !summary.games;
    const played = totalOf(summary, "all").games;
    // A run that is given up forgets its failed games.
    if (played < place.list.played) place.list = emptyList();
    place.list.played = played;
    counted = row ? countOf(row, kind) : totalOf(summary, kind).games;
    return load();
  }

  return { element, refresh };
}
