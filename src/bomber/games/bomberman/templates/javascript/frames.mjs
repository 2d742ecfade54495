// Speaks START/STOP frames on stdin and stdout. Print your own notes with console.error.
import { createInterface } from "node:readline";
import { choose, steps } from "./bot.mjs";

// The full format lists players and bombs after the rows. The sample format has only the rows,
// with _ for ground and 5-8 for a player who stands on a bomb.
function readTurn(lines, seat, sampleRadius) {
  const [width, height] = lines[0].split(" ").map(Number);
  const raw = lines.slice(1, height + 1).join("");
  const board = raw.replace(/[_5-8]/g, (symbol) => ".1234"["_5678".indexOf(symbol)]);
  const me = String(seat);
  const game = { width, board, me, here: board.indexOf(me), bombs: [], radius: sampleRadius };
  game.canBomb = true;
  for (let cell = 0; sampleRadius && cell < raw.length; cell++) {
    if ("o5678".includes(raw[cell])) game.bombs.push({ cell, radius: sampleRadius });
  }
  for (const line of lines.slice(height + 1)) {
    const words = line.split(" ");
    const n = words.map(Number);
    if (words[0] === "PLAYER" && n[1] === seat) {
      // PLAYER seat alive x y lastX lastY bombs maxBombs radius kick pendingMove
      game.here = n[2] ? n[4] * width + n[3] + (steps(width)[words[11]] ?? 0) : -1;
      game.canBomb = n[7] < n[8];
      game.radius = n[9];
    } else if (words[0] === "BOMB") {
      // BOMB x y turnsLeft radius owner sliding
      game.bombs.push({ cell: n[2] * width + n[1], radius: n[4] });
    }
  }
  return game;
}

let seat = 0;
let sampleRadius = 0;
let body = [];
for await (const line of createInterface({ input: process.stdin })) {
  if (line.startsWith("START")) {
    body = [];
  } else if (line === "STOP player") {
    seat = Number(body[0]);
    // With `--reuse` the next game may follow. Forget the last one here.
    if (process.env.BOMBER_REUSE) console.log("START ready\nSTOP ready");
  } else if (line.startsWith("BOMB_RADIUS ")) {
    sampleRadius = Number(line.split(" ")[1]) + 1;
  } else if (!line.startsWith("STOP turn")) {
    body.push(line);
  } else if (!body[0].startsWith("WINNER")) {
    const game = readTurn(body, seat, sampleRadius);
    console.log(`START action\n${game.here < 0 ? "-" : choose(game)}\nSTOP action`);
  }
}
