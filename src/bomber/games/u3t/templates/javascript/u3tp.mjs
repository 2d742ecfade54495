// An Ultimate Tic-Tac-Toe engine that speaks u3tp. Print your own notes with console.error.
// It looks one move ahead. Ideas: search deeper, value the centre, use `setconstraint`'s time.
//
// A move is 9 * board + cell, both from 0. On the wire it is two digits from 1, such as 35.
import { createInterface } from "node:readline";

const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const LINES = [
  [0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6],
];

// `next` is the board to play in, or -1 for any.
const START = { cells: ".".repeat(81), next: -1, mover: "X" };

function choose(position) {
  const moves = legalMoves(position);
  const scores = moves.map((move) => score(position, move) + Math.random());
  return moves[scores.indexOf(Math.max(...scores))];
}

function score(position, move) {
  const after = play(position, move);
  const threat = Math.max(0, ...legalMoves(after).map((reply) => gain(after, reply)));
  return 3 * gain(position, move) - 2 * threat;
}

// 100 if the move wins the game, 1 if it wins a board, or else 0.
function gain(position, move) {
  const all = boards(play(position, move));
  if (state(all) === position.mover) return 100;
  return all[Math.floor(move / 9)] === position.mover ? 1 : 0;
}

// What nine marks come to: X or O for a line, = when full, or . when still open.
function state(nine) {
  for (const [a, b, c] of LINES) {
    if ("XO".includes(nine[a]) && nine[a] === nine[b] && nine[a] === nine[c]) return nine[a];
  }
  return nine.includes(".") ? "." : "=";
}

function boards(position) {
  return NINE.map((board) => state(position.cells.slice(9 * board, 9 * board + 9))).join("");
}

function legalMoves(position) {
  const all = boards(position);
  if (state(all) !== ".") return [];
  const open = all[position.next] === "." ? [position.next] : NINE.filter((b) => all[b] === ".");
  const moves = open.flatMap((board) => NINE.map((cell) => 9 * board + cell));
  return moves.filter((move) => position.cells[move] === ".");
}

function play({ cells, mover }, move) {
  const marked = cells.slice(0, move) + mover + cells.slice(move + 1);
  return { cells: marked, next: move % 9, mover: mover === "X" ? "O" : "X" };
}

let position = START;
for await (const line of createInterface({ input: process.stdin })) {
  const [command, word] = line.trim().split(/\s+/);
  if (command === "u3tp") {
    console.log("u3tpok");
  } else if (command === "clear") {
    position = START;
  } else if (command === "move") {
    // Both sides' moves come this way, our own too: `go` does not play its move.
    position = play(position, 9 * (word[0] - 1) + (word[1] - 1));
  } else if (command === "go") {
    const move = choose(position);
    const name = move === undefined ? "none" : `${Math.floor(move / 9) + 1}${(move % 9) + 1}`;
    console.log(`bestmove ${name}`);
  } else if (command === "quit") {
    process.exit(0);
  }
}
