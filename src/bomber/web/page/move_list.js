// A person's controls in a game with no controls of its own: a button for each legal move.
import { send } from "./api.js";
import { html, onChange, put } from "./dom.js";
import { iconButton } from "./icons.js";
import { bindKeys, keyLegend } from "./keys.js";
import { button, gameButtons, singleClicks } from "./play.js";
import { recall, remember } from "./storage.js";
import { labelsOf } from "./words.js";

const DOUBLE_PRESS_MS = 500;

const shortened = (text) => text.replace(/^(.{16}).{2,}$/su, "$1…");

export function moveList(playhead, stage, signal) {
  let [turn, sentText, sentAt] = [null, null, -Infinity];
  const press = (action, insists = false) => send({ type: "press", action, turn, insists });
  stage.onMove = press;
  singleClicks(stage.element);
  const moves = singleClicks(html(".row.wrap.moves", { tabindex: -1 }));
  const game = gameButtons("game", () => send({ type: "new" }));
  const keys = { ArrowLeft: () => playhead.step(-1), ArrowRight: () => playhead.step(1) };
  bindKeys(keys, signal);
  const steps = [
    iconButton("back", "Back a turn", keys.ArrowLeft),
    iconButton("forward", "On a turn", keys.ArrowRight),
  ];

  // One field for all turns, so that neither a refusal nor another seat's move empties it.
  const field = html("input", { "aria-label": "Your move", placeholder: "Your move" });
  field.value = recall("sessionStorage", "move") ?? "";
  addEventListener("pagehide", () => remember("sessionStorage", "move", field.value), { signal });
  async function onsubmit(event) {
    event.preventDefault();
    const text = field.value;
    // A second Enter finds the move still in the field, or the field just emptied.
    if (text === sentText || (!text && event.timeStamp < sentAt + DOUBLE_PRESS_MS)) return;
    [sentText, sentAt] = [text, event.timeStamp];
    if (!(await press(text)) && sentText === text) sentText = null;
  }
  const form = html("form.row", { onsubmit }, field, html("button", {}, "Play"));

  function whyNoMove(about, { seat, looksBack }) {
    if (about.ending) return "The game is over, so every seat's view shows.";
    if (!about.live) return "The game cannot go on.";
    if (looksBack) return "Return to the present to move.";
    return seat.own_view.is_asked ? "" : "Waiting for the others.";
  }

  // The person may mean to go out, or have no other move.
  const refusal = singleClicks(html(".problems.refusal.row.wrap"));
  const explain = ({ action, why }) => [
    html("span.bad", { role: "alert" }, `Not played: ${why}`),
    button(action === null ? "Pass anyway" : `Play “${shortened(action)}” anyway`, () =>
      press(action, true),
    ),
  ];
  const drawRefusal = onChange((takenBack) => put(refusal, takenBack && explain(takenBack)));

  const drawMoves = onChange((why, legal, labels, mayPass) => {
    const names = new Map(labels);
    const choice = (move) => button(names.get(move) ?? move, () => press(move));
    const hadFocus = moves.contains(document.activeElement);
    if (why) put(moves, html("span.quiet", {}, why));
    else put(moves, legal?.map(choice) ?? form, mayPass && button("Pass", () => press(null)));
    if (hadFocus) (moves.querySelector("input, button") ?? moves).focus({ preventScroll: true });
  });

  return {
    element: html(
      ".card.controls.row.wrap",
      {},
      game.problems,
      refusal,
      moves,
      html(".row.push", {}, steps, game.save, game.newButton),
    ),
    legend: keyLegend({ "← →": "look back", esc: "return" }),
    show(_frame, about, context) {
      const { seat } = context;
      const { legal, picture, may_pass, taken_back } = seat.own_view;
      if (seat.turn !== turn) {
        if (field.value === sentText) field.value = "";
        [turn, sentText] = [seat.turn, null];
      }
      drawMoves(whyNoMove(about, context), legal, [...labelsOf(picture)], may_pass);
      drawRefusal(!context.looksBack && taken_back);
      game.show(about, seat);
    },
  };
}
