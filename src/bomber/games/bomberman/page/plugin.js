// Bomberman on the page. The viewer's own plugin.js says what each export is for.
import { Board } from "./board.js";

export { playControls } from "./controls.js";

const ARROWS = { up: "↑", down: "↓", left: "←", right: "→", bomb: "●" };
const LETTERS = { U: "up", D: "down", L: "left", R: "right", B: "bomb" };

export const TURN_MS = 125;

export const makeStage = (signal, isLarge) => new Board(signal, isLarge);

export function actionText(action) {
  const word = LETTERS[action] ?? action;
  return Object.hasOwn(ARROWS, word) ? `${ARROWS[word]} ${word}` : action;
}

export function seatState({ players }, seat) {
  const [alive, , , , , inUse, bombs, radius, kick] = players[seat - 1];
  const kit = `${bombs - inUse}/${bombs} bombs · reach ${radius}${kick ? " · kick" : ""}`;
  return { dead: !alive, tag: !alive && "dead", kit: radius && kit };
}

export const remark = ({ next_close }) => next_close && `The walls close in at turn ${next_close}.`;
