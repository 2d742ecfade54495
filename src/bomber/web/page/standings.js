// The columns of a table of standings, and the links from a row to its games.
import { exported, has } from "./api.js";
import { html } from "./dom.js";
import { faultsCell, NONE, nameCells, ratingCell, table } from "./score_tables.js";
import { count, duration } from "./words.js";

/** The address of a league's page of a version, or false if an export lacks it. */
export function entrantLink(number, { games, against } = {}) {
  if (!has(`entrants/${number}`)) return false;
  if (against !== undefined && !exported) return `#entrant=${number}&against=${against}`;
  return `#entrant=${number}${games && has(`latest/${games}/0/${number}`) ? `&games=${games}` : ""}`;
}

/** The address of the games of one entrant, or of two against each other. */
export function linkOf({ format }, own, other) {
  if (format === "league") return entrantLink(own.number, { against: other?.number });
  return !exported && `#bots=${[own, other].filter(Boolean).map(({ number }) => number)}`;
}

const figure = (value) => html("td", {}, value === null ? NONE : count(value));
const quiet = (...parts) => html("td.quiet", {}, parts);

function versionCell({ version, state, failed_version: failed }) {
  const trouble = state === "failed" ? " failed" : failed && ` (version ${failed} failed)`;
  return quiet(
    version,
    state === "retired" && ", retired",
    trouble && html("span.bad", {}, trouble),
  );
}

const COLUMNS = {
  Points: (row) => html("td", {}, html("b", {}, count(row.points))),
  Rating: ratingCell,
  "In field": ({ field_error95: error }) => quiet(error === null ? NONE : `± ${error.toFixed(0)}`),
  Games: (row) => figure(row.games),
  Won: (row) => figure(row.wins),
  Drawn: (row) => figure(row.draws),
  Lost(row, isLeague) {
    const href = isLeague && entrantLink(row.number, { games: "lost" });
    return isLeague ? html("td", {}, html("a", { href }, count(row.losses))) : figure(row.losses);
  },
  Byes: (row) => figure(row.byes),
  "Mean score": (row) => figure(row.mean_score),
  Think: ({ mean_think_ms: think }) => quiet(think === null ? NONE : duration(think)),
  Faults: (row, isLeague) =>
    faultsCell(row, isLeague && entrantLink(row.number, { games: "faulted" })),
  Version: versionCell,
};
const OUTCOMES = ["Games", "Won", "Drawn", "Lost"];

export const LEAGUE_HEADS = ["Rating", "In field", ...OUTCOMES, "Faults"];

export const cellsOf = (row, heads, isLeague) => heads.map((head) => COLUMNS[head](row, isLeague));

export function standingsTable(contest) {
  const isLeague = contest.format === "league";
  const rows = [...contest.summary.standings, ...contest.absentees];
  const scores = rows.some(({ mean_score }) => mean_score !== null) ? ["Mean score"] : [];
  const byes = rows.some((row) => row.byes) ? ["Byes"] : [];
  const heads = isLeague
    ? [...LEAGUE_HEADS, ...scores, "Version"]
    : ["Points", "Rating", ...OUTCOMES, ...byes, ...scores, "Think", "Faults"];
  const cells = (row) => [
    nameCells(((row.games || !isLeague) && row.rank) || NONE, row.name, linkOf(contest, row)),
    cellsOf(row, heads, isLeague),
  ];
  return table(".standings", ["#", "Bot", ...heads], rows.map(cells));
}
