// A league's leaderboard, which keeps up with its games.
import { exported, get, has, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { historyPlot } from "./history_plot.js";
import { latestGames } from "./latest_games.js";
import { keepPlace } from "./reading_place.js";
import {
  faultsCell,
  NONE,
  nameCells,
  plotAndCross,
  ratingCell,
  table,
  tile,
  troubleCard,
} from "./score_tables.js";
import { update } from "./update.js";
import { count, plural } from "./words.js";

/** The address of a version's page, or false if an export lacks it. */
export function entrantLink(number, { games, against } = {}) {
  if (!has(`entrants/${number}`)) return false;
  if (against !== undefined && !exported) return `#entrant=${number}&against=${against}`;
  return `#entrant=${number}${games && has(`latest/${games}/0/${number}`) ? `&games=${games}` : ""}`;
}

export const FIGURE_HEADS = ["Rating", "In field", "Games", "Won", "Drawn", "Lost", "Faults"];

export function figureCells(row) {
  const { number, field_error95: spread } = row;
  const losses = html("a", { href: entrantLink(number, { games: "lost" }) }, count(row.losses));
  return [
    ratingCell(row),
    html("td.quiet", {}, spread === null ? NONE : `± ${spread.toFixed(0)}`),
    ...[row.games, row.wins, row.draws].map((figure) => html("td", {}, count(figure))),
    html("td", {}, losses),
    faultsCell(row, entrantLink(number, { games: "faulted" })),
  ];
}

function leaderboardRow(row) {
  const { rank, name, number, version, state, failed_version: failed } = row;
  const trouble = state === "failed" ? " failed" : failed && ` (version ${failed} failed)`;
  const remarks = [state === "retired" && ", retired", trouble && html("span.bad", {}, trouble)];
  return [
    nameCells((row.games && rank) || NONE, name, entrantLink(number)),
    figureCells(row),
    html("td.quiet", {}, version, remarks),
  ];
}

function overview(league) {
  const { standings, absentees, crosstable, histories, labels, anchor, games, failed } = league;
  const rows = [...standings, ...absentees].map(leaderboardRow);
  const names = standings.slice(0, crosstable.length).map(({ name }) => name);
  const linkTo = (own, other) =>
    entrantLink(standings[own].number, { against: standings[other]?.number });
  const recordOf = (own, other) => crosstable[own][other];
  const troubles = [...standings, ...absentees].map((row) => [
    row.name,
    row.failure ?? row.first_fault,
  ]);
  const lines = histories.map((history, place) => [names[place], standings[place], history]);
  const plot = card("The leaders' ratings over time", historyPlot(lines, games));
  const leaders = standings.filter((row) => row.rank === 1 && row.games).map(({ name }) => name);
  const legend =
    "Ratings are in Elo above the anchor, with 95% intervals. “In field” is the interval" +
    " against the mean of all who play, which leaves out most of the doubt about the anchor.";
  return [
    html(
      ".tiles",
      {},
      leaders.length > 0 && tile("Leader", leaders.join(", "), league.title),
      tile("Games", count(games), failed ? `${count(failed)} more scored for nobody` : "scored"),
      tile("Entrants", count(standings.length), plural(labels.length, "version")),
      anchor !== null && tile("Anchor", labels[anchor], "stays at 0"),
    ),
    card(
      "Leaderboard",
      table(".standings", ["#", "Bot", ...FIGURE_HEADS, "Version"], rows),
      html("p.legend", {}, html("small.quiet", {}, legend)),
    ),
    troubleCard("First faults", troubles),
    plotAndCross(plot, names, standings.length, recordOf, linkTo),
  ];
}

export async function showLeague(page, signal) {
  const summary = html(".summary");
  const list = !exported && latestGames("all", []);
  const draw = onChange((league) => update(summary, overview(league)));

  async function look() {
    const league = await get("overview");
    draw(league);
    if (list) await list.refresh(league.labels);
  }

  page.className = "run";
  put(page, summary, list && card("Latest games", list.elements));
  await look();
  keepPlace(page, signal);
  poll(look, signal);
}
