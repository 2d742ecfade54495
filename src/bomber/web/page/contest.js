// The page of a match, a tournament or a league, which keeps up with its games.
import { exported, get, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { kindIn, totalOf } from "./game_kinds.js";
import { historyPlot, parameterPlot } from "./history_plot.js";
import { latestGames } from "./latest_games.js";
import { llrPlot, ratingPlot } from "./plots.js";
import { keepPlace } from "./reading_place.js";
import { reportButton } from "./report.js";
import { gameRow, gamesTable, resultsList, showAll } from "./results.js";
import { NONE, plotAndCross, tile, troubleCard } from "./score_tables.js";
import { byScore, comparesSeeds, linkOf, standingsTable } from "./standings.js";
import { update } from "./update.js";
import { count, measured, plural, signed } from "./words.js";

const LEAGUE_LEGENDS = {
  wins:
    "Ratings are in Elo above the anchor, with 95% intervals. “± in field” is the interval" +
    " against the mean of all who play, which leaves out most of the doubt about the anchor.",
  score: "“Over anchor” is the lead in mean score.",
};

/** Words about one of the whole contest's counts, which lead to its games. */
const listed = (kind, words) =>
  exported ? words : html("a.count", { href: `#games=${kind}` }, words);

function legendOf(contest) {
  const { format, summary } = contest;
  const { ranked_by: measure, failed, cut, repeats } = summary;
  const allowing = ["match", "round-robin"].includes(format) ? "" : ", allowing for whom each met";
  const first = format === "knockout" ? "the round reached, then by " : "";
  const lines = [
    measure === "score" && `Ranked by ${first}mean score${allowing}, with 95% intervals.`,
    format === "league" && LEAGUE_LEGENDS[measure],
    comparesSeeds(contest) &&
      "Compare by “Over the field”, in which the luck of the seeds cancels.",
    failed > 0 && "A void game is scored for nobody. A bot with many has no rank.",
    cut > 0 && listed("cut", `${plural(cut, "game was", "games were")} cut at the limit on turns.`),
    repeats > 0 &&
      `${count(repeats)} games only repeat others: a pairing whose sets all go the same way is` +
        " rated as one set.",
  ].filter(Boolean);
  const words = lines.map((line, at) => [at > 0 && " ", line]);
  return lines.length > 0 && html("p.legend", {}, html("small.quiet", {}, words));
}

function leagueTiles({ title, labels, anchor, summary: { games, failed, standings } }) {
  const leaders = standings.filter((row) => row.rank === 1 && row.games).map(({ name }) => name);
  return [
    leaders.length > 0 &&
      !standings.some((row) => row.withheld) &&
      tile("Leader", leaders.join(", "), title),
    tile(
      "Games",
      count(games),
      failed ? listed("void", `${count(failed)} more scored for nobody`) : "scored",
    ),
    tile("Entrants", count(standings.length), plural(labels.length, "version")),
    anchor !== null && tile("Anchor", labels[anchor], "stays at 0"),
  ];
}

function leadTile({ ranked_by: measure, elo, error95, score_lead, score_lead_error95: error }) {
  if (measure === "score") {
    const interval = error === null ? "no interval yet" : `± ${measured(error, error)} at 95%`;
    return tile("Score lead", score_lead === null ? NONE : measured(score_lead, error), interval);
  }
  const interval = error95 === null ? "no interval yet" : `± ${error95.toFixed(1)} at 95%`;
  return tile("Elo", elo === null ? NONE : signed(elo, 1), interval);
}

function gamesTile({ summary: { games, failed, finished }, unread, failures }) {
  const progress = failures ? "given up" : finished ? "finished" : "unfinished";
  const state = unread
    ? `still reading ${count(unread)} more`
    : [progress, failed > 0 && [", ", listed("void", `${count(failed)} more failed`)]];
  return tile("Games", count(games), state);
}

function runTiles(contest) {
  const { title, format, labels, sprt, summary } = contest;
  const { games, finished, wins, draws, losses, los, standings } = summary;
  const list = [gamesTile(contest)];
  if (wins === undefined) {
    const leaders = standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
    const { points, mean_score: score, score_error95: error } = standings[0];
    const isScored = byScore({ summary }) && score !== null;
    const merit = isScored ? `mean score ${measured(score, error)}` : plural(points, "point");
    list.push(tile("Format", format.replace("-", " "), `${title}, ${labels.length} bots`));
    const isClear = games > 0 && !standings.some((row) => row.withheld);
    return [isClear && tile(finished ? "Winner" : "Leader", leaders.join(", "), merit), list];
  }
  list.push(
    tile("Won, drawn, lost", `${wins}–${draws}–${losses}`, `by ${labels[0]}`),
    leadTile(summary),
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

function plotOf(contest) {
  const { format, summary, histories, sprt, llr_trace } = contest;
  const { standings, games, llr_bounds } = summary;
  if (sprt) return card("Log-likelihood ratio", llrPlot(llr_trace, llr_bounds));
  const ratings = standings.map((row) => [row.name, row.rating, row.error95]);
  if (comparesSeeds(contest)) return card("Over the field at 95%", ratingPlot(ratings));
  if (format !== "league" && byScore({ summary })) {
    const scores = standings.map((row) => [row.name, row.mean_score, row.score_error95 ?? 0]);
    return card("Mean score at 95%", ratingPlot(scores));
  }
  if (format !== "league") return card("Elo at 95%", ratingPlot(ratings));
  const lines = histories.map((points, place) => [standings[place].name, standings[place], points]);
  const what = byScore({ summary }) ? "scores over the anchor" : "ratings over time";
  return card(`The leaders' ${what}`, historyPlot(lines, games));
}

const trouble = (row) => [row.name, row.failure ?? row.first_fault];

/** The two copies of a tuned bot differ by chance in each set, so they have no standings. */
function tuningOverview(contest) {
  const { title, parameters, summary, failures } = contest;
  const plot = (each) =>
    card(`${each.parameter.name} = ${each.path.at(-1)[1]}`, parameterPlot(each));
  return [
    html(".tiles", {}, gamesTile(contest), tile("Format", "tune", title)),
    failures && failuresCard(contest),
    troubleCard("First faults", summary.standings.map(trouble)),
    html(".pair.parameters", {}, parameters.map(plot)),
  ];
}

function overview(contest) {
  if (contest.format === "tune") return tuningOverview(contest);
  const { format, summary, absentees, crosstable, score_table: scores, failures } = contest;
  const [isLeague, { standings }] = [format === "league", summary];
  const names = standings.slice(0, crosstable.length).map(({ name }) => name);
  const recordOf = (own, other) => [
    crosstable[own][other],
    scores && [scores[own][other], scores[other][own]],
  ];
  const linkTo = (own, other) => linkOf(contest, standings[own], standings[other]);
  return [
    html(".tiles", {}, isLeague ? leagueTiles(contest) : runTiles(contest)),
    failures && failuresCard(contest),
    card(
      isLeague ? "Leaderboard" : "Standings",
      standingsTable(contest),
      legendOf(contest),
      summary.games > 0 &&
        standings.length > 0 &&
        reportButton(isLeague ? standings[0].number : 0, "Split by seat or fact"),
    ),
    troubleCard("First faults", [...standings, ...absentees].map(trouble)),
    plotAndCross(plotOf(contest), names, standings.length, recordOf, linkTo),
  ];
}

export async function showContest(page, place, signal) {
  let contest = await get("overview");
  const summary = html(".summary");
  const wanted = (place.get("bots")?.match(/\d+/g) ?? []).slice(0, 2).map(Number);
  const kind = kindIn(place);
  // A league's games are listed from the newest, and any other contest's in schedule order.
  const latest = !exported && contest.format === "league" ? latestGames(kind, []) : null;
  const results = exported || latest ? null : resultsList(contest, wanted, kind, signal);
  const total = () => totalOf(contest.summary, kind);
  const list = latest
    ? card(kind === "all" ? "Latest games" : [total().title, showAll()], latest.elements)
    : results?.element;
  const draw = onChange((now) => update(summary, overview(now)));
  const show = () => {
    draw(contest);
    return latest ? latest.refresh(contest.labels, total().games) : results?.refresh(contest);
  };
  page.className = "run";
  put(page, summary, list);
  await show();
  keepPlace(page, signal, (wanted.length > 0 || place.has("games")) && list);
  const look = async () => {
    contest = await get("overview");
    await show();
  };
  poll(look, signal, () => contest.unread > 0);
}
