// A game with its variations. A node's first child is the main line.

export const numberOf = (ply) => `${Math.ceil(ply / 2)}.${ply % 2 ? "" : ".."}`;
export const sideOf = (ply) => "OX"[ply % 2];

export class GameTree {
  #made = 0;

  /** Each branch is the place of the move before it, from 1, a move, and any remarks. */
  constructor({ rules, start, branches, opening = 0, tags = [], remarks = [] }) {
    [this.rules, this.start, this.tags] = [rules, start, tags];
    const ply = start?.slice(0, 81).replaceAll(".", "").length ?? 0;
    this.root = { id: 0, parent: null, move: null, ply, children: [], remarks };
    const nodes = [this.root];
    for (const [parent, ...rest] of branches) nodes.push(this.add(nodes[parent], ...rest));
    for (const node of this.onFrom(this.root).slice(1, opening + 1)) node.isOpening = true;
  }

  /** The child with that move, which is made if it is new. */
  add(parent, move, remarks = []) {
    const known = parent.children.find((child) => child.move === move);
    if (known) return known;
    const node = { id: ++this.#made, parent, move, ply: parent.ply + 1, children: [], remarks };
    parent.children.push(node);
    return node;
  }

  remove(node) {
    node.parent.children = node.parent.children.filter((child) => child !== node);
  }

  /** Makes the way to `node` the main line. */
  promote(node) {
    for (const step of this.path(node)) {
      this.remove(step);
      step.parent.children.unshift(step);
    }
  }

  path(node) {
    return node.parent ? [...this.path(node.parent), node] : [];
  }

  /** `node` and its main line. */
  onFrom(node) {
    return node ? [node, ...this.onFrom(node.children[0])] : [];
  }

  /** How the analyst is told of a position. */
  lineTo(node) {
    return { rules: this.rules, start: this.start, moves: this.path(node).map(({ move }) => move) };
  }

  text() {
    const opening = this.onFrom(this.root).filter((node) => node.isOpening).length;
    const own = {
      Rules: this.rules !== "standard" && this.rules,
      Position: this.start,
      Opening: opening,
    };
    const tags = [...this.tags, ...Object.entries(own).filter(([, value]) => value)];
    const parts = [...remarksOf(this.root), textFrom(this.root.children[0], true)];
    return tags.map(([name, value]) => `[${name} "${value}"]\n`).join("") + joined(parts);
  }
}

/** The variations beside `node`. They are listed at the main line's move. */
export const variationsOf = (node) =>
  node === node.parent.children[0] ? node.parent.children.slice(1) : [];

const remarksOf = ({ remarks }) => remarks.map((each) => (each[0] === "#" ? `${each}\n` : each));
const joined = (parts) =>
  parts.reduce((text, part) => {
    const needsSpace = text && part && !text.endsWith("\n") && !/^[?!]/.test(part);
    return `${text}${needsSpace ? " " : ""}${part || ""}`;
  }, "");

function textFrom(node, isFirst) {
  if (!node) return "";
  const variations = variationsOf(node).map((other) => `(${textFrom(other, true)})`);
  const number = (isFirst || node.ply % 2) && numberOf(node.ply);
  const rest = textFrom(node.children[0], variations.length > 0);
  return joined([number, node.move, ...remarksOf(node), ...variations, rest]);
}
