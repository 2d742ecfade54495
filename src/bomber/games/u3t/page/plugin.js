// u3t on the page. The viewer's own plugin.js says what each export is for.
import { u3tMark } from "./board.js";

export { showAnalysis } from "./analysis.js";
export { u3tBoard as makeStage } from "./board.js";
export { commentary as sideCards } from "./commentary.js";
export { playControls } from "./controls.js";

export const REASONS = {
  line: "with a line of boards",
  most_boards: "with more boards",
  no_line: "with no line of boards",
  illegal_move: "by an illegal move",
};

export const badge = (seat) => u3tMark("XO"[seat - 1], ".badge");

export const seatState = ({ legal, to_move }, seat) => ({
  tag: legal.length > 0 && to_move === seat - 1 && "to move",
});
