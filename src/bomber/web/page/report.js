// Why a bot loses: its results by seat and by each fact, with the worst games of each group.
import { get, has, poll } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { counted, kindIn, OUTCOMES, recordLinks, titleOf } from "./game_kinds.js";
import { gameList } from "./game_list.js";
import { axisOf } from "./plots.js";
import { keepPlace, readingPlace } from "./reading_place.js";
import { intervalCell, tile } from "./score_tables.js";
import { update } from "./update.js";
import { count, signed } from "./words.js";

const LEGEND =
  "Intervals are 95%, and a draw counts half. A group stands out if it differs from the bot's" +
  " other games against the same rivals. Luck alone marks anything in at most 1 report of 20," +
  " however many facts there are.";

/** The address of an entrant's report, or false if an export lacks it. */
const reportLink = (entrant, by) =>
  has(`report/${entrant}`) && `#${new URLSearchParams({ report: entrant, ...(by && { by }) })}`;

export function reportButton(entrant, words) {
  const href = reportLink(entrant);
  return href && html("p.row.more", {}, html("a.button", { href }, words));
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const amount = (number) => number.toLocaleString("en", { maximumSignificantDigits: 12 });
const standsOut = ({ rows }) => rows.some((row) => row.stands_out);

/** The low end of the interval, the figure, and the high end. */
function spanOf(row, byScore) {
  if (!byScore) return [row.win_rate_low95, row.win_rate, row.win_rate_high95];
  return [-1, 0, 1].map((side) => row.mean_score + side * row.score_error95);
}

function barCell([low, middle, high], [least, most]) {
  const share = (length) => `${(100 * length) / (most - least)}%`;
  const span = { "--at": share((low + high) / 2 - least), "--width": share(high - low) };
  const marks = [html("i.span", span), html("i.dot", { "--at": share(middle - least) })];
  return html("td.bar", { "aria-hidden": true }, html(".interval", {}, marks));
}

function verdictCell({ stands_out: verdict, difference }, byScore) {
  const size = byScore
    ? `${difference > 0 ? "+" : "−"}${Math.abs(difference)}`
    : `${signed(100 * difference, 1)}%`;
  const words =
    verdict && html(verdict === "worse" ? "b.bad" : "b.good", {}, `${verdict}, ${size}`);
  return html("td.left", {}, words);
}

const groupOf = (row) => `${row.group ?? "(none)"}`;

function groupsTable({ name, rows, replays }, byScore, entrant) {
  const hasWins = rows[0].win_rate !== null;
  const hasScores = rows[0].mean_score !== null;
  const hasBar = byScore || hasWins;
  const axis = axisOf(
    rows.flatMap((row) => spanOf(row, byScore)),
    0.01,
  );
  const game = (number) =>
    replays.includes(number) && has(`games/${number}`)
      ? html("a.button", { href: `#game=${number}`, title: `Watch game ${number}` }, count(number))
      : html("span.quiet", {}, count(number));
  const interval = (row) => ` ${percent(row.win_rate_low95)} to ${percent(row.win_rate_high95)}`;
  const linkTo = (row, games) =>
    `${reportLink(entrant, name)}&${new URLSearchParams({ row, group: groupOf(rows[row]), games })}`;
  const cells = (row, at) => [
    html("td.left.name", {}, html("a", {}, html("bdi", {}, groupOf(row)))),
    html("td", {}, counted(row.games, linkTo(at, "scored"))),
    hasWins && html("td", {}, percent(row.win_rate), html("small.quiet", {}, interval(row))),
    hasScores && intervalCell(row.mean_score, row.score_error95),
    hasBar && barCell(spanOf(row, byScore), axis),
    verdictCell(row, byScore),
    hasWins &&
      html(
        "td.left",
        {},
        recordLinks(row, OUTCOMES, (kind) => linkTo(at, kind)),
      ),
    html("td.left", {}, html(".row", {}, row.worst_games.map(game))),
  ];
  const figures = ["Games", hasWins && "Win rate", hasScores && "Mean score"];
  const heads = [
    html("th.left", {}, name),
    figures.map((head) => head && html("th", {}, head)),
    hasBar && html("th", { "aria-hidden": true }),
    ["Stands out", hasWins && "Won–drawn–lost", "Worst games"].map(
      (head) => head && html("th.left", {}, head),
    ),
  ];
  const body = html(
    "tbody",
    {},
    rows.map((row, at) => html("tr", {}, cells(row, at))),
  );
  const head = html("thead", {}, html("tr", {}, heads));
  return html(".scroll", { tabindex: 0 }, html("table.groups", {}, head, body));
}

function overview({ by_score: byScore, parts }, entrant, by) {
  const split = parts.filter(({ rows }) => rows.length);
  const totals = parts
    .filter(({ total }) => total !== null)
    .map(({ name, total, mean }) =>
      tile(`Total ${name}`, amount(total), mean !== null && `${amount(mean)} a game`),
    );
  const tiles = totals.length > 0 && html(".tiles", {}, totals);
  if (!split.length) return [html("p.card.empty", {}, "It has no scored game yet."), tiles];
  const shown = split.find(({ name }) => name === by) ?? split.find(standsOut) ?? split[0];
  const tab = (part) =>
    html(
      "a.button",
      {
        href: reportLink(entrant, part.name),
        "aria-current": part === shown && "page",
        "data-key": part.name,
      },
      part.name,
      standsOut(part) && html("small.bad.matters", {}, "matters"),
    );
  return [
    card(
      "Results by",
      html(".row.wrap.tabs", {}, split.map(tab)),
      groupsTable(shown, byScore, entrant),
      html("p.legend", {}, html("small.quiet", {}, LEGEND)),
    ),
    tiles,
  ];
}

/** The games behind a count in one of the rows. `refresh` takes the report and the overview. */
function groupCard(place, entrant, signal) {
  const [by, linked, kind] = [place.get("by"), Number(place.get("row")), kindIn(place, "scored")];
  const isNamed = (row) => row && groupOf(row) === place.get("group");
  const element = html("");
  let [shown, list] = [null, null];

  function refresh({ parts }, contest) {
    const part = parts.findIndex(({ name }) => name === by);
    // While a run goes on, facts and groups may change places, and the ends of a range may move.
    const rows = parts[part]?.rows ?? [];
    const row = isNamed(rows[linked]) || !rows.some(isNamed) ? linked : rows.findIndex(isNamed);
    const found = rows[row];
    if (!found) return put(element, html("p.card.empty", {}, "The report has no such group."));
    const key = JSON.stringify([part, row, found.group]);
    if (key !== shown) {
      if (shown) readingPlace().list = undefined;
      [shown, list] = [key, gameList(kind, [entrant, "by", part, row], signal)];
      const title = [`${titleOf(kind)} with ${by} `, html("bdi", {}, groupOf(found)), list.total];
      put(element, card(title, list.elements));
    }
    return list.refresh(contest);
  }

  return { element, refresh };
}

/** `name` is called with the page's title, once that is known. */
export async function showReport(page, place, name, signal) {
  const [entrant, by] = [Number(place.get("report")), place.get("by")];
  const { labels } = await get("overview");
  if (!labels[entrant]) throw new Error("There is no such entrant.");
  name(`Report on ${labels[entrant]}`);
  const option = (label, value) =>
    reportLink(value) && html("option", { value, selected: value === entrant }, label);
  const onchange = ({ target }) => location.assign(reportLink(target.value, by));
  const chooser = html("select", { onchange }, labels.map(option));
  const summary = html(".summary", {}, html("p.card.empty", {}, "Reading the games…"));
  const draw = onChange((report) => update(summary, overview(report, entrant, by)));
  const group = place.has("row") && groupCard(place, entrant, signal);
  async function look() {
    const report = await get(`report/${entrant}`);
    draw(report);
    if (group) await group.refresh(report, await get("overview"));
  }
  page.className = "run";
  const choice = html("label.card.row.chooser", {}, "Where it wins and loses:", chooser);
  put(page, choice, summary, group.element);
  await look();
  keepPlace(page, signal, group.element);
  poll(look, signal);
}
