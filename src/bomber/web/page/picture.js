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
const [CARD_HEIGHT, TEXT_SIZE, MARGIN] = [1.4, 0.5, 0.3];
const CARD_BACK = "#3f5fa8";

const ruler = document.createElement("canvas").getContext("2d");
const letters = new Intl.Segmenter();

const paint = (colour) => NAMED[colour] ?? (colour[0] === "#" ? colour : colourOf(Number(colour)));
const box = (kind, x, y, width, height, more = {}) => svg(kind, { x, y, width, height, ...more });
// At so small a size, WebKit gets `dominant-baseline` wrong.
const textAt = (x, middle, size) => ({ x, y: middle + 0.35 * size, "font-size": size });
const centred = (classes, x, y, text, size) =>
  svg(`text.centred${classes}`, textAt(x, y, size), text);

/** At a font size of 1. */
function widthOf(text, weight = 400) {
  ruler.font = `${weight} 100px Inter, system-ui, sans-serif`;
  return ruler.measureText(text).width / 100;
}

/** From 0 to 1. A canvas gives any colour back as #rrggbb. */
function brightness(fill) {
  ruler.fillStyle = fill;
  const [red, green, blue] = ruler.fillStyle.match(/\w\w/g).map((hex) => Number.parseInt(hex, 16));
  return (0.299 * red + 0.587 * green + 0.114 * blue) / 255;
}

/** The class of a colour that would vanish on the light or the dark page. */
function toneOf(fill) {
  const level = brightness(fill);
  return level > 0.86 ? "pale" : level < 0.25 ? "dark" : "";
}

const inkOn = (fill) => ({
  "--ink": brightness(fill) > 0.5 ? NAMED.black : NAMED.white,
  "--ground": fill,
});

const disc = (cx, cy, r, fill) => svg(`circle.${toneOf(fill)}`, { cx, cy, r, fill });

function cell(character, x, y, pieces) {
  const colour = pieces.get(character);
  const isWall = character === "#" && !colour;
  const ground = box(`rect.${isWall ? "wall" : "cell"}`, x + 0.03, y + 0.03, 0.94, 0.94, {
    rx: 0.1,
  });
  if (isWall || (!colour && ". ".includes(character))) return ground;
  const piece = colour && disc(x + 0.5, y + 0.5, 0.38, paint(colour));
  return [ground, piece || centred("", x + 0.5, y + 0.5, character, 0.6)];
}

/** Each word of its face has a line. */
function playingCard(x, y, face) {
  const [side, fill] = face === "?" ? ["back", CARD_BACK] : ["face", NAMED.white];
  const frame = box(`rect.${side}`, x + 0.04, y, 0.92, CARD_HEIGHT, { rx: 0.1, fill });
  const words = face === "?" ? [] : face.split(/\s+/);
  const widest = Math.max(...words.map((word) => widthOf(word, 650)));
  const size = Math.min(0.55, 0.82 / widest, 1.1 / words.length);
  const ink = /[♥♦]/.test(face) ? ".red" : ".ink";
  const heightOf = (line) => y + CARD_HEIGHT / 2 + 1.15 * size * (line - (words.length - 1) / 2);
  return [frame, words.map((word, line) => centred(ink, x + 0.5, heightOf(line), word, size))];
}

/** For each keyword: its element, then the corners of the box that it takes up. */
function drawers(shapes, onMove, mayPlay) {
  const pieces = new Map(shapes.filter(([kind]) => kind === "PIECE").map(([, ...pair]) => pair));
  const grounds = []; // each fill so far, with whether it covers a point
  const addDisc = (cx, cy, r, fill) =>
    grounds.push([fill, (x, y) => Math.hypot(x - cx, y - cy) <= r]);
  const addBox = (left, top, w, h, fill) =>
    grounds.push([fill, (x, y) => x >= left && x <= left + w && y >= top && y <= top + h]);
  let rows = 0;
  return {
    ROW(text) {
      // An emoji may be several code points.
      const characters = Array.from(letters.segment(text), ({ segment }) => segment);
      const [row, y] = [svg("g"), rows++];
      for (const [x, character] of characters.entries()) {
        row.append(...[cell(character, x, y, pieces)].flat());
        if (pieces.has(character)) addDisc(x + 0.5, y + 0.5, 0.38, paint(pieces.get(character)));
      }
      return [row, 0, y, characters.length, y + 1];
    },
    RECT(x, y, w, h, colour) {
      const fill = paint(colour);
      addBox(x, y, w, h, fill);
      return [box(`rect.${toneOf(fill)}`, x, y, w, h, { fill }), x, y, x + w, y + h];
    },
    CIRCLE(cx, cy, r, colour) {
      addDisc(cx, cy, r, paint(colour));
      return [disc(cx, cy, r, paint(colour)), cx - r, cy - r, cx + r, cy + r];
    },
    LINE(x1, y1, x2, y2, colour) {
      const [ends, stroke] = [{ x1, y1, x2, y2 }, paint(colour)];
      const outline = toneOf(stroke) && svg(`line.${toneOf(stroke)}`, ends);
      return [[outline, svg("line", { ...ends, stroke })], x1, y1, x2, y2];
    },
    TEXT(x, y, text) {
      const width = TEXT_SIZE * widthOf(text);
      const [fill] = grounds.findLast(([, covers]) => covers(x + width / 2, y + 0.5)) ?? [];
      const place = textAt(x, y + 0.5, TEXT_SIZE);
      return [svg("text", { ...place, ...(fill && inkOn(fill)) }, text), x, y, x + width, y + 1];
    },
    CARD(x, y, face) {
      addBox(x, y, 1, CARD_HEIGHT, face === "?" ? CARD_BACK : NAMED.white);
      return [playingCard(x, y, face), x, y, x + 1, y + CARD_HEIGHT];
    },
    CLICK(x, y, w, h, move) {
      if (!mayPlay(move)) return null;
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

  /** Returns whether there is anything to see. `onMove` gets the clicks that `mayPlay` allows. */
  function show(shapes, onMove, mayPlay) {
    const draw = drawers(shapes, onMove, mayPlay);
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
    element.style.setProperty("--stroke", `${Math.max(...size) / 150}px`);
    return true;
  }

  return { element, show };
}
