// The plots of a run: ratings with their intervals, and a sequential test's path.
import { html, svg } from "./dom.js";
import { nameOf } from "./seats.js";
import { count, signed } from "./words.js";

export function roundTicks(low, high) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

/** The ends of an axis that holds `values`, with a margin that suits any unit. */
export function axisOf(values, share) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = share * (high - low) || 1;
  return [low - margin, high + margin];
}

export const tickLabel = (tick) => tick.toLocaleString("en", { maximumSignificantDigits: 6 });

/** Each row is a name, its figure or null, and half its interval. */
export function ratingPlot(rows) {
  const rated = rows.filter(([, rating]) => rating !== null);
  if (!rated.length) return html("p.empty", {}, "Nobody has a rating yet.");
  const ends = rated.flatMap(([, rating, error95]) => [rating - error95, rating + error95]);
  const [low, high] = axisOf(ends, 0.005);
  const share = (length) => `${(100 * length) / (high - low)}%`;
  const at = (value) => ({ "--at": share(value - low) });
  const ticks = roundTicks(low, high);
  const row = ([name, rating, error95]) => [
    nameOf(name),
    html(
      ".interval",
      { title: `${rating} ± ${error95}` },
      ticks.map((tick) => html("i.rule", at(tick))),
      html("i.span", { ...at(rating), "--width": share(2 * error95) }),
      html("i.dot", at(rating)),
    ),
  ];
  const labels = ticks.map((tick) => html("span", at(tick), tickLabel(tick)));
  return html(".intervals", {}, rated.map(row), html("span"), html(".interval.axis", {}, labels));
}

export function llrPlot(trace, [lower, upper]) {
  const games = trace.at(-1)?.[0] ?? 1;
  const top = trace.reduce((most, [, llr]) => Math.max(most, llr), upper) + 0.9;
  const bottom = trace.reduce((least, [, llr]) => Math.min(least, llr), lower) - 0.9;
  const level = (llr, label, classes, dy) => {
    const y = `${(100 * (top - llr)) / (top - bottom)}%`;
    const line = svg("line", { x2: "100%", y1: y, y2: y });
    return svg(`g.${classes}`, {}, line, svg("text", { y, dy }, label));
  };
  const points = [[0, 0], ...trace].map(([game, llr]) => `${game},${-llr}`).join(" ");
  const frame = { viewBox: `0 ${-top} ${games} ${top - bottom}`, preserveAspectRatio: "none" };
  return svg(
    "svg.llr",
    { role: "img", "aria-label": "Log-likelihood ratio by game" },
    level(upper, `accept H1 at ${signed(upper, 2)}`, "good", -6),
    level(0, "", "quiet", 0),
    level(lower, `accept H0 at ${signed(lower, 2)}`, "bad", 15),
    svg("svg", frame, svg("polyline", { points })),
    svg("text.quiet", { x: "100%", y: "100%", "text-anchor": "end" }, `game ${count(games)}`),
  );
}
