// A person's controls, in place of the timeline.
import { get, send } from "./api.js";
import { bindKeys, html, keyLegend, onChange, put } from "./dom.js";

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

const button = (label, onclick, classes = "") => html(`button${classes}`, { onclick }, label);
const saveLink = (game) =>
  html("a.button", { href: "api/replay", download: `${game}.jsonl` }, "Save replay");

export function bombermanControls(_playhead, _arena, signal) {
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

export function u3tControls(playhead, board, signal) {
  const { reel } = playhead;
  board.onMove = (action) => send({ type: "press", action });

  async function hint() {
    const { turn } = playhead;
    const { revision } = reel.about;
    const { line } = await get(`${reel.path}/analysis/${turn}`);
    if (playhead.turn === turn && reel.about.revision === revision) board.suggest(line[0]);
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
    legend: keyLegend({ u: "undo", h: "hint", n: "new game", "← →": "look back" }),
    show(frame, _about, { seat }) {
      drawChoices(seat.seat, seat.level, seat.top_level);
      undoButton.disabled = !seat.can_undo;
      hintButton.disabled = !frame.scene.legal.length;
    },
  };
}
