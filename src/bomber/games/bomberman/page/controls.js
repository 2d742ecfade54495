// A person's controls, in place of the timeline.
import { send, sendLast } from "./api.js";
import { html } from "./dom.js";
import { bindKeys, keyLegend } from "./keys.js";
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

export function playControls(playhead, _board, signal) {
  let held = [];

  function hold(directions) {
    const changed = directions.at(-1) !== held.at(-1);
    held = directions;
    if (changed) send({ type: "hold", action: held.at(-1) ?? null });
  }
  const release = (action) => hold(held.filter((other) => other !== action));
  function press(action) {
    if (!playhead.following) playhead.toEnd();
    send({ type: "press", action });
    if (action !== "bomb") hold([...held, action]);
  }

  const restart = () => send({ type: "new" });
  function pause() {
    playhead.toEnd();
    send({ type: "pause" });
  }
  function pressKey(action) {
    document.activeElement.blur(); // so that Space is a bomb again, and not a button's
    press(action);
  }
  const presses = Object.entries({ ...WALKS, " ": "bomb" }).map(([key, action]) => [
    key,
    (event) => event.repeat || pressKey(action),
  ]);
  bindKeys({ ...Object.fromEntries(presses), p: pause, n: restart }, signal);
  const keyUp = ({ key }) => release(WALKS[key] ?? WALKS[key.toLowerCase()]);
  addEventListener("keyup", keyUp, { signal });
  addEventListener("blur", () => hold([]), { signal });
  // A key that is down while the page closes is never released.
  const letGo = { type: "hold", action: null };
  addEventListener("pagehide", () => sendLast(letGo), { signal });
  send(letGo);

  const pad = Object.entries(PAD).map(([action, label]) => {
    const onpointerdown = () => press(action);
    const up = () => release(action);
    const onclick = ({ detail }) => detail || send({ type: "press", action }); // by keyboard
    const releases = { onpointerup: up, onpointerleave: up, onpointercancel: up };
    const attributes = { "aria-label": action, onpointerdown, onclick, ...releases };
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
    show(frame, about, { seat, looksBack }) {
      // The game must not go on unseen.
      if (looksBack && about.live && !seat.paused) send({ type: "pause", paused: true });
      pauseButton.textContent = seat.paused ? "Go on" : "Pause";
      pauseButton.disabled = !about.live;
      counter.textContent = `turn ${frame.turn}`;
    },
  };
}
