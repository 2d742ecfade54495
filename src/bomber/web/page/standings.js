// The columns of a table of standings, and the links from a row to its games.
import { has } from "./api.js";
import { html } from "./dom.js";
import { counted, countOf } from "./game_kinds.js";
import { intervalCell, NONE, nameCells, table } from "./score_tables.js";
import { count, duration, measured, spaced } from "./words.js";

/** The address of a league's page of a version, or false if an export lacks it. */
export const entrantLink = (number) => has(`entrants/${number}`) && `#entrant=${number}`;

/** The address of the games behind one of an entrant's counts, perhaps against a rival. */
export function gamesLink({ format }, number, kind, rival) {
  const page = format === "league" && entrantLink(number);
  if (rival === undefined) return `${page || `#bots=${number}`}&games=${kind}`;
  return `${page ? `${page}&against=` : `#bots=${number},`}${rival}&games=${kind}`;
}

/** Where an entrant's name leads. */
export const linkOf = ({ format }, { number }) =>
  (format === "league" && entrantLink(number)) || `#bots=${number}`;

function rowCount(row, contest, kind, words = "") {
  const games = countOf(row, kind);
  return counted(games, gamesLink(contest, row.number, kind), `${count(games)}${words}`);
}

const countCell = (kind) => (row, contest) => html("td", {}, rowCount(row, contest, kind));

function faultsCell(row, contest) {
  const kinds = [...Object.keys(row.faults), ...(row.missed ? ["missed"] : [])];
  const part = (kind, at) => [at > 0 && ", ", rowCount(row, contest, kind, ` ${spaced(kind)}`)];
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
  Void: (row, contest) =>
    html(row.void ? "td.bad" : "td.quiet", {}, rowCount(row, contest, "void")),
  Repeats: countCell("repeated"),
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
