// Bomberman's terrain. Each painter fills the square from 0 to 1.

export const PALETTES = {
  light: {
    ground: ["#cfe6b8", "#c6dfad"],
    wall: ["#8b97ad", "#a7b1c4", "#66728a"],
    rock: ["#dc9a5c", "#eeb67e", "#a96b36"],
    fog: "#aab2c2",
  },
  dark: {
    ground: ["#1b2432", "#1e2838"],
    wall: ["#3e4961", "#515e7b", "#2a3245"],
    rock: ["#9c643a", "#b87d4c", "#683f22"],
    fog: "#0b0e15",
  },
};

const POWER_UPS = { b: "#3b82f6", r: "#f0562e", k: "#16a870" };
const UNDER_ROCK = { B: "b", X: "r", K: "k" };

// In a box from 0 to 24.
const EMBLEMS = {
  b: new Path2D("M11 8a6 6 0 100 12 6 6 0 000-12zM13 9l3.5-4.5 2 1.5-3.5 4.5z"),
  r: new Path2D("M12 3q1 4 4 7a6 6 0 11-9 1.5q1 1.5 2 2Q8 7 12 3z"),
  k: new Path2D("M7 5h6v7l5 2q2 1 2 4H7z"),
};

export function box(pen, colour, x, y, width, height, radius = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

function emblem(pen, kind, size) {
  pen.save();
  pen.translate(0.5 - size / 2, 0.48 - size / 2);
  pen.scale(size / 24, size / 24);
  pen.fillStyle = "#fff";
  pen.fill(EMBLEMS[kind]);
  pen.restore();
}

function wall(pen, [face, top, side]) {
  box(pen, side, 0, 0, 1, 1);
  box(pen, top, 0.03, 0.02, 0.94, 0.8, 0.1);
  box(pen, face, 0.03, 0.1, 0.94, 0.74, 0.1);
}

export function rock(pen, [face, top, side]) {
  box(pen, side, 0.05, 0.1, 0.9, 0.86, 0.14);
  box(pen, top, 0.05, 0.05, 0.9, 0.74, 0.14);
  box(pen, face, 0.05, 0.12, 0.9, 0.71, 0.14);
  pen.globalAlpha *= 0.55;
  box(pen, side, 0.05, 0.43, 0.9, 0.05);
  box(pen, side, 0.58, 0.1, 0.05, 0.33);
  box(pen, side, 0.34, 0.48, 0.05, 0.35);
  pen.globalAlpha /= 0.55;
}

/** `symbol` is a character of a map; any that is not terrain stands on ground. */
export function paintTile(pen, symbol, odd, palette) {
  box(pen, symbol === "?" ? palette.fog : palette.ground[odd], 0, 0, 1, 1);
  if (symbol === "#") wall(pen, palette.wall);
  if (symbol === "R" || UNDER_ROCK[symbol]) rock(pen, palette.rock);
  if (UNDER_ROCK[symbol]) {
    pen.globalAlpha = 0.5;
    emblem(pen, UNDER_ROCK[symbol], 0.55);
    pen.globalAlpha = 1;
  }
  if (POWER_UPS[symbol]) {
    box(pen, "#fff", 0.12, 0.12, 0.76, 0.76, 0.22);
    box(pen, POWER_UPS[symbol], 0.16, 0.16, 0.68, 0.68, 0.18);
    emblem(pen, symbol, 0.62);
  }
}
