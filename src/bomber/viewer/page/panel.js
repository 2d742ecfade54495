// The side panel: the game's state, each seat's turn, and the turns worth a visit.
import { card, html, onChange, put } from "./dom.js";
import { badge, colourOf, nameOf } from "./seats.js";
import { count, duration, GAME_NAMES, spaced, verdict } from "./words.js";

const ARROWS = { up: "↑", down: "↓", left: "←", right: "→", bomb: "●" };
const LETTERS = { U: "up", D: "down", L: "left", R: "right", B: "bomb" };

// A program's own lines start with its label in brackets; the others are the host's remarks.
const withoutLabel = (text) => text.replace(/^\[.*?\] |^(seat \d+ .*?|engine): /, "");

function actionText(action, about) {
  if (about.secret) return "hidden";
  if (action === null) return "no action";
  const word = LETTERS[action] ?? action;
  return about.game === "bomberman" && Object.hasOwn(ARROWS, word)
    ? `${ARROWS[word]} ${word}`
    : action;
}

function actLine(act, about) {
  if (!act) return html(".facts");
  const [, thinkUs, action] = act;
  const used = about.move_ms ? thinkUs / 1000 / about.move_ms : 0;
  const late = used >= 1 && action === null && !about.secret;
  return html(
    ".row.facts",
    {},
    late
      ? html("span.action.bad", {}, "too late")
      : html(`span.action.${action ? "" : "quiet"}`, { title: action }, actionText(action, about)),
    html("span.meter", { "--used": `${Math.min(used, 1) * 100}%` }),
    html("span.think.quiet", {}, duration(thinkUs / 1000)),
  );
}

function log(frame, seat) {
  const line = ({ text }) => html(text.startsWith("[") ? "" : ".bad", {}, withoutLabel(text));
  const lines = frame.notes.filter((note) => note.seat === seat).map(line);
  return lines.length > 0 && html(".log", {}, lines);
}

function seatRow(name, seat, frame, about) {
  const [alive = true, , , , , inUse, bombs, radius, kick] = frame.scene?.players?.[seat - 1] ?? [];
  const outcome = frame.turn === about.turns && about.ending?.players[seat - 1];
  const failed = outcome && outcome.status !== "ok";
  const won = outcome && about.ending.winner && outcome.rank === 1;
  const kit = `${bombs - inUse}/${bombs} bombs · reach ${radius}${kick ? " · kick" : ""}`;
  const toMove = frame.scene?.legal?.length > 0 && frame.scene.to_move === seat - 1;
  const tag =
    (won && html("span.push.tag.good", {}, "winner")) ||
    (failed && html("span.push.tag.bad", {}, spaced(outcome.status))) ||
    (!alive && html("span.push.tag.quiet", {}, "dead")) ||
    (toMove && html("span.push.tag.quiet", {}, "to move")) ||
    (radius && html("span.push.kit.quiet", {}, kit));
  const act = frame.acts.find(([actor]) => actor === seat);
  return html(
    `.seat.${alive ? "" : "out"}`,
    { "--seat": colourOf(seat) },
    html(".row", {}, badge(seat, about.game), nameOf(name), tag || null),
    actLine(act, about),
    log(frame, seat),
    failed && html("small.bad", {}, outcome.fault),
    outcome?.missed > 0 && html("small.quiet", {}, `missed ${count(outcome.missed)} deadlines`),
  );
}

function heading({ game, ending, live, seed, secret }, closes) {
  const state = ending ? `${verdict(ending)} · ${spaced(ending.reason)}` : "The replay is cut off";
  const aside = live ? html("span.tag.bad", {}, "● live") : seed !== null && `seed ${seed}`;
  return [
    html(".row", {}, html("b", {}, GAME_NAMES[game]), html("small.push.quiet", {}, aside)),
    !live && html("p.quiet.name", { title: state }, state),
    secret && html("small.quiet", {}, "Actions show once the game is over."),
    closes && html("p", {}, html("small.quiet", {}, `The walls close in at turn ${closes}.`)),
  ];
}

export function panel(seek) {
  const [head, seats, list] = [html("section.card"), html("section.card.seats"), html(".events")];
  const events = card("Events", list);
  const drawEvents = onChange((marks, players, game) => {
    const entry = ({ turn, seat, text }) =>
      html(
        "button",
        { onclick: () => seek(turn), title: text },
        players[seat - 1] !== undefined && badge(seat, game),
        html("span.name", {}, text === "died" ? `${players[seat - 1]} died` : withoutLabel(text)),
        html("span.push.quiet", {}, `turn ${count(turn)}`),
      );
    events.hidden = !marks.length;
    put(list, marks.map(entry));
  });

  function show(frame, about) {
    const engineLog = log(frame, 0);
    put(head, heading(about, frame.scene?.next_close));
    put(
      seats,
      about.players.map((name, index) => seatRow(name, index + 1, frame, about)),
      engineLog && html(".seat", {}, nameOf("engine"), engineLog),
    );
    drawEvents(about.marks, about.players, about.game);
  }

  return { top: [head, seats], events, show };
}
