// A seat as the page names it.
import { html, svg } from "./dom.js";
import * as plugin from "./plugin.js";
import { colourOf, shapeOf } from "./seat_looks.js";

export function badge(seat) {
  if (plugin.badge) return plugin.badge(seat);
  return svg(
    "svg.badge",
    { viewBox: "0 0 24 24" },
    svg("path", { d: shapeOf(seat), fill: colourOf(seat) }),
    svg("text", { x: 12, y: seat % 4 === 3 ? 18 : 16 }, String(seat)),
  );
}

export const nameOf = (name) => html("bdi.name", { title: name }, name);

export const player = (name, seat, classes = "") =>
  html(`span.row.player${classes}`, {}, badge(seat), nameOf(name));
