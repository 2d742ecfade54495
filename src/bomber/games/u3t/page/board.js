// The Ultimate Tic-Tac-Toe board. What is legal and what is won comes with each scene.
import { html, put, svg } from "./dom.js";
import { bindKeys } from "./keys.js";
import { singleClicks } from "./play.js";

const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const third = (index) => Math.floor(index / 3);

export function u3tMark(letter, classes = "") {
  const d = letter === "X" ? "M5 5l14 14M19 5L5 19" : "M12 4a8 8 0 100 16 8 8 0 000-16z";
  const attributes = { viewBox: "0 0 24 24", role: "img", "aria-label": letter };
  return svg(`svg.mark.${letter}${classes}`, attributes, svg("path", { d }));
}

/** Where a move's cell is in a position's text. */
export function placeOf(move) {
  const [board, cell] = [move[0] - 1, move[1] - 1];
  return (third(board) * 3 + third(cell)) * 9 + (board % 3) * 3 + (cell % 3);
}

export const ALL_MOVES = NINE.flatMap((board) => NINE.map((cell) => `${board + 1}${cell + 1}`));

export function u3tBoard(signal) {
  const cells = new Map();
  const owners = NINE.map(() => html(".owner"));
  const boards = NINE.map((board) => {
    const buttons = NINE.map((cell) => {
      const move = `${board + 1}${cell + 1}`;
      const onclick = () => stage.onMove?.(move);
      const button = html("button.cell", { "data-move": move, tabindex: -1, onclick });
      cells.set(move, button);
      return button;
    });
    return html(".board", {}, buttons, owners[board]);
  });

  // The board is one stop for Tab, and is played by its digits.
  const help = "The board. Type two digits for a move: the board's, then the cell's.";
  const grid = html(".u3t", { tabindex: 0, role: "group", "aria-label": help }, boards);
  // A browser also counts quick taps on two cells as a double click.
  singleClicks(grid, (first, second) => first !== second || stage.takesRepeats?.());
  let typedBoard = null;

  function setTyped(digit) {
    typedBoard = digit;
    for (const board of NINE) boards[board].classList.toggle("typed", board + 1 === +digit);
  }

  /** Two digits are a move: the board's, then the cell's. */
  function type(digit) {
    const move = typedBoard && typedBoard + digit;
    setTyped(move || !stage.onMove ? null : digit);
    if (move) stage.onMove(move);
  }
  const digits = NINE.map((index) => [index + 1, ({ key }) => type(key)]);
  bindKeys(Object.fromEntries(digits), signal);
  // Anything else drops the first digit. Some keyboards need Shift for a digit.
  const onKey = ({ key }) => /^([1-9]|Shift)$/.test(key) || setTyped(null);
  addEventListener("keydown", onKey, { signal });
  for (const kind of ["pointerdown", "blur"])
    addEventListener(kind, () => setTyped(null), { signal });

  function show({ scene, turn }, about, { seat }) {
    const mayMove = seat?.seat === scene.to_move + 1 && turn === about.turns && about.live;
    draw(scene, mayMove ? scene.legal : []);
  }

  function draw(scene, clickable) {
    const focused = grid.contains(document.activeElement) && document.activeElement;
    for (const [move, button] of cells) {
      const [letter, legal] = [scene.cells[placeOf(move)], scene.legal.includes(move)];
      const label = letter === "." ? move : `${move}, ${letter}`;
      if (button.getAttribute("aria-label") !== label)
        put(button, letter !== "." && u3tMark(letter));
      button.setAttribute("aria-label", label);
      button.className = "cell";
      button.classList.toggle("legal", legal);
      button.classList.toggle("last", move === scene.last);
      button.disabled = !clickable.includes(move);
      button.setAttribute("aria-disabled", !legal);
    }
    if (focused?.disabled) grid.focus({ preventScroll: true });
    for (const board of NINE) {
      const letter = "XO".includes(scene.boards[board]) && scene.boards[board];
      const open = scene.legal.some((move) => move.startsWith(board + 1));
      boards[board].classList.toggle("open", open);
      put(owners[board], letter && u3tMark(letter)).className = `owner ${letter || ""}`;
      owners[board].hidden = scene.boards[board] === ".";
    }
  }

  /** Marks the engine's moves, the best first. */
  function suggest(...moves) {
    for (const [move, button] of cells) {
      button.classList.toggle("best", move === moves[0]);
      button.classList.toggle("candidate", moves.indexOf(move) > 0);
    }
  }

  const stage = { element: html(".u3t-stage", {}, grid), show, draw, suggest, onMove: null };
  return stage;
}
