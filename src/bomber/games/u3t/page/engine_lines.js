// The engine's best lines in the position on show, as its search deepens.
import { openSocket } from "./api.js";
import { html } from "./dom.js";
import { scoreText } from "./scores.js";
import { recall, remember } from "./storage.js";
import { update } from "./update.js";
import { count, plural } from "./words.js";

const MOST_LINES = 5;
const SETTLING_MS = 80; // a position that is only passed through is not searched
const DONE = 1000; // the code of a socket whose search has ended by itself

const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** `play` takes the moves of a line. `onLines` hears of each finding, and of none. */
export function engineLines(play, onLines, signal) {
  const [list, progress] = [html(".lines"), html("small.quiet.progress")];
  const isOn = html("input", { type: "checkbox", checked: true, onchange: restart });
  const option = (_, at) => html("option", { value: at + 1 }, plural(at + 1, "line"));
  const options = Array.from({ length: MOST_LINES }, option);
  const wanted = html("select.push", { "aria-label": "Lines", onchange: restart }, options);
  wanted.value = recall("localStorage", "lines") ?? 3;
  let [position, socket, timer, lines] = [null, null, null, []];
  let onFinding = null; // of a `bestMove` that waits

  const isSearching = () => isOn.checked && position && socket?.readyState !== WebSocket.CLOSED;

  function draw(found, words) {
    const row = (line) => {
      const step = (move, at) =>
        html(
          "button",
          { tabindex: at ? -1 : 0, onclick: () => play(line.line.slice(0, at + 1)) },
          move,
        );
      return html(
        ".row.engine-line",
        {},
        html("b", {}, scoreText(line)),
        html(".steps", {}, line.line.map(step)),
      );
    };
    [lines, progress.textContent] = [found, words];
    list.style.setProperty("--lines", isOn.checked ? wanted.value : 0);
    update(list, lines.map(row));
    onLines(lines);
    if (lines.length || !isSearching()) onFinding?.();
  }

  function search() {
    let reached = "";
    socket = openSocket("analyst/search");
    socket.onopen = () => socket.send(JSON.stringify({ ...position, lines: Number(wanted.value) }));
    socket.onmessage = ({ data }) => {
      const { depth, nodes, lines: found } = JSON.parse(data);
      reached = `depth ${count(depth)}, ${compact.format(nodes)} nodes`;
      draw(found, `${reached}…`);
    };
    socket.onclose = ({ code, reason }) => {
      draw(lines, code === DONE ? `${reached}, done` : `stopped: ${reason || "no connection"}`);
      if (code !== DONE) timer = setTimeout(search, 1000);
    };
  }

  function stop() {
    clearTimeout(timer);
    if (!socket) return;
    const old = socket;
    old.onmessage = old.onclose = socket = null;
    if (old.readyState === WebSocket.CONNECTING) old.onopen = () => old.close();
    else old.close();
  }

  function restart() {
    stop();
    remember("localStorage", "lines", wanted.value);
    draw([], isOn.checked ? (position ? "searching…" : "") : "off");
    if (isOn.checked && position) timer = setTimeout(search, SETTLING_MS);
  }

  signal.addEventListener("abort", stop);
  const top = html(
    ".row",
    {},
    html("label.row", {}, isOn, html("b", {}, "Engine")),
    progress,
    wanted,
  );
  return {
    element: html("section.card.status", {}, top, list),
    toggle: () => isOn.click(),
    /** Waits for the search's first finding. There is no move if the engine is off or cut off. */
    async bestMove() {
      if (!lines.length && isSearching()) await new Promise((resolve) => (onFinding = resolve));
      return lines[0]?.line[0];
    },
    /** Null is no position to search. */
    show(line) {
      const isSame = line && JSON.stringify(line) === JSON.stringify(position);
      position = line;
      if (isSame) onLines(lines);
      else restart();
    },
  };
}
