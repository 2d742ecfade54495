// A seat has a colour, a shape and a number, so that any one of them tells it from the others.
import { html, svg } from "./dom.js";

const COLOURS = ["#4db2ff", "#ff6f9f", "#ffd24a", "#55dd9b", "#b99bff", "#ff9f5a"];

// In a box from 0 to 24.
const SHAPES = [
  "M12 1.5a10.5 10.5 0 100 21 10.5 10.5 0 000-21z",
  "M6 2.5h12q3.5 0 3.5 3.5v12q0 3.5-3.5 3.5H6q-3.5 0-3.5-3.5V6q0-3.5 3.5-3.5z",
  "M9.5 2.5q2.5-3.5 5 0l8.5 16q1.2 3.5-2.5 3.5h-17q-3.7 0-2.5-3.5z",
  "M10 1.2q2-1.7 4 0l8.8 8.8q1.7 2 0 4L14 22.8q-2 1.7-4 0L1.2 14q-1.7-2 0-4z",
];

export const colourOf = (seat) => COLOURS[(seat - 1) % COLOURS.length] ?? "#929cb3";
export const shapeOf = (seat) => SHAPES[(seat - 1) % SHAPES.length];

export function u3tMark(letter, classes = "") {
  const d = letter === "X" ? "M5 5l14 14M19 5L5 19" : "M12 4a8 8 0 100 16 8 8 0 000-16z";
  const attributes = { viewBox: "0 0 24 24", role: "img", "aria-label": letter };
  return svg(`svg.mark.${letter}${classes}`, attributes, svg("path", { d }));
}

export function badge(seat, game) {
  if (game === "u3t") return u3tMark("XO"[seat - 1], ".badge");
  return svg(
    "svg.badge",
    { viewBox: "0 0 24 24" },
    svg("path", { d: shapeOf(seat), fill: colourOf(seat) }),
    svg("text", { x: 12, y: seat % 4 === 3 ? 18 : 16 }, String(seat)),
  );
}

export const nameOf = (name) => html("bdi.name", { title: name }, name);

export const player = (name, seat, game, classes = "") =>
  html(`span.row.player${classes}`, {}, badge(seat, game), nameOf(name));
