// The columns of a table of standings, and the links from a row to its games.
import { exported, has } from "./api.js";
import { html } from "./dom.js";
import { countOf } from "./game_kinds.js";
import { intervalCell, NONE, nameCells, table } from "./score_tables.js";
import { count, duration, measured, spaced } from "./words.js";

/** The address of a league's page of a version, or false if an export lacks it. */
export function entrantLink(number, { games, against } = {}) {
  if (!has(`entrants/${number}`)) return false;
  if (against !== undefined && !exported) return `#entrant=${number}&against=${against}`;
  return `#entrant=${number}${games && has(`latest/${games}/0/${number}`) ? `&games=${games}` : ""}`;
}

/** The address of the games of one entrant, or of two against each other. */
export function linkOf({ format, seats }, own, other) {
  if (other && seats === 1) return false; // they share seeds, and no game
  if (format === "league") return entrantLink(own.number, { against: other?.number });
  return !exported && `#bots=${[own, other].filter(Boolean).map(({ number }) => number)}`;
}

/** The address of the games behind one of an entrant's counts, or false if an export lacks them. */
export function gamesLink({ format }, number, kind) {
  if (format !== "league") return !exported && `#bots=${number}&games=${kind}`;
  return has(`latest/${kind}/0/${number}`) && entrantLink(number, { games: kind });
}

/** One of a row's counts, which leads to its games. */
function counted(row, contest, kind, words = "") {
  const games = countOf(row, kind);
  const href = games > 0 && gamesLink(contest, row.number, kind);
  return html("a", { href }, `${count(games)}${words}`);
}

const countCell = (kind) => (row, contest) => html("td", {}, counted(row, contest, kind));

function faultsCell(row, contest) {
  const kinds = [...Object.keys(row.faults), ...(row.missed ? ["missed"] : [])];
  const part = (kind, at) => [at > 0 && ", ", counted(row, contest, kind, ` ${spaced(kind)}`)];
  return kinds.length ? html("td.bad", {}, kinds.map(part)) : quiet(NONE);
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
  Games: (row, contest) => countCell(row.void ? "scored" : "all")(row, contest),
  Won: countCell("won"),
  Drawn: countCell("drawn"),
  Lost: countCell("lost"),
  Byes: (row) => figure(row.byes),
  "Mean score": (row) => intervalCell(row.mean_score, row.score_error95),
  Void: (row, contest) => html(row.void ? "td.bad" : "td.quiet", {}, counted(row, contest, "void")),
  Repeats: (row) => figure(row.repeats),
  Think: ({ mean_think_ms: think }) => quiet(think === null ? NONE : duration(think)),
  Faults: faultsCell,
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

export const cellsOf = (row, heads, contest) => heads.map((head) => COLUMNS[head](row, contest));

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
    return [nameCells(place, name, linkOf(contest, row)), cellsOf(row, heads, contest)];
  };
  return table(".standings", ["#", "Bot", ...heads], rows.map(cells));
}
