// The live tables of a server, each with a small board that links to its game.
import { follow } from "./api.js";
import { html, onChange, put } from "./dom.js";
import * as plugin from "./plugin.js";
import { keepPlace } from "./reading_place.js";
import { markText, player } from "./seats.js";
import { liveTag } from "./status.js";
import { update } from "./update.js";
import { count, verdict } from "./words.js";

function tableCard({ number, players }, signal) {
  const gone = new AbortController();
  const board = plugin.makeStage(AbortSignal.any([signal, gone.signal]), false);
  const [turn, state] = [html("span.quiet.counter"), html("span.push.name")];
  const open = html("span.button", {}, "Open");
  const news = html("small.quiet.name");
  const element = html(
    "a.card.table",
    { href: `#game=${number}` },
    html(".row", {}, html("b.counter", {}, `Table ${number}`), turn, state, open),
    board.element,
    html(
      ".row.wrap",
      {},
      players.map((name, index) => player(name, index + 1)),
    ),
    news,
  );
  let before;

  function show({ turns, ending, live, latest_mark, scene }, rules) {
    turn.textContent = `turn ${count(turns)}`;
    update(state, live ? liveTag() : ending ? verdict(ending) : "stopped");
    news.textContent = latest_mark ? markText(latest_mark, players) : "";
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
    const focused = document.activeElement;
    put(page, numbers.length ? numbers.map((number) => cards.get(number).element) : waiting);
    if (focused?.isConnected) focused.focus({ preventScroll: true });
  });
  let latest;
  const hear = (news) => {
    const [{ tables, rules }, isFirst] = [news, !latest];
    latest = news;
    for (const table of tables) {
      if (!cards.has(table.number)) cards.set(table.number, tableCard(table, signal));
    }
    arrange(tables.map((table) => table.number));
    for (const table of tables) cards.get(table.number).show(table, rules);
    if (isFirst) keepPlace(page, signal);
  };
  addEventListener("troublechange", () => latest && hear(latest), { signal });
  follow("overview", hear, signal);
}
