// The Ultimate Tic-Tac-Toe board. What is legal and what is won comes with each scene.
import { html, put, svg } from "./dom.js";

const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const third = (index) => Math.floor(index / 3);

export function u3tMark(letter, classes = "") {
  const d = letter === "X" ? "M5 5l14 14M19 5L5 19" : "M12 4a8 8 0 100 16 8 8 0 000-16z";
  const attributes = { viewBox: "0 0 24 24", role: "img", "aria-label": letter };
  return svg(`svg.mark.${letter}${classes}`, attributes, svg("path", { d }));
}

export function u3tBoard() {
  const cells = new Map();
  const owners = NINE.map(() => html(".owner"));
  const boards = NINE.map((board) => {
    const buttons = NINE.map((cell) => {
      const move = `${board + 1}${cell + 1}`;
      const at = (third(board) * 3 + third(cell)) * 9 + (board % 3) * 3 + (cell % 3);
      const onclick = () => stage.onMove?.(move);
      const button = html("button.cell", { title: move, "data-move": move, onclick });
      cells.set(move, { button, at });
      return button;
    });
    return html(".board", {}, buttons, owners[board]);
  });

  function show({ scene, turn }, about, { seat }) {
    const mayMove = seat?.seat === scene.to_move + 1 && turn === about.turns && about.live;
    for (const [move, { button, at }] of cells) {
      const [letter, legal] = [scene.cells[at], scene.legal.includes(move)];
      put(button, letter !== "." && u3tMark(letter));
      button.className = "cell";
      button.classList.toggle("legal", legal);
      button.classList.toggle("last", move === scene.last);
      button.disabled = !(legal && mayMove);
    }
    for (const board of NINE) {
      const letter = "XO".includes(scene.boards[board]) && scene.boards[board];
      const open = scene.legal.some((move) => move.startsWith(board + 1));
      boards[board].classList.toggle("open", open);
      put(owners[board], letter && u3tMark(letter)).className = `owner ${letter || ""}`;
      owners[board].hidden = scene.boards[board] === ".";
    }
  }

  const stage = {
    element: html(".u3t-stage", {}, html(".u3t", {}, boards)),
    show,
    suggest: (move) => cells.get(move)?.button.classList.add("best"),
    onMove: null,
  };
  return stage;
}
