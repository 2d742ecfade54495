// The stage of a game with no board: what each seat is shown, with its changes marked.
import { html, put } from "./dom.js";
import { player } from "./seats.js";

const LONGEST_MARKED = 8192; // characters; a longer frame is shown plain

function marked(text, before) {
  if (!before || text.length > LONGEST_MARKED) return text;
  const oldLines = before.split("\n");
  return text.split("\n").map((line, y) => {
    const old = [...(oldLines[y] ?? "")];
    const characters = [...line];
    if (line === oldLines[y]) return `${line}\n`;
    if (characters.length !== old.length) return [html("mark", {}, line), "\n"];
    return [...characters.map((c, x) => (c === old[x] ? c : html("mark", {}, c))), "\n"];
  });
}

/** Pairs of a seat and its text. An engine's frames come with the actions that answered them. */
const panesOf = ({ views, acts }) =>
  views.length
    ? views.map((view, index) => [index + 1, view])
    : acts.map(([seat, , , shown]) => [seat, shown ?? ""]);

export function textStage() {
  const element = html(".frames");

  function show(frame, about, { before }) {
    const [panes, earlier] = [panesOf(frame), before ? panesOf(before) : []];
    if (about.secret || !panes.length) {
      const secret = "Each seat's frames are its own, so they show once the game is over.";
      const start = "Step on to see what the engine showed each seat.";
      put(element, html(".card.row", {}, html("p.empty", {}, about.secret ? secret : start)));
      return;
    }
    const pane = ([seat, text], index) =>
      html(
        "section.card",
        {},
        player(about.players[seat - 1], seat),
        html("pre", {}, marked(text, earlier[index]?.[1])),
      );
    put(element, panes.map(pane));
  }

  return { element, show };
}
