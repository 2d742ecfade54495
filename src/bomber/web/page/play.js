// What the controls of a person share, in any game.
import { html } from "./dom.js";

export const button = (label, onclick, classes = "") =>
  html(`button${classes}`, { onclick }, label);
export const saveLink = (game) =>
  html("a.button", { href: "api/replay", download: `${game}.jsonl` }, "Save replay");
