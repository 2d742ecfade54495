// Redraws part of the page in place, so that its reader keeps their scroll, focus and selection.
import { flattened } from "./dom.js";

// Of elements that may change places, `data-key` says which is which.
const kindOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;

function copy(fresh, old) {
  if (!(old instanceof Element)) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = value ?? "";
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  old.onclick = fresh.onclick;
  match(old, [...fresh.childNodes]);
}

function match(parent, wanted) {
  const spare = new Map();
  for (const old of [...parent.childNodes].reverse()) {
    const kind = kindOf(old);
    if (spare.has(kind)) spare.get(kind).push(old);
    else spare.set(kind, [old]);
  }
  const kept = wanted.map((fresh) => {
    const old = spare.get(kindOf(fresh))?.pop();
    if (old) copy(fresh, old);
    return old ?? fresh;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  let next = parent.firstChild;
  for (const child of kept) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** As `put`, for children that were made for this call and listen only to clicks. */
export function update(node, ...children) {
  const focused = document.activeElement;
  const asNode = (child) => (child instanceof Node ? child : new Text(child));
  match(node, flattened(children).map(asNode));
  if (focused?.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
  return node;
}
