// Setting up a position by hand. The analyst says whether a game can lead to it.
import { ALL_MOVES, placeOf } from "./board.js";
import { html } from "./dom.js";
import { button } from "./play.js";

const NEXT_LETTER = { ".": "X", X: "O", O: "." };
const NEXT = "-123456789";
const NEXT_NAMES = { "": "Next: first that fits", "-": "Next: any board" };

/** `causes` has the boards to play in, by why each was refused. */
function refusal(causes) {
  if (causes.size === 1) return `No game leads here: ${[...causes.keys()][0]}.`;
  const line = ([cause, choices]) =>
    `Next ${choices.map((choice) => (choice === "-" ? "any" : choice)).join(", ")}: ${cause}.`;
  return ["No game leads here, whichever board is next.", ...[...causes].map(line)].join("\n");
}

/** `done(text)` rejects with what is wrong. `queue` runs a step after the page's earlier ones. */
export function positionEditor(board, done, queue) {
  const option = (value) => html("option", { value }, NEXT_NAMES[value] ?? `Next: board ${value}`);
  const next = html("select", { "aria-label": "The board to play in" }, ["", ...NEXT].map(option));
  const problem = html("p.bad", { role: "alert" });
  let [cells, cleared] = [[], null];
  let startedFrom = null; // the position, for as long as the work on it is unfinished

  function draw() {
    const scene = { cells: cells.join(""), boards: ".".repeat(9), legal: ALL_MOVES, last: null };
    board.draw(scene, ALL_MOVES);
    problem.textContent = "";
    clearButton.textContent = cleared ? "Put back" : "Clear";
  }

  function clear() {
    [cells, cleared] = cleared ? [cleared, null] : [cells.map(() => "."), cells];
    draw();
  }

  function cancel() {
    [startedFrom, element.hidden] = [null, true];
  }

  async function finish() {
    const causes = new Map();
    for (const choice of next.value || NEXT) {
      try {
        await done(cells.join("") + choice);
        startedFrom = null;
        return;
      } catch (error) {
        const cause = error.message.replace(": end with '-'", "");
        causes.set(cause, [...(causes.get(cause) ?? []), choice]);
      }
    }
    problem.textContent = refusal(causes);
  }
  const queued = (step) => () => queue(() => element.hidden || step());
  const clearButton = button("Clear", queued(clear));
  const element = html(
    ".editor",
    { hidden: true },
    html("small.quiet", {}, "Each click on a cell changes it: X, then O, then empty."),
    html(
      ".row.wrap",
      {},
      next,
      clearButton,
      button("Cancel", queued(cancel), ".push"),
      button("Done", queued(finish), ".primary"),
    ),
    problem,
  );

  return {
    element,
    open({ text }) {
      if (text !== startedFrom) [cells, cleared, next.value] = [[...text.slice(0, 81)], null, ""];
      [startedFrom, element.hidden] = [text, false];
      draw();
    },
    change(move) {
      cells[placeOf(move)] = NEXT_LETTER[cells[placeOf(move)]];
      cleared = null;
      draw();
    },
  };
}
