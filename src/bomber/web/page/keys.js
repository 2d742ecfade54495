// The page's own keys. A control that has the focus keeps those that it needs.
import { html } from "./dom.js";

function belongsToControl({ target, key }) {
  if (target.matches("select")) return !/^\d$/.test(key); // digits may be a move
  if (target.matches("textarea, input:not([type])")) return true;
  if (target.matches("button, summary, [type=checkbox]")) return key === " " || key === "Enter";
  if (target.matches(".scroll")) return /^(Arrow|Home|End| )/.test(key);
  return target.matches("a") && key === "Enter";
}

/** Calls `actions[key]` for plain key presses, until `signal` aborts. Only arrows repeat. */
export function bindKeys(actions, signal) {
  const press = (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (belongsToControl(event)) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action(event);
  };
  addEventListener("keydown", press, { signal });
}

/** A button that was clicked must not take the Space that was meant for the game. */
export function releaseClickedButtons() {
  addEventListener("click", ({ detail, target }) => {
    if (detail) target.closest?.("button, [type=checkbox]")?.blur();
  });
}

export const keyLegend = (keys) =>
  html(
    "p.keys.quiet",
    {},
    Object.entries(keys).map(([key, does]) => html("span", {}, html("kbd", {}, key), ` ${does}`)),
  );
