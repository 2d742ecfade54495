// Bomberman on the page. The viewer's own plugin.js says what each export is for.
import { blastSwitch } from "./blast_switch.js";
import { Board } from "./board.js";
import { teamsCard } from "./teams.js";

export { playControls } from "./controls.js";

const ARROWS = { up: "↑", down: "↓", left: "←", right: "→", bomb: "●" };
const LETTERS = { U: "up", D: "down", L: "left", R: "right", B: "bomb" };

export const REASONS = { last_alive: "as the last alive", all_dead: "with all dead" };

export const makeStage = (signal, isLarge) => new Board(signal, isLarge);

export function sideCards(_frames, board, _seek, signal) {
  const teams = teamsCard();
  return { elements: [teams.element, blastSwitch(board, signal)], show: teams.show };
}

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

export function deathText({ seat, killers }, labelOf) {
  const victim = labelOf(seat);
  const cause = (killer) =>
    killer === seat ? `${victim === "you" ? "your" : "its"} own bomb` : labelOf(killer);
  const causes = killers.map(cause).join(" and ") || "the walls";
  return `${victim === "you" ? "You were" : `${victim} was`} killed by ${causes}`;
}
