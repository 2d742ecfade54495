// Figures and results as people read them.
import * as plugin from "./plugin.js";

// Each follows a verdict, as in "Draw at the turn limit". A game's plugin has those of its own.
const REASONS = {
  max_turns: "at the turn limit",
  forfeit: "by forfeit",
  all_out: "with every bot out",
  places: "",
  scores: "",
  winner: "",
  draw: "",
  interrupted: "",
};

export const count = (number) =>
  number.toLocaleString("en", Math.abs(number) < 1 ? { maximumSignificantDigits: 3 } : {});

export function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) ? `${number < 0 ? "−" : "+"}${size}` : size;
}

/** A rating or a score, with as many decimals as its `error` makes worth reading. */
export function measured(value, error) {
  if (!error) return Number(value.toPrecision(6)).toString();
  const digits = Math.min(20, Math.max(0, 1 - Math.floor(Math.log10(error))));
  return (Number(value.toFixed(digits)) + 0).toFixed(digits);
}

export function duration(ms) {
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export const spaced = (word) => word.replaceAll("_", " ");

export const plural = (number, one, many = `${one}s`) =>
  `${count(number)} ${number === 1 ? one : many}`;

/** A seat's name, with its number if another seat has the same. */
export function seatLabel(names, seat) {
  const name = names[seat - 1] ?? "engine";
  return names.filter((other) => other === name).length > 1 ? `${name} (${seat})` : name;
}

/** Why a game ended, unless that would only repeat its verdict. */
export const reasonOf = ({ reason }) =>
  plugin.REASONS?.[reason] ?? REASONS[reason] ?? `(${spaced(reason)})`;

/** The words that a scene gives for moves. */
export const labelsOf = (shapes) =>
  new Map(shapes.filter(([kind]) => kind === "LABEL").map(([, ...pair]) => pair));

/** Whether a game for one ended with no winner to speak of: it has a score, or its seat is out. */
export const isScoredAlone = ({ players }) =>
  players.length === 1 && (typeof players[0].score === "number" || players[0].status !== "ok");

export function verdict({ winner, players, reason }) {
  if (reason === "interrupted") return "Interrupted";
  if (isScoredAlone({ players }))
    return players[0].status === "ok" ? `Score ${count(players[0].score)}` : "Out";
  if (!winner) return "Draw";
  const best = players.filter((player) => player.rank === 1);
  const names = players.map(({ name }) => name);
  const label = ({ seat }) => seatLabel(names, seat);
  if (best.length === 1 && best[0].name === "you") return "You win";
  const winners = best
    .map(label)
    .join(" and ")
    .replace(/^you and/, "You and");
  return `${winners} ${best.length > 1 ? "win" : "wins"}`;
}

export function bytes(size) {
  const power = Math.min(4, Math.floor(Math.log2(size || 1) / 10));
  const figure = Number((size / 1024 ** power).toFixed(1));
  return `${count(figure)} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}
