// Plays over TCP: node main.mjs HOST PORT [NAME TOKEN] [--stay].
// Each update is a line of JSON, and gets one line back.
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { choose, steps } from "./bot.mjs";

const WORDS = { U: "up", D: "down", L: "left", R: "right", B: "bomb", "-": "" };
const SYMBOLS = {
  Wall: "#", Rock: "R", Ground: ".", Bomb: "o", Flame: "*", p1: "1", p2: "2", p3: "3", p4: "4",
  "PowerUp(Bomb)": "b", "PowerUp(Radius)": "r", "PowerUp(Kick)": "k",
};

let lastMove = "-";
let planted = -1; // our bomb, for as long as we stand on it and hide it

function play(update) {
  const columns = update.Board;
  const width = columns.length;
  const cells = columns[0].flatMap((_, y) => columns.map((column) => column[y]));
  const board = cells.map((cell) => SYMBOLS[cell.Name] ?? "?").join("");
  const shown = update.Y * width + update.X;
  // Turn 0 is repeated until the table is full, and the answers to it are dropped.
  if (update.Turn === 0) lastMove = "-";
  if (update.Turn === 0 || planted !== shown) planted = -1;
  if (lastMove === "B") planted = shown;
  // Under the classic rules, our last move shows only in the next update.
  const delayed = update.Rules?.delayed_moves ?? true;
  const here = shown + (delayed ? (steps(width)[lastMove] ?? 0) : 0);
  const radius = update.MaxRadius;
  const bombs = [];
  for (let cell = 0; cell < board.length; cell++) {
    if (board[cell] === "o" || cell === planted) bombs.push({ cell, radius });
  }
  const canBomb = update.Bombs < update.MaxBomb;
  const game = { width, board, me: update.Name[1], here, bombs, radius, canBomb };
  lastMove = update.Alive ? choose(game) : "-";
  return WORDS[lastMove];
}

const stay = process.argv.at(-1) === "--stay";
const words = process.argv.slice(2, stay ? -1 : undefined);
const [host = "127.0.0.1", port = "40000", name, token] = words;

function playGame() {
  let played = false;
  const socket = connect({ host, port: Number(port), noDelay: true });
  if (token) socket.write(`join ${name} ${token}\n`);
  const lines = createInterface({ input: socket });
  lines.on("error", (error) => console.error(`${host}:${port}: ${error.message}`));
  lines.on("line", (line) => {
    if (line.startsWith('{"Error"')) console.error(line);
    else if (line.endsWith("}")) {
      socket.write(`${play(JSON.parse(line))}\n`);
      played = true;
    }
  });
  socket.on("error", () => {}); // `lines` reports it, unless the game is over
  socket.on("close", () => {
    if (stay) setTimeout(playGame, played ? 0 : 1000);
    else if (!played) process.exitCode = 1;
  });
}

playGame();
