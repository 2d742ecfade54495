// A match's or tournament's page, which keeps up with a run that is still going.
import { exported, get } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { llrPlot, ratingPlot } from "./plots.js";
import { resultsList } from "./results.js";
import { count, duration, signed, spaced } from "./words.js";

const POLL_MS = 1500;
const CROSSED = 40; // entrants; the cross table grows with their square
const NONE = "–";

const tile = (title, figure, remark) =>
  card(title, html("b", { title: figure }, figure), html("small.quiet", {}, remark));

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

function gamesLink(run, names, ...children) {
  const href = `#bots=${names.map((name) => run.entrants.indexOf(name))}`;
  return html("a", { href: !exported && href }, ...children);
}

function table(classes, heads, rows) {
  const head = heads.map((text, index) => html(index === 1 ? "th.left" : "th", {}, text));
  const body = rows.map((cells) => html("tr", {}, cells));
  const parts = [html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)];
  return html(".scroll", {}, html(`table${classes}`, {}, parts));
}

const entrantCells = (run, place, name) => [
  html("td.quiet", {}, place),
  html("td.left.name", { title: name }, gamesLink(run, [name], name)),
];

function standingsTable(run) {
  const digits = run.summary.rating_model === "openskill" ? 1 : 0;
  const hasScores = run.summary.standings.some(({ mean_score }) => mean_score !== null);
  const row = (standing) => {
    const { rating, error95, mean_think_ms: think, games, wins, draws, losses, missed } = standing;
    const faults = Object.entries(standing.faults).map(([kind, n]) => `${n} ${spaced(kind)}`);
    const interval = rating !== null && html("small.quiet", {}, ` ± ${error95.toFixed(digits)}`);
    const trouble = [...faults, ...(missed ? [`${count(missed)} missed`] : [])].join(", ");
    return [
      entrantCells(run, standing.rank, standing.name),
      html("td", {}, html("b", {}, count(standing.points))),
      html("td", {}, rating?.toFixed(digits) ?? NONE, interval),
      [games, wins, draws, losses].map((figure) => html("td", {}, count(figure))),
      hasScores && html("td", {}, standing.mean_score === null ? NONE : count(standing.mean_score)),
      html("td.quiet", {}, think === null ? NONE : duration(think)),
      html(trouble ? "td.bad" : "td.quiet", { title: standing.first_fault }, trouble || NONE),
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

function crossTable(run) {
  const names = run.summary.standings.slice(0, CROSSED).map(({ name }) => name);
  const cell = (name, other) => {
    const records = run.summary.crosstable[name];
    if (!Object.hasOwn(records, other)) return html("td");
    const { wins, draws, losses } = records[other];
    const lead = (wins - losses) / (wins + draws + losses);
    const shade = {
      "--side": `var(--${lead < 0 ? "bad" : "good"})`,
      "--lead": `${Math.abs(lead) * 38}%`,
    };
    const detail = html("small", {}, `${wins}–${draws}–${losses}`);
    const link = gamesLink(run, [name, other], `${Math.round(50 + 50 * lead)}%`, detail);
    return html("td.versus", { ...shade, title: `${name} against ${other}` }, link);
  };
  const row = (name, index) => [
    entrantCells(run, index + 1, name),
    names.map((other) => cell(name, other)),
  ];
  return table(".cross", ["#", "Bot", ...names.map((_, index) => index + 1)], names.map(row));
}

function overview(run) {
  const { standings, rating_model, llr_bounds } = run.summary;
  const plot = run.sprt
    ? card("Log-likelihood ratio", llrPlot(run.llr_trace, llr_bounds))
    : card(`Ratings at 95% · ${rating_model}`, ratingPlot(standings));
  const crossed = standings.length > CROSSED ? `Cross table of the top ${CROSSED}` : "Cross table";
  return [
    html(".tiles", {}, tiles(run)),
    card("Standings", standingsTable(run)),
    html(".pair", {}, plot, card(crossed, crossTable(run))),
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

  async function poll() {
    if (signal.aborted || exported || run.summary.finished) return;
    run = await get("overview");
    draw(run);
    setTimeout(poll, POLL_MS);
  }
  setTimeout(poll, POLL_MS);
}
