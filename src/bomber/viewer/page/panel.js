// The side panel: the game's state, each seat's turn, and the turns worth a visit.
import { card, html, onChange, put } from "./dom.js";
import * as plugin from "./plugin.js";
import { colourOf } from "./seat_looks.js";
import { badge, nameOf } from "./seats.js";
import { count, duration, signed, spaced, verdict } from "./words.js";

// A program's own lines start with its label in brackets; the others are the host's remarks.
const withoutLabel = (text) => text.replace(/^\[.*?\] |^(seat \d+ .*?|engine): /, "");

function actionText(action, about) {
  if (about.secret) return "hidden";
  if (action === null) return "no action";
  return plugin.actionText?.(action) ?? action;
}

function actLine(act, score, about) {
  if (!act) return html(".facts");
  const [seat, thinkUs, action] = act;
  const allowedMs = about.seat_move_ms[seat - 1];
  const used = allowedMs ? thinkUs / 1000 / allowedMs : 0;
  const late = used >= 1 && action === null && !about.secret;
  return html(
    ".row.facts",
    {},
    late
      ? html("span.action.bad", {}, "too late")
      : html(`span.action.${action ? "" : "quiet"}`, { title: action }, actionText(action, about)),
    score !== undefined && html("span.quiet", { title: "Its own score" }, signed(score, 2)),
    html("span.meter", { "--used": `${Math.min(used, 1) * 100}%` }),
    html("span.think.quiet", {}, thinkUs > 0 && duration(thinkUs / 1000)),
  );
}

function log(frame, seat) {
  const line = ({ text }) => html(text.startsWith("[") ? "" : ".bad", {}, withoutLabel(text));
  const lines = frame.notes.filter((note) => note.seat === seat).map(line);
  return lines.length > 0 && html(".log", {}, lines);
}

function seatRow(name, seat, frame, about) {
  const state = (frame.scene && plugin.seatState?.(frame.scene, seat)) ?? {};
  const outcome = frame.turn === about.turns && about.ending?.players[seat - 1];
  const failed = outcome && outcome.status !== "ok";
  const won = outcome && about.ending.winner && outcome.rank === 1;
  const tag =
    (won && html("span.push.tag.good", {}, "winner")) ||
    (failed && html("span.push.tag.bad", {}, spaced(outcome.status))) ||
    (state.tag && html("span.push.tag.quiet", {}, state.tag)) ||
    (state.kit && html("span.push.kit.quiet", {}, state.kit));
  const act = frame.acts.find(([actor]) => actor === seat);
  return html(
    `.seat.${state.dead ? "out" : ""}`,
    { "--seat": colourOf(seat) },
    html(".row", {}, badge(seat), nameOf(name), tag || null),
    actLine(act, frame.scores[seat], about),
    log(frame, seat),
    typeof outcome?.score === "number" && html("small", {}, `score ${count(outcome.score)}`),
    failed && html("small.bad", {}, outcome.fault),
    outcome?.missed > 0 && html("small.quiet", {}, `missed ${count(outcome.missed)} deadlines`),
  );
}

function heading({ title, ending, live, seed, secret }, remark) {
  const state = ending ? `${verdict(ending)} · ${spaced(ending.reason)}` : "The replay is cut off";
  const aside = live ? html("span.tag.bad", {}, "● live") : seed !== null && `seed ${seed}`;
  return [
    html(".row", {}, html("b", {}, title), html("small.push.quiet", {}, aside)),
    !live && html("p.quiet.name", { title: state }, state),
    secret && html("small.quiet", {}, "Actions show once the game is over."),
    remark && html("p", {}, html("small.quiet", {}, remark)),
  ];
}

export function panel(seek) {
  const [head, seats, list] = [html("section.card"), html("section.card.seats"), html(".events")];
  const events = card("Events", list);
  const drawEvents = onChange((marks, players) => {
    const entry = ({ turn, seat, text }) =>
      html(
        "button",
        { onclick: () => seek(turn), title: text },
        players[seat - 1] !== undefined && badge(seat),
        html("span.name", {}, text === "died" ? `${players[seat - 1]} died` : withoutLabel(text)),
        html("span.push.quiet", {}, `turn ${count(turn)}`),
      );
    events.hidden = !marks.length;
    put(list, marks.map(entry));
  });

  function show(frame, about) {
    const engineLog = log(frame, 0);
    put(head, heading(about, frame.scene && plugin.remark?.(frame.scene)));
    put(
      seats,
      about.players.map((name, index) => seatRow(name, index + 1, frame, about)),
      engineLog && html(".seat", {}, nameOf("engine"), engineLog),
    );
    drawEvents(about.marks, about.players);
  }

  return { top: [head, seats], events, show };
}
