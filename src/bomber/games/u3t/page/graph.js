// The engine's score along a game, with a dot on each mistake.
import { svg } from "./dom.js";
import { judgementOf } from "./scores.js";
import { update } from "./update.js";

export function scoreGraph(goTo) {
  const element = svg("svg.graph", {
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The score after each move",
  });

  /** `nodes` are a line of the game. */
  function show(nodes, current) {
    const last = Math.max(1, nodes.length - 1);
    const known = [...nodes.entries()].filter(([, node]) => node.evaluation);
    const area = (letter, clamp) => {
      const points = known.map(([at, { evaluation }]) => `${at},${-clamp(evaluation.score, 0)}`);
      const ends = [known[0], known.at(-1)].map(([at]) => `${at},0`);
      return svg(`polygon.${letter}`, { points: [ends[0], ...points, ends[1]].join(" ") });
    };
    const dot = ([x, node]) => {
      const d = `M${x} ${-node.evaluation.score}h0.001`;
      return judgementOf(node) && svg(`path.${judgementOf(node)}`, { d });
    };
    const at = nodes.indexOf(current);
    element.setAttribute("viewBox", `0 -1.1 ${last} 2.2`);
    element.onclick = ({ clientX }) => {
      const { left, width } = element.getBoundingClientRect();
      goTo(nodes[Math.round(((clientX - left) / width) * last)] ?? nodes[0]);
    };
    update(
      element,
      svg("line", { x2: last }),
      known.length > 0 && [area("X", Math.max), area("O", Math.min)],
      at >= 0 && svg("line.cursor", { x1: at, x2: at, y1: -2, y2: 2 }),
      known.map(dot),
    );
  }

  return { element, show };
}
