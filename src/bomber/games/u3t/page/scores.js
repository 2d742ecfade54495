// The engine's opinions as people read them.
import { signed } from "./words.js";

export const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export function scoreText({ score, proved, line }) {
  if (!proved && line.length) return signed(score, 2);
  const sides = line.length ? ["X wins", "O wins"] : ["X won", "O won"];
  return score ? sides[score > 0 ? 0 : 1] : "Draw";
}

export const judgementOf = ({ evaluation, isOpening }) =>
  !isOpening && evaluation?.verdict?.judgement;

/** What was wrong with a node's move, if anything. */
export function verdictText(node) {
  if (!judgementOf(node)) return "";
  const { judgement, best, best_score } = node.evaluation.verdict;
  return `${node.move}${SIGNS[judgement]} ${judgement}: ${best} was best (${signed(best_score, 2)})`;
}
