// The stage of an engine's game: the frame that each seat was shown, with its changes marked.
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

export function framesStage() {
  const element = html(".frames");

  function show(frame, about, { before }) {
    if (about.secret || !frame.acts.length) {
      const secret = "Each seat's frames are its own, so they show once the game is over.";
      const start = "Step on to see what the engine showed each seat.";
      put(element, html(".card.row", {}, html("p.empty", {}, about.secret ? secret : start)));
      return;
    }
    const pane = ([seat, , , shown], index) =>
      html(
        "section.card",
        {},
        player(about.players[seat - 1], seat, about.game),
        html("pre", {}, marked(shown, before?.acts[index]?.[3])),
      );
    put(element, frame.acts.map(pane));
  }

  return { element, show };
}
