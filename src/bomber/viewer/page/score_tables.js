// The tiles and tables that the pages of a run and of a league share.
import { card, html } from "./dom.js";
import { count, spaced } from "./words.js";

export const NONE = "–";

export const tile = (title, figure, remark) =>
  card(title, html("b", { title: figure }, figure), html("small.quiet", {}, remark));

/** The second column holds names. */
export function table(classes, heads, rows) {
  const head = heads.map((text, index) => html(index === 1 ? "th.left" : "th", {}, text));
  const body = rows.map((cells) => html("tr", {}, cells));
  const parts = [html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)];
  return html(".scroll", {}, html(`table${classes}`, {}, parts));
}

export const nameCells = (place, name, href) => [
  html("td.quiet", {}, place),
  html("td.left.name", { title: name }, html("a", { href }, name)),
];

export function ratingCell({ rating, error95 }, digits = 0) {
  const interval = rating !== null && html("small.quiet", {}, ` ± ${error95.toFixed(digits)}`);
  return html("td", {}, rating?.toFixed(digits) ?? NONE, interval);
}

export function faultsCell({ faults, missed, first_fault }, href) {
  const kinds = Object.entries(faults).map(([kind, games]) => `${games} ${spaced(kind)}`);
  const trouble = [...kinds, ...(missed ? [`${count(missed)} missed`] : [])].join(", ");
  if (!trouble) return html("td.quiet", {}, NONE);
  return html("td.bad", { title: first_fault }, html("a", { href }, trouble));
}

/** One entrant's score against another, shaded by who leads. */
export function versusCell({ wins, draws, losses }, title, href) {
  const lead = (wins - losses) / (wins + draws + losses);
  const shade = {
    "--side": `var(--${lead < 0 ? "bad" : "good"})`,
    "--lead": `${Math.abs(lead) * 38}%`,
  };
  const detail = html("small", {}, `${wins}–${draws}–${losses}`);
  const link = html("a", { href }, `${Math.round(50 + 50 * lead)}%`, detail);
  return html("td.versus", { ...shade, title }, link);
}

/** `recordOf` and `linkTo` take places in `names`: one entrant's, or also its rival's. */
export function crossTable(names, recordOf, linkTo) {
  const cell = (own, other) => {
    const record = recordOf(own, other);
    const title = `${names[own]} against ${names[other]}`;
    return record ? versusCell(record, title, linkTo(own, other)) : html("td");
  };
  const row = (name, own) => [
    nameCells(own + 1, name, linkTo(own)),
    names.map((_, other) => cell(own, other)),
  ];
  return table(".cross", ["#", "Bot", ...names.map((_, index) => index + 1)], names.map(row));
}

export const crossTitle = (shown, all) =>
  shown < all ? `Cross table of the top ${shown}` : "Cross table";
