// Draws the scene that a game has sent. Its values only ever become numbers, colours and text.
import { put, svg } from "./dom.js";
import { colourOf } from "./seat_looks.js";

const NAMED = {
  red: "#e5484d",
  orange: "#f5923a",
  yellow: "#f2cf3f",
  green: "#3fb56f",
  blue: "#3f8cf2",
  purple: "#9d6ff0",
  brown: "#9a6b43",
  black: "#14171f",
  grey: "#8a93a6",
  white: "#f7f8fb",
};
const [CARD_HEIGHT, LETTER_WIDTH, MARGIN] = [1.4, 0.32, 0.3];

const paint = (colour) => NAMED[colour] ?? (colour[0] === "#" ? colour : colourOf(Number(colour)));
const box = (kind, x, y, width, height, more = {}) => svg(kind, { x, y, width, height, ...more });
const centred = (classes, x, y, text, size) =>
  svg(`text.centred${classes}`, { x, y, "font-size": size }, text);

function cell(character, x, y, pieces) {
  const colour = pieces.get(character);
  const isWall = character === "#" && !colour;
  const ground = box(`rect.${isWall ? "wall" : "cell"}`, x + 0.03, y + 0.03, 0.94, 0.94, {
    rx: 0.1,
  });
  if (isWall || (!colour && ". ".includes(character))) return ground;
  const disc = colour && svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.38, fill: paint(colour) });
  return [ground, disc || centred("", x + 0.5, y + 0.5, character, 0.6)];
}

function playingCard(x, y, face) {
  const frame = box(`rect.${face === "?" ? "back" : "face"}`, x + 0.04, y, 0.92, CARD_HEIGHT, {
    rx: 0.1,
  });
  const size = Math.min(0.55, 1.1 / [...face].length);
  const ink = /[♥♦]/.test(face) ? ".red" : ".ink";
  return [frame, face !== "?" && centred(ink, x + 0.5, y + CARD_HEIGHT / 2, face, size)];
}

/** For each keyword: its element, then the corners of the box that it takes up. */
function drawers(shapes, onMove, legal) {
  const pieces = new Map(shapes.filter(([kind]) => kind === "PIECE").map(([, ...pair]) => pair));
  let rows = 0;
  return {
    ROW(text) {
      const [characters, y] = [[...text], rows++];
      const row = svg("g");
      for (const [x, character] of characters.entries()) {
        row.append(...[cell(character, x, y, pieces)].flat());
      }
      return [row, 0, y, characters.length, y + 1];
    },
    RECT: (x, y, w, h, colour) => [
      box("rect", x, y, w, h, { fill: paint(colour) }),
      x,
      y,
      x + w,
      y + h,
    ],
    CIRCLE: (cx, cy, r, colour) => [
      svg("circle", { cx, cy, r, fill: paint(colour) }),
      cx - r,
      cy - r,
      cx + r,
      cy + r,
    ],
    LINE: (x1, y1, x2, y2, colour) => [
      svg("line", { x1, y1, x2, y2, stroke: paint(colour) }),
      x1,
      y1,
      x2,
      y2,
    ],
    TEXT: (x, y, text) => [
      svg("text", { x, y: y + 0.5, "font-size": 0.5 }, text),
      x,
      y,
      x + LETTER_WIDTH * text.length,
      y + 1,
    ],
    CARD: (x, y, face) => [playingCard(x, y, face), x, y, x + 1, y + CARD_HEIGHT],
    CLICK(x, y, w, h, move) {
      if (!legal?.includes(move)) return null;
      return [
        box("rect.target", x, y, w, h, { rx: 0.1, onclick: () => onMove(move) }),
        x,
        y,
        x + w,
        y + h,
      ];
    },
  };
}

export function picture() {
  const element = svg("svg.picture", { role: "img", "aria-label": "The game's scene" });
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];

  /** Returns whether there is anything to see. A click on one of `legal` calls `onMove`. */
  function show(shapes, onMove, legal) {
    const draw = drawers(shapes, onMove, legal);
    const isTarget = ([kind]) => Number(kind === "CLICK");
    const ordered = shapes.toSorted((one, other) => isTarget(one) - isTarget(other));
    const drawn = ordered.map(([kind, ...values]) => draw[kind]?.(...values)).filter(Boolean);
    // The frame only grows, so that the picture does not jump from turn to turn.
    for (const [, x1, y1, x2, y2] of drawn) {
      [left, right] = [Math.min(left, x1, x2), Math.max(right, x1, x2)];
      [top, bottom] = [Math.min(top, y1, y2), Math.max(bottom, y1, y2)];
    }
    put(
      element,
      drawn.map(([nodes]) => nodes),
    );
    if (!drawn.length) return false;
    const size = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
    element.setAttribute("viewBox", [left - MARGIN, top - MARGIN, ...size].join(" "));
    element.style.setProperty("--stroke", Math.max(...size) / 150);
    return true;
  }

  return { element, show };
}
