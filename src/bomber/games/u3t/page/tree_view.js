// A game's moves: the main line in two columns, with each variation below the move it replaces.
import { html } from "./dom.js";
import { numberOf, variationsOf } from "./game_tree.js";
import { judgementOf, SIGNS } from "./scores.js";
import { update } from "./update.js";
import { signed } from "./words.js";

/** A replay has no positions from within its opening. */
export function treeView(goTo, canVisitOpening) {
  const element = html(".moves");
  let [current, height] = [null, 0];

  function entry(node, number = null) {
    const judgement = judgementOf(node);
    const words = [
      number && html("i.quiet", {}, number),
      html(`span.${judgement || ""}`, {}, node.move, SIGNS[judgement]),
    ];
    const score = node.isOpening ? "opening" : node.evaluation && signed(node.evaluation.score, 2);
    const aside = number === null && score && html("small", {}, score);
    if (node.isOpening && !canVisitOpening) return html("span.opening", {}, words, aside);
    const onclick = () => goTo(node);
    // The list is one stop for Tab, and the arrows step through it.
    const tabindex = node === current ? 0 : -1;
    const attributes = { "data-key": node.id, onclick, tabindex, "aria-current": node === current };
    return html("button", attributes, words, aside);
  }

  const variationsBeside = (node) =>
    variationsOf(node).map((other) => html(".variation", {}, variation(other, true)));

  function variation(node, isFirst) {
    if (!node) return [];
    const others = variationsBeside(node);
    const number = isFirst || node.ply % 2 ? `${numberOf(node.ply)}\u00a0` : "";
    return [entry(node, number), others, variation(node.children[0], others.length > 0)];
  }

  function mainMove(node) {
    const isX = node.ply % 2 === 1;
    const startsRow = isX || !node.parent.parent || variationsOf(node.parent).length > 0;
    return [
      startsRow && html("span.number.quiet", {}, `${Math.ceil(node.ply / 2)}.`),
      startsRow && !isX && html("span.gap.quiet", {}, "…"),
      entry(node),
      variationsBeside(node),
    ];
  }

  /** The list scrolls only when the current move changes or the list shrinks, and hides it. */
  function show(tree, node) {
    const [before, hadFocus] = [current, element.contains(document.activeElement)];
    current = node;
    update(element, tree.onFrom(tree.root.children[0]).map(mainMove));
    if (before?.id === node.id && height === element.clientHeight) return;
    height = element.clientHeight;
    const button = element.querySelector("[aria-current]");
    if (hadFocus) button?.focus({ preventScroll: true });
    const top = button?.offsetTop ?? 0;
    const lowest = top + (button?.offsetHeight ?? 0) * 1.5 - element.clientHeight;
    element.scrollTop = Math.max(lowest, Math.min(element.scrollTop, top - 16));
  }

  return { element, show };
}
