// Figures over time: ratings, with a line for each version, and tuned parameters.
import { html, svg } from "./dom.js";
import { axisOf, roundTicks, tickLabel } from "./plots.js";
import { colourOf } from "./seat_looks.js";
import { nameOf } from "./seats.js";
import { count } from "./words.js";

const STEADY_GAMES = 10; // ratings from fewer games jump about, and would flatten the rest

/** Each line is a name, its row of the standings, and its points. `games` is the league's count. */
export function historyPlot(lines, games) {
  const paths = lines.map(([name, row, history], index) => {
    const steady = history.filter(([own]) => own >= STEADY_GAMES || row.games < 2 * STEADY_GAMES);
    const points = steady.map(([, at, , rating]) => [at, rating]);
    // The rating of a version that no longer plays still moves with its rivals'.
    if (row.games) points.push([games, row.rating]);
    return { name, points, colour: colourOf(index + 1) };
  });
  const all = paths.flatMap(({ points }) => points);
  if (!all.length) return html("p.empty", {}, "No game has been scored yet.");
  const ratings = all.map(([, rating]) => rating);
  const first = Math.min(...all.map(([at]) => at), games - 1);
  const key = ({ name, colour }) =>
    html("span.row", { "--stroke": colour }, html("i"), nameOf(name));
  return html(
    ".history",
    {},
    linePlot("Rating over the league's games", paths, [first, games], axisOf(ratings, 0.08)),
    html(".key", {}, paths.map(key)),
  );
}

export function parameterPlot({ parameter: { name, low, high }, path }) {
  const games = [0, path.at(-1)[0] || 1];
  const paths = [{ points: path, colour: colourOf(1) }];
  return html(".history", {}, linePlot(`${name} over the games`, paths, games, [low, high]));
}

function linePlot(title, paths, [first, games], [low, high]) {
  const level = (value) => {
    const y = `${(100 * (high - value)) / (high - low)}%`;
    const label = svg("text", { y, dx: -6, dy: 4, "text-anchor": "end" }, tickLabel(value));
    return svg("g.quiet", {}, svg("line", { x2: "100%", y1: y, y2: y }), label);
  };
  const line = ({ points, colour }) => {
    const corners = [...points.slice(0, 1), ...points].map(([at, value]) => `${at},${-value}`);
    return svg("polyline", { points: corners.join(" "), "--stroke": colour });
  };
  const frame = {
    viewBox: `${first} ${-high} ${games - first} ${high - low}`,
    preserveAspectRatio: "none",
  };
  const end = (x, anchor, game) =>
    svg("text.quiet", { x, y: "100%", dy: 16, "text-anchor": anchor }, `game ${count(game)}`);
  return svg(
    "svg.llr",
    { role: "img", "aria-label": title },
    roundTicks(low, high).map(level),
    svg("svg", frame, paths.map(line)),
    end(0, "start", first),
    end("100%", "end", games),
  );
}
