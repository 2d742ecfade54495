// A person's controls, in place of the timeline.
import { send, sendLast } from "./api.js";
import { html } from "./dom.js";
import { bindKeys, keyLegend } from "./keys.js";
import { button, gameButtons } from "./play.js";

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

  const game = gameButtons("bomberman", () => send({ type: "new" }));
  const skip = () => {
    playhead.toEnd();
    send({ type: "skip" });
  };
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
  bindKeys({ ...Object.fromEntries(presses), p: pause, n: game.newGame, Enter: skip }, signal);
  const keyUp = ({ key }) => release(WALKS[key] ?? WALKS[key.toLowerCase()]);
  addEventListener("keyup", keyUp, { signal });
  // The game must not go on while no key can reach it. A key that is down is never released.
  const [letGo, stop] = [
    { type: "hold", action: null },
    { type: "pause", paused: true },
  ];
  function leave() {
    held = [];
    for (const command of [letGo, stop]) sendLast(command);
  }
  for (const type of ["blur", "pagehide"]) addEventListener(type, leave, { signal });
  document.addEventListener("visibilitychange", () => document.hidden && leave(), { signal });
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
  const [pauseButton, counter] = [button("Pause", pause), html("span.quiet.counter")];
  const skipButton = button("Skip to the result", skip);

  return {
    element: html(
      ".card.controls",
      {},
      game.problems,
      html(".pad", {}, pad),
      html(
        ".row.wrap",
        {},
        pauseButton,
        skipButton,
        counter,
        html(".row.push", {}, game.save, game.newButton),
      ),
    ),
    legend: keyLegend({ "arrows, wasd": "walk", space: "bomb", p: "pause", n: "new game" }),
    show(frame, about, { seat, looksBack }) {
      // The game must not go on unseen.
      if (looksBack && about.live && !seat.paused) send(stop);
      game.show(about, seat);
      pauseButton.textContent = seat.paused ? "Go on" : "Pause";
      pauseButton.disabled = !about.live;
      skipButton.hidden = !seat.can_skip;
      counter.textContent = `turn ${frame.turn}`;
    },
  };
}
