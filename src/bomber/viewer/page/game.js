// One game's page: a stage, its controls and the side panel, for a replay, a live game or play.
import { follow, get } from "./api.js";
import { html, put } from "./dom.js";
import { FrameCache } from "./frame_cache.js";
import { moveList } from "./move_list.js";
import { panel } from "./panel.js";
import { Playhead } from "./playhead.js";
import * as plugin from "./plugin.js";
import { textStage } from "./text_stage.js";
import { timeline } from "./timeline.js";
import { verdict } from "./words.js";

const LONGEST_GLIDE_MS = 250;

export async function showGame(page, number, place, signal) {
  const snapshot = await get(`games/${number}`);
  if (signal.aborted) return;
  const frames = new FrameCache(number, snapshot);
  const playhead = new Playhead(frames, show, signal);
  const seek = (turn) => playhead.seek(turn);
  let seat = snapshot.controls; // of the person who plays, if one does

  const stage = (plugin.makeStage ?? textStage)(signal, true);
  const cards = plugin.sideCards?.(frames, stage, seek, signal);
  const side = panel(seek);
  const controls = seat
    ? (plugin.playControls ?? moveList)(playhead, stage, signal)
    : timeline(playhead, signal);
  const banner = html(".banner", { role: "status" });

  function show(frame, glideMs) {
    const { about } = frames;
    const latest = frame.turn === about.turns;
    const context = { before: frames.peek(frame.turn - 1), glideMs, seat };
    for (const part of [stage, side, controls, cards]) part?.show(frame, about, context);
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
    html("aside.side", {}, side.top, cards?.elements, side.events, controls.legend),
  );

  const linked = Number.parseInt(place.get("turn"), 10);
  const usual = frames.about.live || seat ? frames.about.turns : 0;
  await seek(Number.isNaN(linked) ? usual : linked);
  if (signal.aborted || !(frames.about.live || seat)) return;

  const hear = (latest) => {
    const restarted = seat && latest.about.revision !== frames.about.revision;
    frames.hear(latest);
    seat = latest.controls;
    const glideMs = Math.min(latest.about.move_ms, LONGEST_GLIDE_MS);
    playhead.following ||= restarted;
    playhead.go(playhead.following ? latest.about.turns : playhead.turn, glideMs);
    return latest.about.live || Boolean(seat);
  };
  follow(frames.path, hear, signal);
}
