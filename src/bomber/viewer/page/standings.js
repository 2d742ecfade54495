// A match's or tournament's page, which keeps up with a run that is still going.
import { exported, get, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { llrPlot, ratingPlot } from "./plots.js";
import { resultsList } from "./results.js";
import {
  crossTable,
  crossTitle,
  faultsCell,
  NONE,
  nameCells,
  ratingCell,
  table,
  tile,
} from "./score_tables.js";
import { count, duration, signed } from "./words.js";

const CROSSED = 40; // entrants; the cross table grows with their square

function tiles({ title, format, entrants, sprt, summary }) {
  const { games, failed, finished, wins, draws, losses, elo, error95, los, standings } = summary;
  const state = `${finished ? "finished" : "unfinished"}${failed ? `, ${failed} failed` : ""}`;
  const list = [tile("Games", count(games), state)];
  if (!summary.pentanomial) {
    const leaders = standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
    const points = `${count(standings[0].points)} points`;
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
  const row = (standing) => {
    const { mean_think_ms: think, games, wins, draws, losses } = standing;
    return [
      nameCells(standing.rank, standing.name, gamesOf(run, [standing.name])),
      html("td", {}, html("b", {}, count(standing.points))),
      ratingCell(standing, digits),
      [games, wins, draws, losses].map((figure) => html("td", {}, count(figure))),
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
    ...(hasScores ? ["Mean score"] : []),
    "Think",
    "Faults",
  ];
  return table(".standings", heads, run.summary.standings.map(row));
}

function crossCard(run) {
  const { standings, crosstable } = run.summary;
  const names = standings.slice(0, CROSSED).map(({ name }) => name);
  const recordOf = (own, other) =>
    Object.hasOwn(crosstable[names[own]], names[other]) && crosstable[names[own]][names[other]];
  const linkTo = (...places) =>
    gamesOf(
      run,
      places.map((place) => names[place]),
    );
  return card(crossTitle(names.length, standings.length), crossTable(names, recordOf, linkTo));
}

function overview(run) {
  const { standings, rating_model, llr_bounds } = run.summary;
  const plot = run.sprt
    ? card("Log-likelihood ratio", llrPlot(run.llr_trace, llr_bounds))
    : card(`Ratings at 95% · ${rating_model}`, ratingPlot(standings));
  return [
    html(".tiles", {}, tiles(run)),
    card("Standings", standingsTable(run)),
    html(".pair", {}, plot, crossCard(run)),
  ];
}

export async function showStandings(page, place, signal) {
  let run = await get("overview");
  const summary = html(".summary");
  const wanted = (place.get("bots")?.match(/\d+/g) ?? []).slice(0, 2);
  const results = exported ? null : resultsList(run, wanted);
  const draw = onChange((latest) => {
    put(summary, overview(latest));
    results?.refresh();
  });
  page.className = "run";
  put(page, summary, results?.element);
  draw(run);
  await results?.loaded;
  if (wanted.length) results?.element.scrollIntoView();
  if (run.summary.finished) return;
  poll(async () => {
    run = await get("overview");
    draw(run);
    return !run.summary.finished;
  }, signal);
}
