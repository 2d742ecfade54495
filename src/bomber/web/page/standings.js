// A match's or tournament's page, which keeps up with a run that is still going.
import { exported, get, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { llrPlot, ratingPlot } from "./plots.js";
import { keepPlace } from "./reading_place.js";
import { gameRow, gamesTable, resultsList } from "./results.js";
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
import { count, duration, plural, signed } from "./words.js";

const CROSSED = 40; // entrants; the cross table grows with their square

function tiles({ title, format, entrants, sprt, summary, unread, failures }) {
  const { games, failed, finished, wins, draws, losses, elo, error95, los, standings } = summary;
  const progress = failures ? "given up" : finished ? "finished" : "unfinished";
  const state = unread
    ? `still reading ${count(unread)} more`
    : `${progress}${failed ? `, ${count(failed)} more failed` : ""}`;
  const list = [tile("Games", count(games), state)];
  if (!summary.pentanomial) {
    const leaders = standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
    const points = plural(standings[0].points, "point");
    list.push(tile("Format", format.replace("-", " "), `${title}, ${entrants.length} bots`));
    return [games > 0 && tile(finished ? "Winner" : "Leader", leaders.join(", "), points), list];
  }
  const interval = error95 === null ? "no interval yet" : `± ${error95.toFixed(1)} at 95%`;
  list.push(
    tile("Won, drawn, lost", `${wins}–${draws}–${losses}`, `by ${entrants[0]}`),
    tile("Elo", elo === null ? NONE : signed(elo, 1), interval),
    tile("Superiority", los === null ? NONE : `${(100 * los).toFixed(1)}%`, "likelihood"),
  );
  if (sprt) {
    const verdict = summary.verdict ? `${summary.verdict} accepted` : "undecided";
    list.push(tile(`SPRT ${sprt.elo0}, ${sprt.elo1}`, verdict, `LLR ${signed(summary.llr, 2)}`));
  }
  return list;
}

const gamesOf = (run, names) =>
  !exported && `#bots=${names.map((name) => run.entrants.indexOf(name))}`;

function standingsTable(run) {
  const digits = run.summary.rating_model === "openskill" ? 1 : 0;
  const hasScores = run.summary.standings.some(({ mean_score }) => mean_score !== null);
  const hasByes = run.summary.standings.some(({ byes }) => byes);
  const row = (standing) => {
    const { mean_think_ms: think, games, wins, draws, losses } = standing;
    return [
      nameCells(standing.rank, standing.name, gamesOf(run, [standing.name])),
      html("td", {}, html("b", {}, count(standing.points))),
      ratingCell(standing, digits),
      [games, wins, draws, losses].map((figure) => html("td", {}, count(figure))),
      hasByes && html("td", {}, count(standing.byes)),
      hasScores && html("td", {}, standing.mean_score === null ? NONE : count(standing.mean_score)),
      html("td.quiet", {}, think === null ? NONE : duration(think)),
      faultsCell(standing),
    ];
  };
  const heads = [
    "#",
    "Bot",
    "Points",
    "Rating",
    "Games",
    "Won",
    "Drawn",
    "Lost",
    ...(hasByes ? ["Byes"] : []),
    ...(hasScores ? ["Mean score"] : []),
    "Think",
    "Faults",
  ];
  return table(".standings", heads, run.summary.standings.map(row));
}

function withCrossTable(plot, run) {
  const { standings, crosstable } = run.summary;
  const names = standings.slice(0, CROSSED).map(({ name }) => name);
  const recordOf = (own, other) =>
    Object.hasOwn(crosstable[names[own]], names[other]) && crosstable[names[own]][names[other]];
  const linkTo = (...places) =>
    gamesOf(
      run,
      places.map((place) => names[place]),
    );
  return plotAndCross(plot, names, standings.length, recordOf, linkTo);
}

function failuresCard({ failures: { why, games }, entrants }) {
  const rows = games.map((game) => gameRow(game, entrants));
  const remedy = "Once that is mended, the same command plays the failed games again.";
  return card(
    "Failed games",
    html("p", {}, html("b.bad", {}, `The run was given up: ${why}. `), remedy),
    rows.length > 0 && gamesTable(html("tbody", {}, rows)),
  );
}

function overview(run) {
  const { standings, rating_model, llr_bounds } = run.summary;
  const plot = run.sprt
    ? card("Log-likelihood ratio", llrPlot(run.llr_trace, llr_bounds))
    : card(`Ratings at 95% · ${rating_model}`, ratingPlot(standings));
  return [
    html(".tiles", {}, tiles(run)),
    run.failures && failuresCard(run),
    card("Standings", standingsTable(run)),
    troubleCard(
      "First faults",
      standings.map(({ name, first_fault }) => [name, first_fault]),
    ),
    withCrossTable(plot, run),
  ];
}

export async function showStandings(page, place, signal) {
  let run = await get("overview");
  const summary = html(".summary");
  const wanted = (place.get("bots")?.match(/\d+/g) ?? []).slice(0, 2);
  const results = exported ? null : resultsList(run, wanted);
  const draw = onChange((latest) => {
    update(summary, overview(latest));
    results?.refresh(latest);
  });
  page.className = "run";
  put(page, summary, results?.element);
  draw(run);
  await results?.loaded;
  keepPlace(page, signal, wanted.length ? results?.element : null);
  const look = async () => {
    run = await get("overview");
    draw(run);
  };
  poll(look, signal, () => run.unread > 0);
}
