// One entrant of a league: its versions, and one version's rivals, log and games.
import { get, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { kindIn, kindTabs, OUTCOMES, recordLinks, titleOf } from "./game_kinds.js";
import { gameList } from "./game_list.js";
import { historyPlot } from "./history_plot.js";
import { keepPlace } from "./reading_place.js";
import { reportButton } from "./report.js";
import { NONE, nameCells, table, tile, versusCell } from "./score_tables.js";
import { byScore, cellsOf, entrantLink, gamesLink, leagueHeads } from "./standings.js";
import { update } from "./update.js";
import { count, measured, plural } from "./words.js";

const PLOTTED = 6;

function versionRow(row, shown, heads, league) {
  const added = new Date(row.added * 1000).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const link = { href: entrantLink(row.number), "aria-current": row === shown && "page" };
  return [
    html("td", {}, html("a.button", link, row.version)),
    html(`td.left.${row.state === "failed" ? "bad" : ""}`, {}, row.state),
    cellsOf(row, heads, league),
    html("td.quiet", {}, added),
  ];
}

function rivalsTable(shown, rivals, league) {
  const isByScore = byScore(league);
  if (!rivals.length) return html("p.empty", {}, "It has met nobody yet.");
  const figure = (rating) => (rating === null ? NONE : measured(rating, shown.field_error95));
  const row = ([number, rating, record, scores]) => [
    nameCells(figure(rating), league.labels[number], entrantLink(number)),
    versusCell(record, isByScore ? scores : null, null, (kind) =>
      gamesLink(league, shown.number, kind, number),
    ),
  ];
  return table(
    ".cross.rivals",
    [isByScore ? "Over anchor" : "Rating", "Rival", "Score"],
    rivals.map(row),
  );
}

function overview({ versions, histories, rivals, log }, number, league) {
  const { labels, seats, summary } = league;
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
  const news =
    newest.state === "failed"
      ? html("b.bad", {}, "A newer version was handed in, and failed.")
      : "There is a newer version.";
  const record = recordLinks(shown, OUTCOMES, (kind) => gamesLink(league, number, kind));
  const canPlay = shown.state !== "failed";
  return [
    newest !== shown && html("p.card.row.wrap", {}, news, toNewest),
    html(
      ".tiles",
      {},
      tile("Entrant", shown.name, `version ${shown.version}, ${shown.state}`),
      shown.rank * shown.games > 0 &&
        !shown.withheld &&
        tile("Rank", count(shown.rank), `of ${count(standings.length)}`),
      canPlay && tile(title, value === null ? NONE : measured(value, error), interval),
      canPlay && seats > 1 && tile("Won, drawn, lost", record, "by this version"),
    ),
    trouble &&
      card(shown.failure ? "Why it failed" : "First fault", html("p.bad.wrap", {}, trouble)),
    log && card("Build log", html("pre.wrap", {}, log)),
    card(
      "Versions",
      table(
        ".standings",
        heads,
        versions.map((row) => versionRow(row, shown, figures, league)),
      ),
      shown.games > 0 && reportButton(number, "Split by seat or fact"),
    ),
    canPlay &&
      html(
        ".pair",
        {},
        card(
          isByScore ? "Score over the anchor" : "Rating over time",
          historyPlot(lines.slice(-PLOTTED), games),
        ),
        card(
          ["Head to head", ` · ${plural(rivals.length, "rival")}`],
          rivalsTable(shown, rivals, league),
        ),
      ),
  ];
}

/** `name` is called with the version's label, once that is known. */
export async function showEntrant(page, place, name, signal) {
  const number = Number(place.get("entrant"));
  const rival = place.has("against") ? [Number(place.get("against"))] : [];
  const kind = kindIn(place, rival.length ? "met" : "all");
  const list = gameList(kind, [number, ...rival], signal);
  const [summary, title, tabs] = [html(".summary"), html("span"), html(".row.wrap.tabs")];
  const games = html("section.card", {}, html("h2", {}, title, list.total), tabs, list.elements);
  const draw = onChange((...values) => update(summary, overview(...values)));

  async function look() {
    const entrant = await get(`entrants/${number}`);
    const league = await get("overview");
    if (signal.aborted) return;
    name(league.labels[number]);
    put(title, titleOf(kind, league.labels[rival[0]]));
    draw(entrant, number, league);
    const row = entrant.versions.find((each) => each.number === number);
    const linkTo = (each) => gamesLink(league, number, each);
    update(tabs, kindTabs(row, rival.length ? null : kind, league.seats, linkTo));
    games.hidden = row.state === "failed";
    await list.refresh(league);
  }

  page.className = "run";
  put(page, summary, games);
  await look();
  keepPlace(page, signal, (place.has("games") || rival.length > 0) && games);
  poll(look, signal);
}
