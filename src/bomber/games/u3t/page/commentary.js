// u3t's move list, and our engine's view of each position once the game is over.

import { analysisAddress } from "./analysis.js";
import { exported, get, has } from "./api.js";
import { card, copyText, html, notify } from "./dom.js";
import { GameTree } from "./game_tree.js";
import { scoreGraph } from "./graph.js";
import { scoreText, verdictText } from "./scores.js";
import { treeView } from "./tree_view.js";

function treeOf({ scoring, opening }, moves) {
  const branches = [...opening, ...moves].map((move, at) => [
    at,
    move?.trim().slice(0, 4) || "none",
  ]);
  return new GameTree({ rules: scoring, start: null, branches, opening: opening.length });
}

export function commentary(frames, board, seek, signal) {
  const goTo = (node) => seek(node.ply - frames.about.rules.opening.length);
  const [moves, graph] = [treeView(goTo, false), scoreGraph(goTo)];
  const [score, line, verdict] = [html("span.score"), html("span.line.quiet"), html("p.verdict")];
  const analyse = html("a.button.push", { hidden: exported }, "Analyse");
  const copy = html("button.push", { hidden: !exported, onclick: copyMoves }, "Copy moves");
  const top = html(".row", {}, score, analyse, copy);
  const evaluation = card("Evaluation for X", top, line, verdict, graph.element);
  const list = card("Moves", moves.element);
  list.classList.add("moves-card");
  let [evaluations, evaluated, shown] = [[], null, null];

  /** The game without a last move that was illegal. */
  function legalTree() {
    const { rules, moves, turns } = frames.about;
    const marks = frames.peek(turns).scene.cells.replaceAll(".", "").length;
    return treeOf(rules, moves.slice(0, marks - rules.opening.length));
  }

  async function copyMoves() {
    const text = legalTree().text();
    notify((await copyText(text)) ? "The moves are copied, for `bomber analyse`." : text);
  }

  async function evaluateAll({ revision, turns }) {
    [evaluations, evaluated] = [[], revision];
    for (let turn = 0; turn <= turns; turn++) {
      const found = await get(`${frames.path}/analysis/${turn}`).catch((error) => {
        evaluated = null; // so that the next turn on show tries again
        throw error;
      });
      if (signal.aborted || frames.about.revision !== revision) return;
      evaluations.push(found);
      draw();
    }
  }

  function draw() {
    const { rules, moves: played } = frames.about;
    const tree = treeOf(rules, played);
    const nodes = tree.onFrom(tree.root).slice(rules.opening.length);
    for (const [turn, node] of nodes.entries()) node.evaluation = evaluations[turn];
    const node = nodes[shown.turn] ?? nodes.at(-1);
    moves.show(tree, node);
    if (evaluation.hidden) return;
    graph.show(nodes, node);
    score.textContent = node.evaluation ? scoreText(node.evaluation) : "…";
    line.textContent = node.evaluation?.line.join(" ") ?? "";
    verdict.textContent = verdictText(node);
    board.suggest(node.evaluation?.line[0]);
    analyse.href = analysisAddress(legalTree().text(), tree.lineTo(node).moves);
  }

  function show(frame, about) {
    shown = frame;
    evaluation.hidden = about.live || !has(`${frames.path}/analysis/0`);
    if (evaluation.hidden) evaluations = [];
    else if (evaluated !== about.revision)
      evaluateAll(about).catch((error) => notify(error.message));
    draw();
  }

  return { elements: [evaluation, list], show };
}
