// A person's controls, in place of the timeline.
import { get, send } from "./api.js";
import { html, onChange, put } from "./dom.js";
import { bindKeys, keyLegend } from "./keys.js";
import { button, saveLink } from "./play.js";

export function playControls(playhead, board, signal) {
  const { frames } = playhead;
  // A move that is typed while looking back was chosen for another position.
  board.onMove = (action) =>
    playhead.turn < frames.about.turns ? playhead.toEnd() : send({ type: "press", action });

  async function hint() {
    const { turn } = playhead;
    const { revision } = frames.about;
    const { line } = await get(`${frames.path}/analysis/${turn}`);
    if (playhead.turn === turn && frames.about.revision === revision) board.suggest(line[0]);
  }
  const undo = () => send({ type: "undo" });
  const sides = ["Play X", "Play O"].map((label, at) => html("option", { value: at + 1 }, label));
  const side = html("select.push", { "aria-label": "Side" }, sides);
  const level = html("select", { "aria-label": "Level" });
  const restart = () =>
    send({ type: "new", seat: Number(side.value), level: Number(level.value) || null });
  const [undoButton, hintButton] = [button("Undo", undo), button("Hint", hint)];
  bindKeys(
    {
      u: undo,
      h: hint,
      n: restart,
      ArrowLeft: () => playhead.step(-1),
      ArrowRight: () => playhead.step(1),
    },
    signal,
  );

  const drawChoices = onChange((seat, chosen, top) => {
    const option = (_, at) => html("option", { value: at + 1 }, `Level ${at + 1}`);
    put(level, Array.from({ length: top }, option));
    [side.value, level.value, level.hidden] = [seat, chosen, !chosen];
  });
  const newGame = button("New game", restart, ".primary");
  return {
    element: html(
      ".card.controls.row.wrap",
      {},
      html(".row", {}, undoButton, hintButton, saveLink("u3t")),
      html(".row.push", {}, side, level, newGame),
    ),
    legend: keyLegend({
      "5 5": "move",
      u: "undo",
      h: "hint",
      n: "new game",
      "← →": "look back",
      esc: "return",
    }),
    show(frame, _about, { seat }) {
      drawChoices(seat.seat, seat.level, seat.top_level);
      undoButton.disabled = !seat.can_undo;
      hintButton.disabled = !frame.scene.legal.length;
    },
  };
}
