// A person's controls, in place of the timeline.
import { send } from "./api.js";
import { bindKeys, html, keyLegend } from "./dom.js";
import { button, saveLink } from "./play.js";

const WALKS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  w: "up",
  s: "down",
  a: "left",
  d: "right",
};
const PAD = { up: "↑", down: "↓", left: "←", right: "→", bomb: "Bomb" };

export function playControls(_playhead, _board, signal) {
  let held = [];

  function hold(directions) {
    const changed = directions.at(-1) !== held.at(-1);
    held = directions;
    if (changed) send({ type: "hold", action: held.at(-1) ?? null });
  }
  const release = (action) => hold(held.filter((other) => other !== action));
  function press(action) {
    send({ type: "press", action });
    if (action !== "bomb") hold([...held, action]);
  }

  const [pause, restart] = [() => send({ type: "pause" }), () => send({ type: "new" })];
  const presses = Object.entries({ ...WALKS, " ": "bomb" }).map(([key, action]) => [
    key,
    (event) => event.repeat || press(action),
  ]);
  bindKeys({ ...Object.fromEntries(presses), p: pause, n: restart }, signal);
  const keyUp = ({ key }) => release(WALKS[key] ?? WALKS[key.toLowerCase()]);
  addEventListener("keyup", keyUp, { signal });
  addEventListener("blur", () => hold([]), { signal });

  const pad = Object.entries(PAD).map(([action, label]) => {
    const onpointerdown = () => press(action);
    const up = () => release(action);
    const attributes = { "aria-label": action, onpointerdown, onpointerup: up, onpointerleave: up };
    const key = html(`button.${action === "bomb" ? "primary" : ""}`, attributes, label);
    key.style.gridArea = action;
    return key;
  });
  const [pauseButton, counter] = [button("Pause", pause), html("span.push.quiet")];
  const buttons = [button("New game", restart, ".primary"), pauseButton, saveLink("bomberman")];

  return {
    element: html(
      ".card.controls",
      {},
      html(".pad", {}, pad),
      html(".row.wrap", {}, buttons, counter),
    ),
    legend: keyLegend({ "arrows, wasd": "walk", space: "bomb", p: "pause", n: "new game" }),
    show(frame, about, { seat }) {
      pauseButton.textContent = seat.paused ? "Go on" : "Pause";
      pauseButton.disabled = !about.live;
      counter.textContent = `turn ${frame.turn}`;
    },
  };
}
