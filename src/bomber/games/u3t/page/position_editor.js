// Setting up a position by hand. The analyst says whether a game can lead to it.
import { ALL_MOVES, placeOf } from "./board.js";
import { html } from "./dom.js";
import { button } from "./play.js";

const NEXT_LETTER = { ".": "X", X: "O", O: "." };
const NEXT = "-123456789";
const NEXT_NAMES = { "": "Next: first that fits", "-": "Next: any board" };

/** `done(text)` rejects with what is wrong. `leave` is called without a position. */
export function positionEditor(board, done, leave) {
  const option = (value) => html("option", { value }, NEXT_NAMES[value] ?? `Next: board ${value}`);
  const next = html("select", { "aria-label": "The board to play in" }, ["", ...NEXT].map(option));
  const problem = html("p.bad", { role: "alert" });
  let cells = [];

  function draw() {
    const scene = { cells: cells.join(""), boards: ".".repeat(9), legal: ALL_MOVES, last: null };
    board.draw(scene, true);
    problem.textContent = "";
  }

  function clear() {
    cells.fill(".");
    draw();
  }

  async function finish() {
    const causes = new Set();
    for (const choice of next.value || NEXT) {
      try {
        return await done(cells.join("") + choice);
      } catch (error) {
        causes.add(error.message);
      }
    }
    problem.textContent = causes.size > 1 ? "no game leads to these marks" : [...causes][0];
  }
  const element = html(
    ".editor",
    { hidden: true },
    html("small.quiet", {}, "Each click on a cell changes it: X, then O, then empty."),
    html(
      ".row.wrap",
      {},
      next,
      button("Clear", clear),
      button("Cancel", leave, ".push"),
      button("Done", finish, ".primary"),
    ),
    problem,
  );

  return {
    element,
    open({ text }) {
      [cells, next.value, element.hidden] = [[...text.slice(0, 81)], "", false];
      draw();
    },
    change(move) {
      cells[placeOf(move)] = NEXT_LETTER[cells[placeOf(move)]];
      draw();
    },
  };
}
