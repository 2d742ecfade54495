// u3t's move list, and our engine's view of each position once the game is over.
import { get, has } from "./api.js";
import { card, html, put, svg } from "./dom.js";
import { signed } from "./words.js";

const BLUNDER = 0.6; // of the expected result, which runs from -1 to 1
const MISTAKE = 0.3;

function scoreText({ score, proved, line }) {
  if (!proved && line.length) return signed(score, 2);
  const sides = line.length ? ["X wins", "O wins"] : ["X won", "O won"];
  return score ? sides[score > 0 ? 0 : 1] : "Draw";
}

function graph(analyses, turn, turns) {
  const area = (letter, clamp) => {
    const points = analyses.map(({ score }, at) => `${at},${-clamp(score, 0)}`);
    return svg(`polygon.${letter}`, { points: `0,0 ${points.join(" ")} ${analyses.length - 1},0` });
  };
  return [
    svg("line", { x2: turns }),
    area("X", Math.max),
    area("O", Math.min),
    svg("line.cursor", { x1: turn, x2: turn, y1: -2, y2: 2 }),
  ];
}

export function commentary(frames, board, seek, signal) {
  const [score, line, moves] = [html("span.score"), html("span.line.quiet.name"), html(".moves")];
  const plot = svg("svg.graph", { preserveAspectRatio: "none", "aria-label": "Evaluation" });
  plot.onclick = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    seek(Math.round(((event.clientX - left) / width) * frames.about.turns));
  };
  const evaluation = card("Evaluation for X", html(".row", {}, score, line), plot);
  const list = card("Moves", moves);
  list.classList.add("moves-card");
  let [analyses, analysed, shown] = [[], null, null];

  async function analyseAll({ revision, turns }) {
    [analyses, analysed] = [[], revision];
    for (let turn = 0; turn <= turns; turn++) {
      const analysis = await get(`${frames.path}/analysis/${turn}`);
      if (signal.aborted || frames.about.revision !== revision) return;
      analyses.push(analysis);
      drawEvaluation();
      annotate();
    }
  }

  // 0 for X. An opening may leave O to make the game's first move.
  const firstMover = () => (shown.turn ? (shown.acts[0][0] + shown.turn) % 2 : shown.scene.to_move);

  function annotate() {
    moves.querySelectorAll("small").forEach((note, index) => {
      const [before, after] = [analyses[index], analyses[index + 1]];
      if (!after) return;
      const side = (firstMover() + index) % 2 ? -1 : 1;
      const loss =
        before.line[0] === frames.about.moves[index] ? 0 : side * (before.score - after.score);
      const sign = (loss >= BLUNDER && "??") || (loss >= MISTAKE && "?") || "";
      put(note, sign && html("b", {}, `${sign} `), signed(after.score, 2));
    });
  }

  function drawEvaluation() {
    const [analysis, { turns }] = [analyses[shown.turn], frames.about];
    score.textContent = analysis ? scoreText(analysis) : "…";
    line.textContent = analysis?.line.join(" ") ?? "";
    board.suggest(analysis?.line[0]);
    plot.setAttribute("viewBox", `0 -1.05 ${turns || 1} 2.1`);
    put(plot, graph(analyses, shown.turn, turns));
  }

  function drawMoves() {
    const first = firstMover();
    const entry = (move, index) => {
      const ply = first + index;
      const attributes = {
        onclick: () => seek(index + 1),
        "aria-current": index + 1 === shown.turn,
      };
      return [
        (ply % 2 === 0 || !index) && html("span.quiet", {}, `${Math.floor(ply / 2) + 1}.`),
        ply % 2 === 1 && !index && html("span"),
        html("button", attributes, move?.slice(0, 4) ?? "none", html("small")),
      ];
    };
    put(moves, frames.about.moves.map(entry));
    const current = moves.querySelector("[aria-current]");
    moves.scrollTop = current ? current.offsetTop - moves.clientHeight / 2 : 0;
  }

  function show(frame, about) {
    shown = frame;
    evaluation.hidden = about.live || !has(`${frames.path}/analysis/0`);
    if (evaluation.hidden) analyses = [];
    else if (analysed !== about.revision) analyseAll(about);
    drawMoves();
    drawEvaluation();
    annotate();
  }

  return { elements: [evaluation, list], show };
}
