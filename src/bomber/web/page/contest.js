// The page of a match, a tournament or a league, which keeps up with its games.
import { get, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import {
  counted,
  kindIn,
  kindTabs,
  MEETINGS,
  OUTCOMES,
  recordLinks,
  titleOf,
} from "./game_kinds.js";
import { gameList } from "./game_list.js";
import { historyPlot, parameterPlot } from "./history_plot.js";
import { llrPlot, ratingPlot } from "./plots.js";
import { keepPlace } from "./reading_place.js";
import { reportButton } from "./report.js";
import { gameRow, gamesTable } from "./results.js";
import { NONE, plotAndCross, tile, troubleCard } from "./score_tables.js";
import { byScore, comparesSeeds, gamesLink, linkOf, standingsTable } from "./standings.js";
import { update } from "./update.js";
import { count, measured, plural, signed } from "./words.js";

const LEAGUE_LEGENDS = {
  wins:
    "Ratings are in Elo above the anchor, with 95% intervals. “± in field” is the interval" +
    " against the mean of all who play, which leaves out most of the doubt about the anchor.",
  score: "“Over anchor” is the lead in mean score.",
};

/** One of the whole contest's counts. */
const listed = (kind, number, words) => counted(number, `#games=${kind}`, words);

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
    cut > 0 &&
      listed("cut", cut, `${plural(cut, "game was", "games were")} cut at the limit on turns.`),
    repeats > 0 && [
      listed("repeated", repeats, `${count(repeats)} games only repeat others`),
      ": a pairing whose sets all go the same way is rated as one set.",
    ],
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
      listed("scored", games),
      failed ? listed("void", failed, `${count(failed)} more scored for nobody`) : "scored",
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
    : [progress, failed > 0 && [", ", listed("void", failed, `${count(failed)} more failed`)]];
  return tile("Games", listed("scored", games), state);
}

function runTiles(contest) {
  const { title, format, labels, seats, sprt, summary } = contest;
  const { games, finished, wins, los, standings } = summary;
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
  // In a game for one, it did better, as well or worse than the others on each seed.
  const kinds = seats === 1 ? MEETINGS : OUTCOMES;
  const record = recordLinks(summary, kinds, (kind) => gamesLink(contest, 0, kind));
  list.push(
    tile("Won, drawn, lost", record, `by ${labels[0]}`),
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
  const linkTo = (own, other, kind) =>
    kind
      ? gamesLink(contest, standings[own].number, kind, standings[other].number)
      : linkOf(contest, standings[own]);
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

/** `wanted` is nobody, an entrant, or an entrant and its rival. */
function listTitle({ format, labels }, kind, wanted) {
  const [own, rival] = wanted.map((entrant) => labels[entrant]);
  if (own) return `${own} · ${titleOf(kind, rival)}`;
  return kind !== "all" ? titleOf(kind) : format === "league" ? "Latest games" : "Games";
}

export async function showContest(page, place, signal) {
  let contest = await get("overview");
  const wanted = (place.get("bots")?.match(/\d+/g) ?? []).slice(0, 2).map(Number);
  const kind = kindIn(place, wanted.length === 2 ? "met" : "all");
  const list = gameList(kind, wanted, signal);
  const [summary, tabs] = [html(".summary"), html(".row.wrap.tabs")];
  const showAll = [" · ", html("a.good", { href: "#games=all" }, "show all")];
  const isPart = wanted.length > 0 || kind !== "all";
  const title = [listTitle(contest, kind, wanted), list.total, isPart && showAll];
  const games = card(title, tabs, list.elements);
  const draw = onChange((now) => update(summary, overview(now)));
  const show = () => {
    draw(contest);
    const rows = wanted.length === 1 ? [...contest.summary.standings, ...contest.absentees] : [];
    const row = rows.find(({ number }) => number === wanted[0]);
    const linkTo = (each) => gamesLink(contest, wanted[0], each);
    update(tabs, row && kindTabs(row, kind, contest.seats, linkTo));
    tabs.hidden = !row;
    games.hidden = Boolean(contest.failures) && !contest.summary.games;
    return list.refresh(contest);
  };
  page.className = "run";
  put(page, summary, games);
  await show();
  keepPlace(page, signal, (wanted.length > 0 || place.has("games")) && games);
  const look = async () => {
    contest = await get("overview");
    await show();
  };
  poll(look, signal, () => contest.unread > 0);
}
