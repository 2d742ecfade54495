// A run's games, a page at a time, each with a link to its replay.
import { get } from "./api.js";
import { card, html } from "./dom.js";
import { player } from "./seats.js";
import { count, spaced } from "./words.js";

const UNASKED_ROWS = 50;

export function gameRow({ fixture, result, error, replay }, names) {
  const seat = (entrant, index) => {
    const won = result?.winner && result.players[index].rank === 1;
    return player(names[entrant], index + 1, won ? "" : ".lost");
  };
  const faults = result?.players.filter(({ status }) => status !== "ok") ?? [];
  const fault = ({ seat, status }) => html("span.bad", {}, ` · seat ${seat} ${spaced(status)}`);
  const ending = result && `${result.winner ? "" : "draw, "}${spaced(result.reason)}`;
  const unscored = result?.reason === "interrupted" ? "interrupted" : "failed";
  const link = replay && html("a.button", { href: `#game=${fixture.number}` }, "Watch");
  return html(
    "tr",
    {},
    html("td.quiet", {}, count(fixture.number)),
    html("td.left", {}, link),
    html("td.left", {}, html(".row", {}, fixture.entrants.map(seat))),
    html("td.left.quiet", { title: error }, error ? unscored : ending, faults.map(fault)),
    html("td", {}, result && count(result.turns)),
  );
}

export function gamesTable(rows) {
  const heads = ["#", "", "Seats, winner in bold", "Ending"].map((h) => html("th.left", {}, h));
  const head = html("thead", {}, html("tr", {}, heads, html("th", {}, "Turns")));
  return html(".scroll", {}, html("table.games", {}, head, rows));
}

/** `wanted` holds the entrants that must all be in a game. `refresh` looks for new games. */
export function resultsList(run, wanted) {
  const rows = html("tbody");
  const more = html("button.more", { onclick: () => load() }, "More games");
  let first = 1;

  async function load() {
    more.disabled = true;
    const { games, next } = await get(["results", first, ...wanted].join("/"));
    rows.append(...games.map((game) => gameRow(game, run.entrants)));
    first = next ?? (games.at(-1)?.fixture.number ?? first - 1) + 1;
    [more.hidden, more.disabled] = [!next, false];
  }

  const names = wanted.map((entrant) => run.entrants[entrant]).join(" against ");
  const element = card(
    wanted.length ? [`Games of ${names} · `, html("a.good", { href: "#" }, "show all")] : "Games",
    gamesTable(rows),
    more,
  );

  function refresh() {
    if (!more.hidden || more.disabled) return;
    if (rows.children.length < UNASKED_ROWS) load();
    else more.hidden = false;
  }

  return { element, loaded: load(), refresh };
}
