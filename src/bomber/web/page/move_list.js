// A person's controls in a game with no controls of its own: a button for each legal move.
import { send } from "./api.js";
import { html, onChange, put } from "./dom.js";
import { bindKeys, keyLegend } from "./keys.js";
import { button, saveLink } from "./play.js";

export function moveList(playhead, stage, signal) {
  function press(action) {
    playhead.toEnd();
    send({ type: "press", action });
  }
  const restart = () => send({ type: "new" });
  stage.onMove = press;
  const [moves, save] = [html(".row.wrap.moves", { tabindex: -1 }), saveLink("game")];
  const keys = { ArrowLeft: () => playhead.step(-1), ArrowRight: () => playhead.step(1) };
  bindKeys(keys, signal);

  function typed() {
    const field = html("input", { "aria-label": "Your move", placeholder: "Your move" });
    const onsubmit = (event) => {
      event.preventDefault();
      press(field.value);
    };
    return html("form.row", { onsubmit }, field, html("button", {}, "Play"));
  }

  const drawMoves = onChange((isOver, { is_asked, legal, picture }) => {
    const names = new Map(picture.filter(([kind]) => kind === "LABEL").map(([, ...pair]) => pair));
    const choice = (move) => button(names.get(move) ?? (move || "No move"), () => press(move));
    const hadFocus = moves.contains(document.activeElement);
    if (isOver) put(moves, html("span.quiet", {}, "The game is over, so every seat's view shows."));
    else if (!is_asked) put(moves, html("span.quiet", {}, "Waiting for the others."));
    else put(moves, legal ? (legal.length ? legal : [""]).map(choice) : typed());
    if (hadFocus) (moves.querySelector("input, button") ?? moves).focus({ preventScroll: true });
  });

  return {
    element: html(
      ".card.controls.row.wrap",
      {},
      moves,
      html(".row.push", {}, save, button("New game", restart, ".primary")),
    ),
    legend: keyLegend({ "← →": "look back, once the game is over" }),
    show(_frame, about, { seat }) {
      drawMoves(!about.live, seat.own_view);
      save.hidden = about.secret;
    },
  };
}
