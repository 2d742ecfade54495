// The side panel: each seat's turn, what was said in it, and the turns worth a visit.
import { card, html, onChange } from "./dom.js";
import * as plugin from "./plugin.js";
import { colourOf } from "./seat_looks.js";
import { badge, markText, nameOf } from "./seats.js";
import { update } from "./update.js";
import {
  count,
  duration,
  isScoredAlone,
  labelsOf,
  plural,
  seatLabel,
  signed,
  spaced,
} from "./words.js";

/** Two, or as many as it takes to tell a small score from 0. */
const decimalsOf = (score) =>
  Math.min(Math.max(2, -Math.floor(Math.log10(Math.abs(score) || 1))), 20);

function actLine(act, frame, about) {
  if (!act) return html(".facts");
  const [seat, thinkUs, action] = act;
  const [allowedMs, score] = [about.seat_move_ms[seat - 1], frame.scores[seat]];
  const used = allowedMs ? thinkUs / 1000 / allowedMs : 0;
  const missing = frame.withheld ? "hidden" : used >= 1 ? "too late" : "no action";
  return html(
    ".row.facts",
    {},
    action === null
      ? html(`span.action.${missing === "too late" ? "bad" : "quiet"}`, {}, missing)
      : html(
          "span.action",
          {},
          plugin.actionText?.(action) ?? labelsOf(frame.picture).get(action) ?? action,
        ),
    score !== undefined && html("span.quiet", {}, `its score ${signed(score, decimalsOf(score))}`),
    html("span.meter", { "--used": `${Math.min(used, 1) * 100}%` }),
    html("span.think.quiet", {}, thinkUs > 0 && duration(thinkUs / 1000)),
  );
}

function seatRow(name, seat, frame, about) {
  const state = (frame.scene && plugin.seatState?.(frame.scene, seat)) ?? {};
  const outcome = frame.turn === about.turns && about.ending?.players[seat - 1];
  const marks = about.marks.filter((mark) => mark.seat === seat && mark.turn <= frame.turn);
  const status = (outcome || marks.findLast((mark) => mark.status))?.status ?? "ok";
  const death = marks.find(({ text }) => text === "died");
  const won = outcome && about.ending.winner && !isScoredAlone(about.ending) && outcome.rank === 1;
  const score = typeof outcome?.score === "number" && `score ${count(outcome.score)}`;
  const act = frame.acts.find(([actor]) => actor === seat);
  return html(
    `.seat.${state.dead ? "out" : ""}`,
    { "--seat": colourOf(seat) },
    html(
      ".row",
      {},
      badge(seat),
      nameOf(name),
      html(
        "span.push.kit.quiet",
        {},
        score || (!won && !state.tag && status === "ok" && state.kit) || "",
      ),
      status !== "ok" && html("span.tag.bad", {}, spaced(status)),
      won
        ? html("span.tag.good", {}, "winner")
        : state.tag && html("span.tag.quiet", {}, state.tag),
    ),
    (!death || death.turn === frame.turn) && actLine(act, frame, about),
    death && html(".facts.quiet.cause", {}, markText(death, about.players)),
  );
}

/** What holds for the whole game, so that stepping through it moves nothing. */
function remarks({ ending, secret, players }, isPlayer) {
  const conduct = ({ seat, status, fault, missed }) => {
    const label = seatLabel(players, seat);
    return [
      status !== "ok" && html("p.bad", {}, `${label}: ${fault ?? spaced(status)}`),
      missed > 0 && html("p.quiet", {}, `${label} missed ${plural(missed, "deadline")}`),
    ];
  };
  const hidden = "What a player cannot know is hidden until the game is over.";
  const reveal = isPlayer ? "" : " Run the host with --reveal to show it at once.";
  return [secret && html("p.quiet", {}, hidden + reveal), ending?.players.map(conduct)];
}

function logLines({ notes }, { players }) {
  const line = ({ seat, text, is_remark }) =>
    html(
      `.row.${is_remark ? "bad" : ""}`,
      {},
      players[seat - 1] === undefined ? html("b.quiet", {}, "engine") : badge(seat),
      html("span.said", {}, text),
    );
  return notes.length ? notes.map(line) : html("span.quiet", {}, "Nothing in this turn.");
}

export function panel(seek) {
  const [seats, facts] = [html("section.card.seats"), html("section.card.remarks")];
  const [list, lines] = [html(".events.scroll"), html(".log.scroll", { tabindex: 0 })];
  const [total, unfold] = [html("span"), html("button.unfold", { onclick: toggleLog })];
  const [events, log] = [card(["Events", total], list), card(["Log", unfold], lines)];
  let noteCount = 0;

  /** The log keeps its height unless the reader asks, so that stepping moves nothing. */
  function drawUnfold() {
    const isWhole = lines.classList.contains("whole");
    unfold.textContent = isWhole ? "Show less" : `Show all ${plural(noteCount, "line")}`;
    unfold.hidden = !isWhole && (!noteCount || lines.scrollHeight <= lines.clientHeight);
  }

  function toggleLog() {
    lines.classList.toggle("whole");
    drawUnfold();
  }

  const drawEvents = onChange((marks, players) => {
    const entry = (mark) =>
      html(
        "button",
        { onclick: () => seek(mark.turn) },
        players[mark.seat - 1] !== undefined && badge(mark.seat),
        html("span.name", {}, markText(mark, players)),
        html("span.push.quiet", {}, `turn ${count(mark.turn)}`),
      );
    [events.hidden, total.textContent] = [!marks.length, ` · ${count(marks.length)}`];
    update(list, marks.map(entry));
  });

  function show(frame, about, { seat }) {
    const remark = frame.scene && plugin.remark?.(frame.scene);
    update(facts, remark && html("p.quiet", {}, remark), remarks(about, seat));
    facts.hidden = !facts.hasChildNodes();
    update(
      seats,
      about.players.map((name, index) => seatRow(name, index + 1, frame, about)),
    );
    log.hidden = !about.has_notes || about.secret;
    update(lines, logLines(frame, about));
    noteCount = frame.notes.length;
    drawUnfold();
    drawEvents(about.marks, about.players);
  }

  return { top: [seats, log], bottom: [events, facts], show };
}
