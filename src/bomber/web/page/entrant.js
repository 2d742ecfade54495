// One entrant of a league: its versions, and one version's rivals, log and games.
import { get, has, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { historyPlot } from "./history_plot.js";
import { latestGames } from "./latest_games.js";
import { keepPlace } from "./reading_place.js";
import { reportButton } from "./report.js";
import { NONE, nameCells, table, tile, versusCell } from "./score_tables.js";
import { byScore, cellsOf, entrantLink, leagueHeads } from "./standings.js";
import { update } from "./update.js";
import { count, measured } from "./words.js";

const KINDS = { all: "All games", lost: "Losses", faulted: "Faults" };
const PLOTTED = 6;

function versionRow(row, shown, heads) {
  const added = new Date(row.added * 1000).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const link = { href: entrantLink(row.number), "aria-current": row === shown && "page" };
  return [
    html("td", {}, html("a.button", link, row.version)),
    html(`td.left.${row.state === "failed" ? "bad" : ""}`, {}, row.state),
    cellsOf(row, heads, true),
    html("td.quiet", {}, added),
  ];
}

function rivalsTable(shown, rivals, labels, isByScore) {
  if (!rivals.length) return html("p.empty", {}, "It has met nobody yet.");
  const figure = (rating) => (rating === null ? NONE : measured(rating, shown.field_error95));
  const row = ([number, rating, record, scores]) => [
    nameCells(figure(rating), labels[number], entrantLink(number)),
    versusCell(
      record,
      isByScore ? scores : null,
      null,
      entrantLink(shown.number, { against: number }),
    ),
  ];
  return table(
    ".cross.rivals",
    [isByScore ? "Over anchor" : "Rating", "Rival", "Score"],
    rivals.map(row),
  );
}

function overview({ versions, histories, rivals, log }, number, { labels, seats, summary }) {
  const { games, standings } = summary;
  const shown = versions.find((row) => row.number === number);
  const lines = versions
    .map((row, place) => [labels[row.number], row, histories[place]])
    .filter(([, row]) => row.games);
  const isByScore = byScore({ summary });
  const [title, value, error] = isByScore
    ? ["Mean score", shown.mean_score, shown.score_error95]
    : ["Rating", shown.rating, shown.error95];
  const lack = shown.withheld ? "too many void games" : "no game yet";
  const interval = value === null ? lack : `± ${measured(error, error)} at 95%`;
  const trouble = shown.failure ?? shown.first_fault;
  const figures = leagueHeads({ seats, summary }, versions);
  const heads = ["Version", "State", ...figures, "Added"];
  const newest = versions.at(-1);
  const toNewest = html(
    "a.button",
    { href: entrantLink(newest.number) },
    `Version ${newest.version}`,
  );
  return [
    newest !== shown && html("p.card.row.wrap", {}, "There is a newer version.", toNewest),
    html(
      ".tiles",
      {},
      tile("Entrant", shown.name, `version ${shown.version}, ${shown.state}`),
      shown.rank * shown.games > 0 &&
        !shown.withheld &&
        tile("Rank", count(shown.rank), `of ${count(standings.length)}`),
      tile(title, value === null ? NONE : measured(value, error), interval),
      seats > 1 &&
        tile("Won, drawn, lost", `${shown.wins}–${shown.draws}–${shown.losses}`, "by this version"),
    ),
    trouble &&
      card(shown.failure ? "Why it failed" : "First fault", html("p.bad.wrap", {}, trouble)),
    log && card("Build log", html("pre.wrap", {}, log)),
    card(
      "Versions",
      table(
        ".standings",
        heads,
        versions.map((row) => versionRow(row, shown, figures)),
      ),
      shown.games > 0 && reportButton(number, "Split by seat or fact"),
    ),
    html(
      ".pair",
      {},
      card(
        isByScore ? "Score over the anchor" : "Rating over time",
        historyPlot(lines.slice(-PLOTTED), games),
      ),
      card("Head to head", rivalsTable(shown, rivals, labels, isByScore)),
    ),
  ];
}

/** `name` is called with the version's label, once that is known. */
export async function showEntrant(page, place, name, signal) {
  const number = Number(place.get("entrant"));
  const kind = Object.hasOwn(KINDS, place.get("games")) ? place.get("games") : "all";
  const rival = place.has("against") ? [Number(place.get("against"))] : [];
  const list = has(`latest/${kind}/0/${number}`) && latestGames(kind, [number, ...rival]);
  const [summary, against] = [html(".summary"), html("span")];
  const draw = onChange((...values) => update(summary, overview(...values)));

  async function look() {
    const entrant = await get(`entrants/${number}`);
    const league = await get("overview");
    if (signal.aborted) return;
    name(league.labels[number]);
    put(
      against,
      rival.map((other) => ` against ${league.labels[other]}`),
    );
    draw(entrant, number, league);
    if (list) await list.refresh(league.labels);
  }

  const tab = ([games, text]) => {
    const current = games === kind && !rival.length && "page";
    return html(
      "a.button",
      { href: entrantLink(number, { games }), "aria-current": current },
      text,
    );
  };
  const tabs = html(".row.tabs", {}, Object.entries(KINDS).map(tab));
  const games = list && card([KINDS[kind], against], tabs, list.elements);
  page.className = "run";
  put(page, summary, games);
  await look();
  keepPlace(page, signal, (place.has("games") || rival.length > 0) && games);
  poll(look, signal);
}
