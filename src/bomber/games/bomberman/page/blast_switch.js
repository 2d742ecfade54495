// Whether the board shows where each bomb's blast will reach.
import { html } from "./dom.js";
import { bindKeys } from "./keys.js";
import { recall, remember } from "./storage.js";

export function blastSwitch(board, signal) {
  const box = html("input", { type: "checkbox", "aria-keyshortcuts": "b" });
  box.checked = recall("localStorage", "blasts") ?? true;
  box.onchange = () => {
    remember("localStorage", "blasts", box.checked);
    board.showBlasts(box.checked);
  };
  board.showBlasts(box.checked);
  bindKeys({ b: () => box.click() }, signal);
  const key = html("span.keys.push.quiet", {}, html("kbd", {}, "b"));
  return html("label.card.row.switch", {}, box, "Show where blasts will reach", key);
}
