// u3t on the page. The viewer's own plugin.js says what each export is for.
import { u3tMark } from "./board.js";

export { showAnalysis } from "./analysis.js";
export { u3tBoard as makeStage } from "./board.js";
export { commentary as sideCards } from "./commentary.js";
export { playControls } from "./controls.js";

export const badge = (seat) => u3tMark("XO"[seat - 1], ".badge");

export const seatState = ({ legal, to_move }, seat) => ({
  tag: legal.length > 0 && to_move === seat - 1 && "to move",
});
