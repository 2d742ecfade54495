// A run's games, a page at a time, each with a link to its replay.
import { get } from "./api.js";
import { card, html } from "./dom.js";
import { readingPlace } from "./reading_place.js";
import { player } from "./seats.js";
import { update } from "./update.js";
import { count, isScoredAlone, reasonOf, spaced, verdict } from "./words.js";

const UNASKED_ROWS = 50;

export function gameRow({ fixture, result, error, replay }, names) {
  const seat = (entrant, index) => {
    const won = result?.winner && result.players[index].rank === 1;
    return player(names[entrant], index + 1, won ? "" : ".lost");
  };
  const faults = result?.players.filter(({ status }) => status !== "ok") ?? [];
  const fault = ({ seat, status, fault }) =>
    html("small.bad", {}, `seat ${seat} ${spaced(status)}${fault ? `: ${fault}` : ""}`);
  const outcome = () =>
    isScoredAlone(result) ? verdict(result).toLowerCase() : result.winner ? "won" : "draw";
  const words = result ? [outcome(), reasonOf(result)] : [];
  const ending = words.filter(Boolean).join(": ");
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
      faults.map(fault),
    ),
    html("td", {}, result && count(result.turns)),
  );
}

export function gamesTable(rows) {
  const heads = ["#", "", "Seats, winner in bold", "Ending"].map((h) => html("th.left", {}, h));
  const head = html("thead", {}, html("tr", {}, heads, html("th", {}, "Turns")));
  return html(".scroll", { tabindex: 0 }, html("table.games", {}, head, rows));
}

/** `wanted` holds the entrants that must all be in a game. `refresh` looks for new games. */
export function resultsList(run, wanted) {
  const rows = html("tbody");
  const more = html("button.more", { onclick: () => load(), hidden: true }, "More games");
  const place = readingPlace();
  place.list ??= { games: [], first: 1, hasMore: false };
  let [{ list }, isLoading] = [place, false];

  function draw() {
    update(
      rows,
      list.games.map((game) => gameRow(game, run.labels)),
    );
    more.hidden = !list.hasMore;
  }

  async function load() {
    if (isLoading) return;
    isLoading = true;
    const path = ["results", list.first, ...wanted].join("/");
    const { games, next } = await get(path).finally(() => {
      isLoading = false;
    });
    list.games.push(...games);
    list.first = next ?? (games.at(-1)?.fixture.number ?? list.first - 1) + 1;
    list.hasMore = Boolean(next);
    draw();
  }

  const names = wanted.map((entrant) => run.labels[entrant]).join(" against ");
  const element = card(
    wanted.length ? [`Games of ${names} · `, html("a.good", { href: "#" }, "show all")] : "Games",
    gamesTable(rows),
    more,
  );

  function refresh({ summary, failures }) {
    element.hidden = Boolean(failures) && !summary.games;
    const played = summary.games + summary.failed;
    // A run that is given up forgets its failed games.
    if (list.first > played + 1) list = place.list = { games: [], first: 1, hasMore: false };
    if (list.hasMore || list.first > played) draw();
    else if (list.games.length < UNASKED_ROWS) load();
    else [list.hasMore, more.hidden] = [true, false];
  }

  draw();
  return { element, loaded: list.games.length ? null : load(), refresh };
}
