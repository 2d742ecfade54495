// Elements are only ever built from nodes and strings, so users' text cannot become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return put(node, ...children);
}

/** Arrays are flattened, and false and null are left out. */
export const flattened = (children) =>
  children.flat(Infinity).filter((child) => child || child === 0);

export function put(node, ...children) {
  node.replaceChildren(...flattened(children));
  return node;
}

function builder(create) {
  return (selector, attributes = {}, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const node = create(tag || "div");
    node.classList.add(...classes.filter(Boolean));
    return fill(node, attributes, children);
  };
}

/** `html("p.quiet", {title: "why"}, "text")`; `onclick` is a listener and `--x` a CSS variable. */
export const html = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export const card = (title, ...children) =>
  html("section.card", { "data-key": [title].flat()[0] }, html("h2", {}, title), ...children);

/** Wraps `render` so that it runs only when its arguments have changed. */
export function onChange(render) {
  let last;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key !== last) render(...values);
    last = key;
  };
}

let noticeTimer;

export function notify(message) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => {
    notice.hidden = true;
  }, 4000);
}

/** Resolves to whether the browser allowed it. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
