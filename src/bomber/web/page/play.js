// What the controls of a person share, in any game.
import { html } from "./dom.js";
import { update } from "./update.js";

const ASKING_MS = 4000;

export const button = (label, onclick, classes = "") =>
  html(`button${classes}`, { onclick }, label);

/**
 * Makes a double click in `element`, or a key that is held there, one click. A bot may answer
 * between the two, and the second would then choose among moves that nobody has read.
 * `mayFollow(first, second)` takes the buttons of two quick clicks, and can let the second through.
 */
export function singleClicks(element, mayFollow = () => false) {
  let earlier = null;
  function onClick(event) {
    const clicked = event.target.closest("button");
    if (event.detail > 1 && !mayFollow(earlier, clicked)) {
      event.stopPropagation();
      event.preventDefault(); // or a form would still be sent
    } else earlier = clicked;
  }
  element.addEventListener("click", onClick, true);
  element.addEventListener("keydown", (event) => {
    const isHeld = event.repeat && event.key === "Enter";
    if (isHeld && !mayFollow(event.target, event.target)) event.preventDefault();
  });
  return element;
}

/** `restart` begins a new game. One that is still being played is given up only if asked twice. */
export function gameButtons(name, restart) {
  let [isAtStake, timer] = [false, null];

  function stopAsking() {
    clearTimeout(timer);
    [timer, label.textContent] = [null, "New game"];
  }

  function newGame() {
    if (isAtStake && !timer) {
      [timer, label.textContent] = [setTimeout(stopAsking, ASKING_MS), "Give up?"];
      return;
    }
    stopAsking();
    restart();
  }

  const label = html("span", { "aria-live": "polite" }, "New game");
  const save = html("a.button", { href: "api/replay", download: `${name}.jsonl` });
  const problems = html(".problems", { role: "alert" });
  return {
    newGame,
    newButton: singleClicks(button(label, newGame, ".primary")),
    save,
    problems,
    show(about, seat) {
      isAtStake = seat.is_at_stake;
      if (!isAtStake && timer) stopAsking();
      update(save, seat.has_earlier ? "Save last game" : "Save replay");
      save.hidden = about.secret && !seat.has_earlier;
      update(
        problems,
        seat.problems.map((text) => html("pre.bad", {}, text)),
      );
    },
  };
}
