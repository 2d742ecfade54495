// A seat has a colour, a shape and a number, so that any one of them tells it from the others.

// All are light enough for dark lettering.
const COLOURS = [
  ...["#4db2ff", "#ff6f9f", "#ffd24a", "#55dd9b", "#b99bff", "#ff9f5a"],
  ...["#b8c0cf", "#b08050", "#7ff3f3", "#f04fe8", "#8fae1b", "#f4513f"],
];
const GOLDEN_ANGLE = 137.5; // steps round the hues without coming back to one

// In a box from 0 to 24.
const SHAPES = [
  "M12 1.5a10.5 10.5 0 100 21 10.5 10.5 0 000-21z",
  "M6 2.5h12q3.5 0 3.5 3.5v12q0 3.5-3.5 3.5H6q-3.5 0-3.5-3.5V6q0-3.5 3.5-3.5z",
  "M9.5 2.5q2.5-3.5 5 0l8.5 16q1.2 3.5-2.5 3.5h-17q-3.7 0-2.5-3.5z",
  "M10 1.2q2-1.7 4 0l8.8 8.8q1.7 2 0 4L14 22.8q-2 1.7-4 0L1.2 14q-1.7-2 0-4z",
];

export function colourOf(seat) {
  if (seat < 1) return "#929cb3";
  return COLOURS[seat - 1] ?? `hsl(${seat * GOLDEN_ANGLE} 60% ${seat % 2 ? 62 : 78}%)`;
}

export const shapeOf = (seat) => SHAPES[(seat - 1) % SHAPES.length];
