// The kinds of game that the pages count. The server's counts.py says what each one is.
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
  repeated: ["Repeats", (row) => row.repeats],
};

// The start of a title, which a rival's name completes.
const AGAINST = {
  met: "Scored games against",
  ahead: "Games ahead of",
  level: "Games level with",
  behind: "Games behind",
};

export const OUTCOMES = ["won", "drawn", "lost"];
export const MEETINGS = ["ahead", "level", "behind"]; // of one entrant against another

export const kindIn = (place, usual = "all") =>
  place.get("games")?.match(/^[a-z_]{1,20}$/)?.[0] ?? usual;

export function titleOf(kind, rival = "its rivals") {
  if (Object.hasOwn(AGAINST, kind)) return `${AGAINST[kind]} ${rival}`;
  if (kind === "cut") return "Games cut at the limit on turns";
  return KINDS[kind]?.[0] ?? `Faults (${spaced(kind)})`;
}

export const countOf = (row, kind) => KINDS[kind]?.[1](row) ?? row.faults[kind] ?? 0;

/** A count, which leads to its games if it has any. */
export const counted = (number, href, words = count(number)) =>
  html("a.count", { href: number > 0 && href }, words);

/** Wins, draws and losses. `linkTo` takes one of the three `kinds`. */
export const recordLinks = ({ wins, draws, losses }, kinds, linkTo) =>
  [wins, draws, losses].map((number, at) => [at > 0 && "–", counted(number, linkTo(kinds[at]))]);

/** A tab for each kind that `row` has games of. `linkTo` takes a kind. */
export function kindTabs(row, current, seats, linkTo) {
  const hidden = ["scored", seats === 1 && "drawn", ...Object.keys(row.faults)];
  const isShown = (kind) =>
    kind === current || kind === "all" || (countOf(row, kind) > 0 && !hidden.includes(kind));
  const tab = (kind) =>
    html(
      "a.button",
      { href: linkTo(kind), "aria-current": kind === current && "page", "data-key": kind },
      `${titleOf(kind)} · ${count(countOf(row, kind))}`,
    );
  return [...new Set([...Object.keys(KINDS), ...Object.keys(row.faults)])].filter(isShown).map(tab);
}
