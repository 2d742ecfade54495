// The analysis board. The page keeps the game, and asks the analyst for every rule and score.
import { post } from "./api.js";
import { ALL_MOVES, u3tBoard } from "./board.js";
import { card, html, notify, put } from "./dom.js";
import { engineLines } from "./engine_lines.js";
import { GameHistory } from "./game_history.js";
import { gameReview } from "./game_review.js";
import { gameText } from "./game_text.js";
import { GameTree } from "./game_tree.js";
import { iconButton } from "./icons.js";
import { bindKeys, keyLegend } from "./keys.js";
import { button, singleClicks } from "./play.js";
import { positionEditor } from "./position_editor.js";
import { verdictText } from "./scores.js";
import { treeView } from "./tree_view.js";

const EMPTY = { rules: "standard", start: null, branches: [] };
const RESULTS = { 1: "X won", "-1": "O won", 0: "Draw" };
const KEYS = {
  "5 5": "move",
  "← →": "step",
  "↑ ↓": "variation",
  space: "best move",
  e: "engine",
  r: "review",
  p: "make main line",
  del: "delete",
  u: "undo",
  y: "redo",
};

export const analysisAddress = (text, moves) =>
  `#${new URLSearchParams({ analyse: text, at: moves.join(".") })}`;

export async function showAnalysis(page, place, openedWith, signal) {
  let [tree, node, steps, addressTimer] = [null, null, Promise.resolve(), null];

  /**
   * Steps run one at a time, so that quick keys cannot overtake each other. What is on show may
   * be behind them, so it disables nothing that changes the game: that is judged in its turn.
   */
  function inTurn(step) {
    const done = steps.then(step).then(draw);
    steps = done.catch(() => {});
    return done;
  }
  const queue = (step) => inTurn(step).catch((error) => notify(error.message));
  const act = (step) => queue(() => editor.element.hidden && step());
  const sceneAfter = (line) => post("analyst", { type: "show", ...line });

  async function visit(wanted) {
    if (!wanted) return;
    wanted.scene ??= await sceneAfter(tree.lineTo(wanted));
    node = wanted;
  }

  async function play(moves) {
    const line = tree.lineTo(node);
    const scene = await sceneAfter({ ...line, moves: [...line.moves, ...moves] });
    node = moves.reduce((parent, move) => tree.add(parent, move), node);
    node.scene = scene;
  }

  /** Without `moves`, it goes to the end of the main line. */
  async function open(game, moves = null) {
    const opened = new GameTree(game);
    const child = (at, move) => at.children.find((each) => each.move === move) ?? at;
    const at = moves ? moves.reduce(child, opened.root) : opened.onFrom(opened.root).at(-1);
    at.scene = await sceneAfter(opened.lineTo(at));
    [tree, node, editor.element.hidden] = [opened, at, true];
  }

  const games = new GameHistory();

  async function stepInHistory(by) {
    const game = games.peek(by);
    if (!game) return;
    await open(await read(game.text, "standard"), game.moves);
    games.step(by);
  }
  const read = (text, rules) => post("analyst", { type: "read", text, rules });
  const load = async (text, rules) => open(await read(text, rules));

  const goTo = (wanted) => act(() => visit(wanted));
  const sibling = (by) => node.parent?.children[node.parent.children.indexOf(node) + by];
  const actions = {
    first: () => act(() => visit(tree.root)),
    back: () => act(() => visit(node.parent)),
    on: () => act(() => visit(node.children[0])),
    last: () => act(() => visit(tree.onFrom(node).at(-1))),
    playBest: () =>
      act(async () => {
        const move = await engine.bestMove();
        if (move) await play([move]);
      }),
    promote: () => act(() => tree.promote(node)),
    remove: () =>
      act(async () => {
        const unwanted = node;
        if (!unwanted.parent) return;
        await visit(node.parent);
        tree.remove(unwanted);
      }),
    undo: () => act(() => stepInHistory(-1)),
    redo: () => act(() => stepInHistory(1)),
  };

  const board = u3tBoard(signal);
  const gauge = html(".gauge", { role: "img", "aria-label": "X's share of the expected result" });
  const playLine = (moves) => {
    const from = node;
    return act(() => node === from && play(moves));
  };
  const engine = engineLines(playLine, showLines, signal);
  const [moves, review] = [treeView(goTo, true), gameReview(goTo, () => steps, draw, signal)];
  const editor = positionEditor(board, (text) => load(text, tree.rules), queue);
  const text = gameText(
    (textNow, rules) => inTurn(() => load(textNow(), rules)),
    () => queue(enterEditor),
  );
  const [promote, remove, undo, redo] = [
    button("Make main", actions.promote),
    singleClicks(button("Delete", actions.remove)),
    button("Undo", actions.undo),
    button("Redo", actions.redo),
  ];
  const state = html("p.verdict", { role: "status" });
  const navigation = html(
    ".row.wrap",
    {},
    iconButton("first", "First move", actions.first),
    iconButton("back", "Back a move", actions.back),
    iconButton("forward", "On a move", actions.on),
    iconButton("last", "Last move", actions.last),
    state,
    html(".row.push", {}, promote, remove, undo, redo),
  );
  board.onMove = (move) =>
    queue(() => (editor.element.hidden ? play([move]) : editor.change(move)));
  board.takesRepeats = () => !editor.element.hidden;

  function showLines(lines) {
    const score = lines[0]?.score ?? node?.scene.result ?? null;
    board.suggest(...lines.map(({ line }) => line[0]));
    gauge.classList.toggle("unknown", score === null);
    if (score !== null) gauge.style.setProperty("--share", `${50 + 50 * score}%`);
  }

  function enterEditor() {
    navigation.hidden = true;
    engine.show(null);
    editor.open(node.scene);
    scrollTo(0, 0);
  }

  function draw() {
    if (signal.aborted || !editor.element.hidden) return;
    const [{ scene }, line] = [node, tree.lineTo(node)];
    navigation.hidden = false;
    board.draw(scene, ALL_MOVES);
    engine.show(scene.legal.length ? line : null);
    review.show(tree, node);
    moves.show(tree, node);
    text.show(tree, scene);
    remarks.textContent = node.remarks.map((each) => each.replace(/^[{#]|}$/g, "")).join(" ");
    state.textContent =
      verdictText(node) || (RESULTS[scene.result] ?? `${"XO"[scene.to_move]} to move`);
    games.note(tree.text(), line.moves);
    promote.setAttribute("aria-disabled", tree.onFrom(tree.root).includes(node));
    remove.setAttribute("aria-disabled", !node.parent);
    undo.setAttribute("aria-disabled", !games.peek(-1));
    redo.setAttribute("aria-disabled", !games.peek(1));
    page.dataset.ply = node.ply;
    // Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    const address = analysisAddress(tree.text(), line.moves);
    addressTimer = setTimeout(() => signal.aborted || history.replaceState(null, "", address), 300);
  }

  const remarks = html("p.remarks", { "aria-live": "polite" });
  const list = card("Moves", moves.element, remarks);
  list.classList.add("moves-card");
  const controls = html(".card.controls", {}, navigation, editor.element);
  // A double click that closes the editor must not reach the button that takes its place.
  singleClicks(controls, (first, next) => !editor.element.contains(first) || first === next);
  board.element.prepend(gauge);
  page.className = "game analysis";
  put(
    page,
    html("aside.side.extras", {}, text.element, keyLegend(KEYS)),
    html(".stage", {}, board.element),
    controls,
    singleClicks(engine.element),
    html("aside.side", {}, list, review.element),
  );
  scrollTo(0, 0);
  bindKeys(
    {
      Home: actions.first,
      ArrowLeft: actions.back,
      ArrowRight: actions.on,
      End: actions.last,
      ArrowUp: () => act(() => visit(sibling(-1))),
      ArrowDown: () => act(() => visit(sibling(1))),
      " ": actions.playBest,
      e: engine.toggle,
      r: review.run,
      p: actions.promote,
      Delete: actions.remove,
      u: actions.undo,
      y: actions.redo,
    },
    signal,
  );

  if (!place.has("analyse")) return inTurn(() => open(openedWith ?? EMPTY));
  const linked = place.get("analyse");
  let refusal = null;
  await inTurn(async () => {
    const game = await read(linked, "standard").catch((error) => {
      refusal = error;
      return EMPTY;
    });
    await open(game, place.get("at")?.split("."));
  });
  if (refusal) text.refuse(linked, refusal.message);
}
