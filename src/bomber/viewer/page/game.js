// One game's page: a stage, its controls and the side panel, for a replay, a live game or play.
import { follow, get } from "./api.js";
import { Arena } from "./arena.js";
import { commentary } from "./commentary.js";
import { html, put } from "./dom.js";
import { framesStage } from "./frames.js";
import { panel } from "./panel.js";
import { bombermanControls, u3tControls } from "./play.js";
import { Playhead } from "./playhead.js";
import { Reel } from "./reel.js";
import { transport } from "./transport.js";
import { u3tBoard } from "./u3t.js";
import { verdict } from "./words.js";

const LONGEST_GLIDE_MS = 250;

export async function showGame(page, number, place, signal) {
  const news = await get(`games/${number}`);
  if (signal.aborted) return;
  const reel = new Reel(number, news);
  const playhead = new Playhead(reel, show, signal);
  const seek = (turn) => playhead.seek(turn);
  let seat = news.controls; // of the person who plays, if one does

  const { game } = reel.about;
  const stages = { bomberman: () => new Arena(signal, true), u3t: u3tBoard, engine: framesStage };
  const stage = stages[game]();
  const comments = game === "u3t" ? commentary(reel, stage, seek, signal) : null;
  const side = panel(seek);
  const playControls = game === "u3t" ? u3tControls : bombermanControls;
  const controls = seat ? playControls(playhead, stage, signal) : transport(playhead, signal);
  const banner = html(".banner", { role: "status" });

  function show(frame, glideMs) {
    const { about } = reel;
    const latest = frame.turn === about.turns;
    const context = { before: reel.peek(frame.turn - 1), glideMs, seat };
    for (const part of [stage, side, controls, comments]) part?.show(frame, about, context);
    const pause = seat?.paused && about.live ? "Move to play" : "";
    banner.textContent = latest && about.ending ? verdict(about.ending) : pause;
    banner.hidden = !banner.textContent;
    page.dataset.turn = frame.turn;
  }

  page.className = "game";
  put(
    page,
    html(".stage", {}, stage.element, banner),
    controls.element,
    html("aside.side", {}, side.top, comments?.elements, side.events, controls.legend),
  );

  const linked = Number.parseInt(place.get("turn"), 10);
  const usual = reel.about.live || seat ? reel.about.turns : 0;
  await seek(Number.isNaN(linked) ? usual : linked);
  if (signal.aborted || !(reel.about.live || seat)) return;

  const hear = (latest) => {
    const restarted = seat && latest.about.revision !== reel.about.revision;
    reel.hear(latest);
    seat = latest.controls;
    const glideMs = Math.min(latest.about.move_ms, LONGEST_GLIDE_MS);
    playhead.following ||= restarted;
    playhead.go(playhead.following ? latest.about.turns : playhead.turn, glideMs);
    return latest.about.live || Boolean(seat);
  };
  follow(reel.path, hear, signal);
}
