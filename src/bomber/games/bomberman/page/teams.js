// Who plays with whom, in a game of teams.
import { html } from "./dom.js";
import { badge } from "./seats.js";
import { update } from "./update.js";

export const teamOf = (seat) => (seat <= 2 ? [1, 2] : [3, 4]);

export function teamsCard() {
  const element = html(".card.row.switch.teams");

  function show(_frame, { rules }, { seat }) {
    element.hidden = !rules.teams;
    if (!rules.teams) return;
    const own = teamOf(seat?.seat ?? 1);
    const rivals = teamOf(own.includes(1) ? 3 : 1);
    const badges = (team) => team.map((member) => badge(member));
    update(element, seat ? "Your team" : "Teams", badges(own), "against", badges(rivals));
  }

  return { element, show };
}
