// The engine's review of the main line: a graph, and each side's mistakes.
import { post } from "./api.js";
import { u3tMark } from "./board.js";
import { card, html } from "./dom.js";
import { numberOf, sideOf } from "./game_tree.js";
import { scoreGraph } from "./graph.js";
import { judgementOf, verdictText } from "./scores.js";
import { update } from "./update.js";
import { plural } from "./words.js";

const PLURALS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };

/** `settled` resolves after the page's waiting steps. `redraw` is called as each move is judged. */
export function gameReview(goTo, settled, redraw, signal) {
  const [graph, sides, list] = [scoreGraph(goTo), html(".tallies"), html(".review")];
  const start = html("button.primary", { onclick: run }, "Review the game");
  let [tree, isRunning] = [null, false];

  const judged = new Map(); // by line, since Undo makes the tree anew
  const keyOf = (node) => JSON.stringify(tree.lineTo(node));
  const unjudged = () => tree.onFrom(tree.root).find((node) => !node.evaluation);

  async function run() {
    await settled();
    if (isRunning || !tree.root.children.length) return;
    isRunning = true;
    try {
      for (let node = unjudged(); node && !signal.aborted; node = unjudged()) {
        const key = keyOf(node);
        node.evaluation = await post("analyst", { type: "judge", ...tree.lineTo(node) });
        judged.set(key, node.evaluation);
        redraw();
      }
    } finally {
      isRunning = false;
    }
  }

  function side(letter, nodes) {
    const own = nodes.filter((node) => node.parent && sideOf(node.ply) === letter);
    const tally = ([kind, many]) =>
      plural(own.filter((node) => judgementOf(node) === kind).length, kind, many);
    const tallies = Object.entries(PLURALS).map(tally).join(", ");
    return html(".row", {}, u3tMark(letter, ".badge"), tallies);
  }

  const entry = (node) =>
    html(
      `button.${judgementOf(node)}`,
      { "data-key": node.id, onclick: () => goTo(node) },
      u3tMark(sideOf(node.ply), ".badge"),
      `${numberOf(node.ply)} ${verdictText(node)}`,
    );

  function show(shownTree, current) {
    tree = shownTree;
    const nodes = tree.onFrom(tree.root);
    for (const node of nodes) node.evaluation ??= judged.get(keyOf(node));
    const left = nodes.filter((node) => !node.evaluation).length;
    start.hidden = !left;
    start.setAttribute("aria-disabled", nodes.length < 2);
    start.textContent =
      left === nodes.length ? "Review the game" : `Review ${plural(left, "more move")}`;
    graph.element.toggleAttribute("hidden", left === nodes.length);
    graph.show(nodes, current);
    update(sides, left < nodes.length && [side("X", nodes), side("O", nodes)]);
    update(list, nodes.filter(judgementOf).map(entry));
  }

  return { element: card("Review", start, graph.element, sides, list), show, run };
}
