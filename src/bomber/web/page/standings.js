// The columns of a table of standings, and the links from a row to its games.
import { exported, has } from "./api.js";
import { html } from "./dom.js";
import { faultsCell, intervalCell, NONE, nameCells, table } from "./score_tables.js";
import { count, duration, measured } from "./words.js";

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
  Rating: (row) => intervalCell(row.rating, row.error95),
  "Over anchor": (row) => intervalCell(row.rating, row.error95),
  "Over the field": (row) => intervalCell(row.rating, row.error95),
  "± in field": ({ field_error95: error }) =>
    quiet(error === null ? NONE : `± ${measured(error, error)}`),
  Games: (row) => figure(row.games),
  Won: (row) => figure(row.wins),
  Drawn: (row) => figure(row.draws),
  Lost(row, isLeague) {
    const href = isLeague && entrantLink(row.number, { games: "lost" });
    return isLeague ? html("td", {}, html("a", { href }, count(row.losses))) : figure(row.losses);
  },
  Byes: (row) => figure(row.byes),
  "Mean score": (row) => intervalCell(row.mean_score, row.score_error95),
  Void: (row) => html(row.void ? "td.bad" : "td.quiet", {}, count(row.void)),
  Repeats: (row) => figure(row.repeats),
  Think: ({ mean_think_ms: think }) => quiet(think === null ? NONE : duration(think)),
  Faults: (row, isLeague) =>
    faultsCell(row, isLeague && entrantLink(row.number, { games: "faulted" })),
  Version: versionCell,
};
const outcomeHeads = ({ seats }) => (seats === 1 ? ["Games"] : ["Games", "Won", "Drawn", "Lost"]);

export const byScore = ({ summary }) => summary.ranked_by === "score";

/** Whether it is a match or tournament of a game for one, between several bots. */
export const comparesSeeds = ({ format, seats, labels }) =>
  format !== "league" && seats === 1 && labels.length > 1;

/** Of the columns that only some contests need, those that `rows` do. */
function extraHeads(contest, rows) {
  const used = {
    Byes: (row) => row.byes,
    "Mean score": (row) => row.mean_score !== null && !byScore(contest),
    Void: (row) => row.void,
    Repeats: (row) => row.repeats,
  };
  return Object.keys(used).filter((head) => rows.some(used[head]));
}

export function leagueHeads(contest, rows) {
  const first = byScore(contest) ? ["Mean score", "Over anchor"] : ["Rating", "± in field"];
  return [...first, ...outcomeHeads(contest), "Faults", ...extraHeads(contest, rows)];
}

export const cellsOf = (row, heads, isLeague) => heads.map((head) => COLUMNS[head](row, isLeague));

export function standingsTable(contest) {
  const isLeague = contest.format === "league";
  const rows = [...contest.summary.standings, ...contest.absentees];
  const first = byScore(contest) ? ["Mean score"] : ["Points", "Rating"];
  if (comparesSeeds(contest)) first.push("Over the field");
  const heads = isLeague
    ? [...leagueHeads(contest, rows), "Version"]
    : [...first, ...outcomeHeads(contest), ...extraHeads(contest, rows), "Think", "Faults"];
  const cells = (row) => {
    // A replaced anchor has a row beside its successor's.
    const isBeside = row.state === "replaced" && row.number === contest.anchor;
    const name = isBeside ? `${row.name} (anchor)` : row.name;
    const place = ((row.games || !isLeague) && !row.withheld && row.rank) || NONE;
    return [nameCells(place, name, linkOf(contest, row)), cellsOf(row, heads, isLeague)];
  };
  return table(".standings", ["#", "Bot", ...heads], rows.map(cells));
}
