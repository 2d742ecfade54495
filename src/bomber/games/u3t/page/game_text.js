// The game as text, to copy out or to replace with another.
import { card, copyText, html, notify } from "./dom.js";
import { button } from "./play.js";
import { recall, remember } from "./storage.js";

const RULES = { standard: "Standard", codingame: "CodinGame" };

/**
 * `load(textNow, rules)` calls `textNow` once the earlier moves are played, and rejects with what
 * is wrong. `setUp` starts the editor.
 */
export function gameText(load, setUp) {
  const plain = { spellcheck: "false", autocapitalize: "off" };
  const placeholder = "Paste moves, such as 55 51 15, or a position";
  const field = html("textarea", { ...plain, rows: 3, placeholder, "aria-label": "Game" });
  const position = html("input", { ...plain, readonly: true, "aria-label": "Position" });
  const options = Object.entries(RULES).map(([value, name]) => html("option", { value }, name));
  const rules = html("select.push", { "aria-label": "Scoring" }, options);
  const problem = html("p.bad", { role: "alert" });
  const reminder = html("p.quiet");
  let tree;
  // What the person has typed and not loaded. Nothing but loading it takes it from the field.
  let draft = recall("sessionStorage", "draft") ?? "";

  function setDraft(text, why = "") {
    draft = text.trim() && text !== tree?.text() ? text : "";
    remember("sessionStorage", "draft", draft);
    problem.textContent = why;
    reminder.textContent = draft && !why ? "Enter puts it on the board." : "";
  }

  function drawText() {
    const text = draft || tree.text();
    if (field.value !== text) field.value = text;
    if (!draft) rules.value = tree.rules;
  }

  function tryLoading(textNow) {
    const typed = draft;
    load(textNow, rules.value).then(
      () => {
        if (draft !== typed) return; // the person has typed on meanwhile
        setDraft("");
        drawText();
        field.blur(); // so that the next digits are a move
      },
      (error) => {
        setDraft(draft, error.message);
        drawText();
      },
    );
  }

  function loadField() {
    const text = field.value;
    tryLoading(() => text);
  }

  setDraft(draft);
  rules.onchange = () => {
    const typed = draft;
    tryLoading(() => (typed || tree.text()).replace(/\[\s*rules\s[^\]]*\]/i, ""));
  };
  field.oninput = () => setDraft(field.value);
  field.onkeydown = (event) => {
    if (event.key === "Escape") field.blur();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    loadField();
  };

  async function copy(source, text, what) {
    if (await copyText(text)) notify(`The ${what} on the board is copied.`);
    else if (source === field && draft) notify("Load or clear the text first.");
    else {
      source.value = text;
      source.select();
      notify(`The ${what} is selected, ready to copy.`);
    }
  }

  function refuse(text, why) {
    setDraft(text, why);
    drawText();
  }

  const element = card(
    "Game",
    field,
    problem,
    reminder,
    html(
      ".row.wrap",
      {},
      button("Load", loadField),
      button("Copy game", () => copy(field, tree.text(), "game")),
      rules,
    ),
    position,
    html(
      ".row.wrap",
      {},
      button("Set up a position", setUp),
      button("Copy position", () => copy(position, position.value, "position")),
    ),
  );
  element.classList.add("game-text");

  function show(shownTree, scene) {
    tree = shownTree;
    position.value = scene.text;
    // The field may have been emptied for a paste.
    if (draft || document.activeElement !== field) drawText();
  }

  return { element, show, refuse };
}
