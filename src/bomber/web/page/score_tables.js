// The tiles and tables of a contest's pages.
import { card, html } from "./dom.js";
import { MEETINGS, recordLinks } from "./game_kinds.js";
import { count, measured } from "./words.js";

export const NONE = "–";

export function tile(title, figure, remark) {
  const large = html("b", {}, figure);
  large.classList.toggle("long", large.textContent.length > 16);
  return card(title, large, html("small.quiet", {}, remark));
}

/** The second column holds names. A row whose first cell has a key stays itself as it moves. */
export function table(classes, heads, rows) {
  const head = heads.map((text, index) => html(index === 1 ? "th.left" : "th", {}, text));
  const body = rows.map((cells) => html("tr", { "data-key": cells.flat(2)[0].dataset.key }, cells));
  const parts = [html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)];
  return html(".scroll", { tabindex: 0 }, html(`table${classes}`, {}, parts));
}

export const nameCells = (place, name, href) => [
  html("td.quiet", { "data-key": name }, place),
  html("td.left.name", {}, html("a", { href }, html("bdi", {}, name))),
];

/** A figure with half its 95% interval. Either may be null. */
export function intervalCell(value, error) {
  const interval = error !== null && html("small.quiet", {}, ` ± ${measured(error, error)}`);
  return html("td", {}, value === null ? NONE : measured(value, error), interval);
}

/** Pairs of a name and what went wrong. */
export function troubleCard(title, troubles) {
  const entry = ([name, text]) => [html("dt", {}, html("bdi", {}, name)), html("dd.bad", {}, text)];
  const listed = troubles.filter(([, text]) => text);
  const list = html("dl.troubles.scroll", { tabindex: 0 }, listed.map(entry));
  return (
    listed.length > 0 && card([title, listed.length > 1 && ` · ${count(listed.length)}`], list)
  );
}

/**
 * One entrant's result against another, shaded by who leads. If the contest is ranked by score,
 * `scores` has the mean of each against the other. `linkTo` takes a kind of game.
 */
export function versusCell(record, scores, title, linkTo) {
  const { wins, draws, losses } = record;
  const byWins = (wins - losses) / (wins + draws + losses);
  const [own, other] = scores ?? [];
  const lead = scores ? Math.sign(own - other) / 2 : byWins;
  const shade = {
    "--side": `var(--${lead < 0 ? "bad" : "good"})`,
    "--lead": `${Math.abs(lead) * 38}%`,
  };
  const score = own === null ? NONE : own && Number(own.toPrecision(4));
  const detail = html("small", {}, recordLinks(record, MEETINGS, linkTo));
  const figure = scores ? `${score}` : `${Math.round(50 + 50 * byWins)}%`;
  return html("td.versus", { ...shade, title }, html("a", { href: linkTo("met") }, figure), detail);
}

const CROSSED_BESIDE = 4;

/** `recordOf` and `linkTo` take places in `names`: one entrant's, or also its rival's and a kind. */
function crossTable(names, recordOf, linkTo) {
  const cell = (own, other) => {
    const [record, scores] = recordOf(own, other);
    const title = `${names[own]} against ${names[other]}`;
    const linkToKind = (kind) => linkTo(own, other, kind);
    return record ? versusCell(record, scores, title, linkToKind) : html("td");
  };
  const row = (name, own) => [
    nameCells(own + 1, name, linkTo(own)),
    names.map((_, other) => cell(own, other)),
  ];
  return table(".cross", ["#", "Bot", ...names.map((_, index) => index + 1)], names.map(row));
}

/** A plot and the cross table of `names`, the first of `all`: side by side while they fit. */
export function plotAndCross(plot, names, all, recordOf, linkTo) {
  const title = names.length < all ? `Cross table of the top ${names.length}` : "Cross table";
  const cross = card(title, crossTable(names, recordOf, linkTo));
  return html(`.pair.${names.length > CROSSED_BESIDE ? "stacked" : ""}`, {}, plot, cross);
}
