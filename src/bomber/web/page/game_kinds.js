// The kinds of game that a row of the standings counts. The server lists each by the same name.
import { html } from "./dom.js";
import { count, spaced } from "./words.js";

const faulted = ({ faults }) => Object.values(faults).reduce((sum, each) => sum + each, 0);

// A title, and a row's count. Any other kind is one of a row's `faults`.
const KINDS = {
  all: ["All games", (row) => row.games + row.void],
  scored: ["Scored games", (row) => row.games],
  won: ["Wins", (row) => row.wins],
  drawn: ["Draws", (row) => row.draws],
  lost: ["Losses", (row) => row.losses],
  faulted: ["Faults", faulted],
  missed: ["Missed deadlines", (row) => row.missed],
  void: ["Void games", (row) => row.void],
};

// The same, of those that a whole contest's summary counts.
const TOTALS = {
  all: ["Games", ({ games, failed }) => games + failed],
  void: ["Void games", ({ failed }) => failed],
  cut: ["Games cut at the limit on turns", ({ cut }) => cut],
};

/** The title of a list of a whole contest's games, and how many it has. */
export function totalOf(summary, kind) {
  if (!Object.hasOwn(TOTALS, kind)) throw new Error("There is no such list of games.");
  return { title: TOTALS[kind][0], games: TOTALS[kind][1](summary) };
}

export const kindIn = (place) => place.get("games")?.match(/^[a-z_]{1,20}$/)?.[0] ?? "all";
export const titleOf = (kind) => KINDS[kind]?.[0] ?? `Faults (${spaced(kind)})`;
export const countOf = (row, kind) => KINDS[kind]?.[1](row) ?? row.faults[kind] ?? 0;

/** A tab for each kind that `row` has games of. `linkTo` takes a kind. */
export function kindTabs(row, current, seats, linkTo) {
  const hidden = ["scored", seats === 1 && "drawn"];
  const isShown = (kind) =>
    kind === current || kind === "all" || (countOf(row, kind) > 0 && !hidden.includes(kind));
  const tab = (kind) =>
    html(
      "a.button",
      { href: linkTo(kind), "aria-current": kind === current && "page", "data-key": kind },
      `${titleOf(kind)} · ${count(countOf(row, kind))}`,
    );
  return [...new Set([...Object.keys(KINDS), current ?? "all"])].filter(isShown).map(tab);
}
