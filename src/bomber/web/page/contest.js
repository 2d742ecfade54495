// The page of a match, a tournament or a league, which keeps up with its games.
import { exported, get, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { historyPlot } from "./history_plot.js";
import { latestGames } from "./latest_games.js";
import { llrPlot, ratingPlot } from "./plots.js";
import { keepPlace } from "./reading_place.js";
import { gameRow, gamesTable, resultsList } from "./results.js";
import { NONE, plotAndCross, tile, troubleCard } from "./score_tables.js";
import { linkOf, standingsTable } from "./standings.js";
import { update } from "./update.js";
import { count, plural, signed } from "./words.js";

const LEGEND =
  "Ratings are in Elo above the anchor, with 95% intervals. “In field” is the interval" +
  " against the mean of all who play, which leaves out most of the doubt about the anchor.";

function leagueTiles({ title, labels, anchor, summary: { games, failed, standings } }) {
  const leaders = standings.filter((row) => row.rank === 1 && row.games).map(({ name }) => name);
  return [
    leaders.length > 0 && tile("Leader", leaders.join(", "), title),
    tile("Games", count(games), failed ? `${count(failed)} more scored for nobody` : "scored"),
    tile("Entrants", count(standings.length), plural(labels.length, "version")),
    anchor !== null && tile("Anchor", labels[anchor], "stays at 0"),
  ];
}

function runTiles({ title, format, labels, sprt, summary, unread, failures }) {
  const { games, failed, finished, wins, draws, losses, elo, error95, los, standings } = summary;
  const progress = failures ? "given up" : finished ? "finished" : "unfinished";
  const state = unread
    ? `still reading ${count(unread)} more`
    : `${progress}${failed ? `, ${count(failed)} more failed` : ""}`;
  const list = [tile("Games", count(games), state)];
  if (!summary.pentanomial) {
    const leaders = standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
    const points = plural(standings[0].points, "point");
    list.push(tile("Format", format.replace("-", " "), `${title}, ${labels.length} bots`));
    return [games > 0 && tile(finished ? "Winner" : "Leader", leaders.join(", "), points), list];
  }
  const interval = error95 === null ? "no interval yet" : `± ${error95.toFixed(1)} at 95%`;
  list.push(
    tile("Won, drawn, lost", `${wins}–${draws}–${losses}`, `by ${labels[0]}`),
    tile("Elo", elo === null ? NONE : signed(elo, 1), interval),
    tile("Superiority", los === null ? NONE : `${(100 * los).toFixed(1)}%`, "likelihood"),
  );
  if (sprt) {
    const verdict = summary.verdict ? `${summary.verdict} accepted` : "undecided";
    list.push(tile(`SPRT ${sprt.elo0}, ${sprt.elo1}`, verdict, `LLR ${signed(summary.llr, 2)}`));
  }
  return list;
}

function failuresCard({ failures: { why, games }, labels }) {
  const rows = games.map((game) => gameRow(game, labels));
  const remedy = "Once that is mended, the same command plays the failed games again.";
  return card(
    "Failed games",
    html("p", {}, html("b.bad", {}, `The run was given up: ${why}. `), remedy),
    rows.length > 0 && gamesTable(html("tbody", {}, rows)),
  );
}

function plotOf({ format, summary, histories, sprt, llr_trace }) {
  const { standings, games, llr_bounds } = summary;
  if (sprt) return card("Log-likelihood ratio", llrPlot(llr_trace, llr_bounds));
  if (format !== "league") return card("Elo at 95%", ratingPlot(standings));
  const lines = histories.map((points, place) => [standings[place].name, standings[place], points]);
  return card("The leaders' ratings over time", historyPlot(lines, games));
}

function overview(contest) {
  const { format, summary, absentees, crosstable, failures } = contest;
  const [isLeague, { standings }] = [format === "league", summary];
  const names = standings.slice(0, crosstable.length).map(({ name }) => name);
  const recordOf = (own, other) => crosstable[own][other];
  const linkTo = (own, other) => linkOf(contest, standings[own], standings[other]);
  const trouble = (row) => [row.name, row.failure ?? row.first_fault];
  return [
    html(".tiles", {}, isLeague ? leagueTiles(contest) : runTiles(contest)),
    failures && failuresCard(contest),
    card(
      isLeague ? "Leaderboard" : "Standings",
      standingsTable(contest),
      isLeague && html("p.legend", {}, html("small.quiet", {}, LEGEND)),
    ),
    troubleCard("First faults", [...standings, ...absentees].map(trouble)),
    plotAndCross(plotOf(contest), names, standings.length, recordOf, linkTo),
  ];
}

export async function showContest(page, place, signal) {
  let contest = await get("overview");
  const summary = html(".summary");
  const wanted = (place.get("bots")?.match(/\d+/g) ?? []).slice(0, 2);
  // A league's games are listed from the newest, and any other contest's in schedule order.
  const latest = !exported && contest.format === "league" ? latestGames("all", []) : null;
  const results = exported || latest ? null : resultsList(contest, wanted);
  const draw = onChange((now) => {
    update(summary, overview(now));
    results?.refresh(now);
  });
  const show = () => {
    draw(contest);
    return latest?.refresh(contest.labels);
  };
  page.className = "run";
  put(page, summary, latest ? card("Latest games", latest.elements) : results?.element);
  await show();
  await results?.loaded;
  keepPlace(page, signal, wanted.length ? results?.element : null);
  const look = async () => {
    contest = await get("overview");
    await show();
  };
  poll(look, signal, () => contest.unread > 0);
}
