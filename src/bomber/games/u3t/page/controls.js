// A person's controls, in place of the timeline.
import { get, send } from "./api.js";
import { html, notify, onChange, put } from "./dom.js";
import { bindKeys, keyLegend } from "./keys.js";
import { button, gameButtons } from "./play.js";

export function playControls(playhead, board, signal) {
  const { frames } = playhead;
  let playing; // the controls as the server last gave them

  board.onMove = (action) => {
    if (playhead.turn === frames.about.turns) {
      send({ type: "press", action, turn: playing.turn });
      return;
    }
    notify(`${action} is not played, since you were looking back.`);
    playhead.toEnd();
  };

  async function hint() {
    const { turn } = playhead;
    const { revision } = frames.about;
    const { line } = await get(`${frames.path}/analysis/${turn}`);
    if (playhead.turn === turn && frames.about.revision === revision) board.suggest(line[0]);
  }
  const undo = () => send({ type: "undo" });
  const redo = () => send({ type: "redo" });
  const sides = ["Play X", "Play O"].map((label, at) => html("option", { value: at + 1 }, label));
  const side = html("select", { "aria-label": "Side", onchange: choose }, sides);
  const level = html("select", { "aria-label": "Level", onchange: choose });
  const restart = () =>
    send({ type: "new", seat: Number(side.value), level: Number(level.value) || null });
  const game = gameButtons("u3t", restart);
  const [undoButton, redoButton] = [button("Undo", undo), button("Redo", redo)];
  const [hintButton, later] = [button("Hint", hint), html("span.quiet", {}, "Next game:")];

  /** A choice holds at once if that costs no move, and else from the next game on. */
  function choose() {
    if (playing.can_undo || playing.can_redo) markChoices();
    else restart();
  }

  function markChoices() {
    const isInForce = +side.value === playing.seat && +level.value === (playing.level ?? 0);
    later.hidden = isInForce;
  }

  bindKeys(
    {
      u: undo,
      y: redo,
      h: hint,
      n: game.newGame,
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
  return {
    element: html(
      ".card.controls.row.wrap",
      {},
      game.problems,
      html(".row", {}, undoButton, redoButton, hintButton, game.save),
      html(".row.push", {}, later, side, level, game.newButton),
    ),
    legend: keyLegend({
      "5 5": "move",
      u: "undo",
      y: "redo",
      h: "hint",
      n: "new game",
      "← →": "look back",
      esc: "return",
    }),
    show(frame, about, { seat }) {
      playing = seat;
      drawChoices(seat.seat, seat.level, seat.top_level);
      markChoices();
      game.show(about, seat);
      redoButton.disabled = !seat.can_redo;
      undoButton.disabled = !seat.can_undo;
      hintButton.disabled = !frame.scene.legal.length;
    },
  };
}
