// The live tables of a server, each with a small board that links to its game.
import { follow } from "./api.js";
import { html, onChange, put } from "./dom.js";
import * as plugin from "./plugin.js";
import { player } from "./seats.js";
import { count, verdict } from "./words.js";

function tableCard({ number, players }, signal) {
  const gone = new AbortController();
  const board = plugin.makeStage(AbortSignal.any([signal, gone.signal]), false);
  const [turn, state] = [html("span.quiet.counter"), html("span.push.name")];
  const element = html(
    "a.card.table",
    { href: `#game=${number}` },
    html(".row", {}, html("b.counter", {}, `Table ${number}`), turn, state),
    board.element,
    html(
      ".row.wrap",
      {},
      players.map((name, index) => player(name, index + 1)),
    ),
  );
  const drawState = onChange((ending) =>
    put(state, ending ? verdict(ending) : html("span.tag.bad", {}, "● live")),
  );
  let before;

  function show({ turns, ending, scene }, rules) {
    turn.textContent = `turn ${count(turns)}`;
    drawState(ending);
    board.element.hidden = !scene;
    if (!scene || before?.turns === turns) return;
    const context = { before: before?.turns === turns - 1 && before, glideMs: 150 };
    board.show({ scene }, { rules }, context);
    before = { scene, turns };
  }

  return { element, show, remove: () => gone.abort() };
}

export function showTables(page, signal) {
  const cards = new Map();
  page.className = "tables";
  const arrange = onChange((numbers) => {
    for (const [number, card] of cards) {
      if (numbers.includes(number)) continue;
      card.remove();
      cards.delete(number);
    }
    const waiting = html("p.card.empty", {}, "No game yet. A table shows once its seats are full.");
    put(page, numbers.length ? numbers.map((number) => cards.get(number).element) : waiting);
  });
  const hear = ({ tables, rules }) => {
    for (const table of tables) {
      if (!cards.has(table.number)) cards.set(table.number, tableCard(table, signal));
    }
    arrange(tables.map((table) => table.number));
    for (const table of tables) cards.get(table.number).show(table, rules);
  };
  follow("overview", hear, signal);
}
