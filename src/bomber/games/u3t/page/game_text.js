// The game as text, to copy out or to replace with another.
import { card, copyText, html, notify, onChange } from "./dom.js";
import { button } from "./play.js";

const RULES = { standard: "Standard", codingame: "CodinGame" };

/** `load(text, rules)` rejects with what is wrong. `setUp` starts the editor. */
export function gameText(load, setUp) {
  const plain = { spellcheck: "false", autocapitalize: "off" };
  const placeholder = "Paste moves, such as 55 51 15, or a position";
  const field = html("textarea", { ...plain, rows: 3, placeholder, "aria-label": "Game" });
  const position = html("input", { ...plain, readonly: true, "aria-label": "Position" });
  const options = Object.entries(RULES).map(([value, name]) => html("option", { value }, name));
  const rules = html("select.push", { "aria-label": "Scoring" }, options);
  const problem = html("p.bad", { role: "alert" });
  let tree;

  const tryLoading = (text) =>
    load(text, rules.value).then(
      () => {
        showText(tree.text());
        field.blur(); // so that the next digits are a move
      },
      (error) => {
        [problem.textContent, rules.value] = [error.message, tree.rules];
      },
    );
  rules.onchange = () => tryLoading(tree.text().replace(/\[Rules.*\n/, ""));
  field.onkeydown = (event) => {
    if (event.key === "Escape") field.blur();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    tryLoading(field.value);
  };

  async function copy(source, text, what) {
    source.value = text;
    const copied = await copyText(text);
    if (!copied) source.select();
    notify(copied ? `The ${what} is copied.` : `The ${what} is selected, ready to copy.`);
  }

  function showText(text, why = "") {
    [field.value, problem.textContent] = [text, why];
  }
  const drawText = onChange(showText);

  const element = card(
    "Game",
    field,
    problem,
    html(
      ".row.wrap",
      {},
      button("Load", () => tryLoading(field.value)),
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
    drawText(tree.text());
    [position.value, rules.value] = [scene.text, tree.rules];
  }

  return { element, show, refuse: showText };
}
