// The timeline, its buttons and their keys.
import { copyText, html, notify, onChange, put } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { bindKeys, keyLegend } from "./keys.js";
import { colourOf } from "./seat_looks.js";
import { count } from "./words.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

function addressOf(turn) {
  const place = new URLSearchParams(location.hash.slice(1));
  place.set("turn", turn);
  return new URL(`#${place}`, location.href).href;
}

export function timeline(playhead, signal) {
  const toggle = () => playhead.toggle();
  const slider = html("input", { type: "range", min: 0, "aria-label": "Turn" });
  slider.oninput = () => playhead.seek(slider.valueAsNumber);
  const options = SPEEDS.map((value) => html("option", { value }, `${value}×`));
  const speed = html("select.push", { "aria-label": "Speed" }, options);
  const setSpeed = (value = playhead.speed) => {
    speed.value = playhead.speed = value;
  };
  const shiftSpeed = (by) => setSpeed(SPEEDS[SPEEDS.indexOf(playhead.speed) + by]);
  speed.onchange = () => setSpeed(Number(speed.value));
  setSpeed(1);

  async function copyLink() {
    history.replaceState(history.state, "", addressOf(playhead.turn));
    const copied = await copyText(location.href);
    notify(`The link to turn ${playhead.turn} is ${copied ? "copied" : "in the address bar"}.`);
  }

  const playButton = iconButton("play", "Play or pause", toggle, ".primary");
  const [ticks, counter] = [html(".ticks"), html("span.counter")];
  const element = html(
    ".card.controls",
    {},
    html(".timeline", {}, ticks, slider),
    html(
      ".row",
      {},
      iconButton("first", "First turn", () => playhead.seek(0), ".wide"),
      iconButton("back", "Back a turn", () => playhead.step(-1)),
      playButton,
      iconButton("forward", "On a turn", () => playhead.step(1)),
      iconButton("last", "Last turn", () => playhead.toEnd(), ".wide"),
      counter,
      speed,
      iconButton("link", "Link to this turn", copyLink),
    ),
  );
  bindKeys(
    {
      " ": toggle,
      ArrowLeft: (event) => playhead.step(event.shiftKey ? -10 : -1),
      ArrowRight: (event) => playhead.step(event.shiftKey ? 10 : 1),
      ArrowUp: () => shiftSpeed(1),
      ArrowDown: () => shiftSpeed(-1),
      Home: () => playhead.seek(0),
    },
    signal,
  );

  const drawButton = onChange((running) => put(playButton, icon(running ? "pause" : "play")));
  const drawTicks = onChange((marks, turns) => {
    const tick = ({ turn, seat }) => {
      const mark = html("i", { "--seat": colourOf(seat) });
      mark.style.left = `${(100 * turn) / (turns || 1)}%`;
      return mark;
    };
    put(ticks, marks.map(tick));
  });
  // Browsers limit how often the address may change.
  let addressTimer;
  signal.addEventListener("abort", () => clearTimeout(addressTimer));

  function show({ turn }, { turns, marks, live, was_live, ending }) {
    const running = playhead.playing || (playhead.following && live);
    slider.max = turns;
    slider.value = turn;
    slider.style.setProperty("--done", `${turns ? (100 * turn) / turns : 0}%`);
    // An engine's last frames only name the winner, and are no turn.
    const played = Math.min(turns, ending?.turns ?? turns);
    const shown = turn > played ? "end" : count(turn);
    put(counter, html("b", {}, shown), html("span.quiet", {}, ` / ${count(played)}`));
    drawButton(running);
    drawTicks(marks, turns);
    clearTimeout(addressTimer);
    // The address of a live game must still lead to the present when another run has taken it.
    if (!running && !was_live) {
      addressTimer = setTimeout(
        () => history.replaceState(history.state, "", addressOf(turn)),
        300,
      );
    }
  }

  const keys = {
    space: "play",
    "← →": "step",
    shift: "by ten",
    "↑ ↓": "speed",
    "home end": "jump",
  };
  return { element, legend: keyLegend(keys), show };
}
