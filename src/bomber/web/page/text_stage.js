// The stage of a game with no board of its own: its scene, and what each seat is shown.
import { html } from "./dom.js";
import { picture } from "./picture.js";
import { player } from "./seats.js";
import { update } from "./update.js";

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

/** Three lines of one length in a row are taken for a board, which must not be wrapped. */
const hasGrid = (text) =>
  text
    .split("\n")
    .some(({ length }, y, lines) => length && [1, 2].every((n) => lines[y + n]?.length === length));

export function textStage() {
  const [drawing, texts] = [picture(), html(".frames")];
  const board = html(".card.drawing", {}, drawing.element);
  const stage = { element: html(".text-stage", {}, board, texts), show, onMove: null };

  const pane = (about, seat, text, before) =>
    html(
      "section.card",
      {},
      player(about.players[seat - 1], seat),
      html(`pre.scroll.${hasGrid(text) ? "" : "wraps"}`, { tabindex: 0 }, marked(text, before)),
    );

  function show(frame, about, { before, seat, looksBack }) {
    const own = about.secret && seat?.own_view;
    const present = own && !looksBack ? own : null;
    const isAsked = present?.is_asked && about.live;
    const mayPlay = (move) => isAsked && (present.legal?.includes(move) ?? true);
    board.hidden = !drawing.show((present ?? frame).picture, stage.onMove, mayPlay);
    const [panes, earlier] = own
      ? [[[seat.seat, present?.text ?? frame.views[0] ?? ""]], []]
      : [panesOf(frame), before ? panesOf(before) : []];
    const isEmpty = !own && (about.secret || !panes.some(([, text]) => text));
    texts.hidden = isEmpty && !board.hidden;
    if (isEmpty) {
      const secret =
        "Each seat's frames are its own, so they show once the game is over." +
        " To watch them now, run the host with --reveal.";
      const start = frame.turn
        ? "Nothing was recorded of what the seats saw."
        : "Step on to see what each seat was shown.";
      update(texts, html(".card.row", {}, html("p.empty", {}, about.secret ? secret : start)));
      return;
    }
    const textOf = (wanted) => earlier.find(([number]) => number === wanted)?.[1];
    update(
      texts,
      panes.map(([number, text]) => pane(about, number, text, textOf(number))),
    );
  }

  return stage;
}
