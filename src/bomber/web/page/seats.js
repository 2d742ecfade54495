// A seat as the page names it.
import { html, svg } from "./dom.js";
import * as plugin from "./plugin.js";
import { colourOf, shapeOf } from "./seat_looks.js";
import { seatLabel, spaced } from "./words.js";

export function badge(seat) {
  if (plugin.badge) return plugin.badge(seat);
  return svg(
    "svg.badge",
    { viewBox: "0 0 24 24" },
    svg("path", { d: shapeOf(seat), fill: colourOf(seat) }),
    svg("text", { x: 12, y: seat % 4 === 3 ? 18 : 16 }, String(seat)),
  );
}

export const nameOf = (name) => html("bdi.name", {}, name);

export const player = (name, seat, classes = "") =>
  html(`span.row.player${classes}`, {}, badge(seat), nameOf(name));

/** A death, a fault or another of the host's remarks, with the name of its seat. */
export function markText(mark, names) {
  const labelOf = (seat) => seatLabel(names, seat);
  if (mark.text !== "died") {
    return `${labelOf(mark.seat)}: ${mark.text === mark.status ? spaced(mark.text) : mark.text}`;
  }
  return (mark.killers && plugin.deathText?.(mark, labelOf)) || `${labelOf(mark.seat)} died`;
}
