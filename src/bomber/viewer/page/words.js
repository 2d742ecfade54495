// Figures and results as people read them.

export const count = (number) => number.toLocaleString("en");

export function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) ? `${number < 0 ? "−" : "+"}${size}` : size;
}

export function duration(ms) {
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export const spaced = (word) => word.replaceAll("_", " ");

export function verdict({ winner, players }) {
  if (!winner) return "Draw";
  const best = players.filter((player) => player.rank === 1);
  const label = ({ name, seat }) =>
    players.filter((other) => other.name === name).length > 1 ? `${name} (${seat})` : name;
  if (best.length === 1 && best[0].name === "you") return "You win";
  return `${best.map(label).join(" and ")} ${best.length > 1 ? "win" : "wins"}`;
}
