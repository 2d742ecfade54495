// What moves on a Bomberman board. One unit is one cell, and `progress` runs from 0 to 1 in a turn.
import { colourOf, shapeOf } from "./seat_looks.js";
import { box, rock } from "./tiles.js";

const INK = "#10131c";
const BODIES = [1, 2, 3, 4].map((seat) => new Path2D(shapeOf(seat)));
const FIRE = [
  ["#f0431d", 0.92],
  ["#ff9d1f", 0.66],
  ["#fff3b0", 0.34],
];

const ownerColour = (owner) => (owner === null ? "#fff" : colourOf(owner + 1));

function disc(pen, colour, x, y, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function at(pen, x, y, paint) {
  pen.save();
  pen.translate(x, y);
  paint();
  pen.restore();
}

/** A ring in the owner's colour runs down with the fuse. */
export function paintBomb(pen, x, y, { turns, fuse, owner, progress }) {
  const left = Math.min(1, (turns + 1 - progress) / (fuse + 1));
  at(pen, x + 0.5, y + 0.52, () => {
    pen.globalAlpha = turns > fuse ? 0.35 : 1;
    const swell = 1 + 0.12 * (1 - left) * Math.sin(progress * Math.PI);
    pen.scale(swell, swell);
    disc(pen, "#0005", 0, 0, 0.46);
    disc(pen, turns <= 2 ? "#b3202c" : "#0c0e15", 0, 0, 0.34);
    disc(pen, "#ffffff55", -0.13, -0.14, 0.07);
    pen.lineCap = "round";
    pen.lineWidth = 0.09;
    pen.strokeStyle = ownerColour(owner);
    const spark = (2 * left - 0.5) * Math.PI; // the angle at which the ring ends
    pen.beginPath();
    pen.arc(0, 0, 0.41, -Math.PI / 2, spark);
    pen.stroke();
    disc(pen, "#ff8a1f", 0.41 * Math.cos(spark), 0.41 * Math.sin(spark), 0.12);
    disc(pen, "#fff6c2", 0.41 * Math.cos(spark), 0.41 * Math.sin(spark), 0.06);
    pen.scale(1 / 24, 1 / 24);
    label(pen, turns, "#fff", 0, 3.4, 9.5);
  });
}

/** Each coming blast is a cross that grows redder, edged in its owner's colour. */
export function paintBlasts(pen, blasts, fuse) {
  const [near, far] = [0.14, 0.86];
  pen.save();
  pen.lineJoin = "round";
  pen.lineWidth = 0.06;
  for (const [x, y, turns, owner, up, down, left, right] of blasts) {
    // Clockwise round the upper arm, then the right, the lower and the left one.
    const corners = [
      [near, near],
      [near, near - up],
      [far, near - up],
      [far, near],
      [far + right, near],
      [far + right, far],
      [far, far],
      [far, far + down],
      [near, far + down],
      [near, far],
      [near - left, far],
      [near - left, near],
    ];
    pen.beginPath();
    for (const [dx, dy] of corners) pen.lineTo(x + dx, y + dy);
    pen.closePath();
    pen.globalAlpha = 0.16 + 0.3 * Math.max(0, 1 - (turns - 1) / fuse);
    pen.fillStyle = FIRE[0][0];
    pen.fill();
    pen.globalAlpha = 0.9;
    pen.strokeStyle = ownerColour(owner);
    pen.stroke();
  }
  pen.restore();
}

function label(pen, text, colour, x, y, size) {
  pen.fillStyle = colour;
  pen.font = `800 ${size}px Inter, system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.fillText(text, x, y);
}

/** Neighbouring flames are joined, so that a blast reads as one cross. */
export function paintFlames(pen, flames, flameTime, progress, palette) {
  const burning = new Map(flames.map(([x, y, turns]) => [`${x},${y}`, turns]));
  const strength = (turns) => {
    const growth = turns === flameTime ? Math.min(1, 0.3 + 1.6 * progress) : 1;
    return growth * (0.55 + (0.45 * (turns + 1 - progress)) / (flameTime + 1));
  };
  for (const [x, y, turns, isRock] of flames) {
    if (!isRock) continue;
    at(pen, x, y, () => {
      pen.globalAlpha = (turns + 1 - progress) / (flameTime + 1);
      rock(pen, palette.rock);
    });
  }
  for (const [x, y, turns] of flames) disc(pen, "#ff7a1a26", x + 0.5, y + 0.5, strength(turns));
  for (const [colour, width] of FIRE) {
    for (const [x, y, turns] of flames) {
      const size = width * strength(turns);
      const [left, top] = [x + 0.5 - size / 2, y + 0.5 - size / 2];
      const joins = (dx, dy) => Number(burning.get(`${x + dx},${y + dy}`) === turns);
      box(pen, colour, left, top, size + joins(1, 0), size, size / 2);
      if (joins(0, 1)) box(pen, colour, left, top, size, size + 1, size / 2);
    }
  }
}

/** `gaze` is the way that the player last walked. `fade` below 1 is a death. `halo` is a colour. */
export function paintPlayer(pen, x, y, { seat, gaze, fade, halo, cell }) {
  at(pen, x + 0.5, y + 0.47, () => {
    if (halo) disc(pen, `${halo}77`, 0, 0.03, 0.72);
    // On a small board a player is drawn larger than its cell, so that it can be found.
    const size = (Math.max(0.98, Math.min(1.7, 17 / cell)) * (0.7 + 0.3 * fade)) / 24;
    pen.globalAlpha = fade;
    pen.scale(size, size);
    pen.translate(-12, -12);
    pen.lineJoin = "round";
    pen.lineWidth = 2.4;
    pen.strokeStyle = INK;
    pen.stroke(BODIES[seat - 1]);
    pen.fillStyle = colourOf(seat);
    pen.fill(BODIES[seat - 1]);
    const low = seat === 3 ? 1.6 : 0;
    if (cell < 30 || fade < 1) {
      label(pen, fade < 1 ? "×" : seat, INK, 12, 17 + low, 14);
      return;
    }
    for (const eye of [9, 15]) {
      disc(pen, "#fff", eye, 8.8 + low, 2.7);
      disc(pen, INK, eye + gaze[0], 8.8 + low + gaze[1], 1.4);
    }
    label(pen, seat, INK, 12, 19.3 + low / 2, 8.5);
  });
}
