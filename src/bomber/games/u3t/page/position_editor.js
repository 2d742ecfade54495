// Setting up a position by hand. The analyst says whether a game can lead to it.
import { ALL_MOVES, placeOf } from "./board.js";
import { html } from "./dom.js";
import { button } from "./play.js";

const NEXT_LETTER = { ".": "X", X: "O", O: "." };

/** `done(text)` rejects with what is wrong. `leave` is called without a position. */
export function positionEditor(board, done, leave) {
  const option = (value) =>
    html("option", { value }, value === "-" ? "Next: any board" : `Next: board ${value}`);
  const next = html(
    "select",
    { "aria-label": "The board to play in" },
    [..."-123456789"].map(option),
  );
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

  const finish = () =>
    done(cells.join("") + next.value).catch((error) => {
      problem.textContent = error.message;
    });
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
      [cells, next.value, element.hidden] = [[...text.slice(0, 81)], text[81], false];
      draw();
    },
    change(move) {
      cells[placeOf(move)] = NEXT_LETTER[cells[placeOf(move)]];
      draw();
    },
  };
}
