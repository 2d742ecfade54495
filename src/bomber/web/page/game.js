// One game's page: a stage, its controls and the side panel, for a replay, a live game or play.
import { follow, get } from "./api.js";
import { html, put } from "./dom.js";
import { FrameCache } from "./frame_cache.js";
import { bindKeys } from "./keys.js";
import { moveList } from "./move_list.js";
import { panel } from "./panel.js";
import { Playhead } from "./playhead.js";
import * as plugin from "./plugin.js";
import { status } from "./status.js";
import { textStage } from "./text_stage.js";
import { timeline } from "./timeline.js";

const LONGEST_GLIDE_MS = 250;

/** `path` is the game's under `api/`. `moreCards` takes its `about`, and adds to the side panel. */
export async function showGame(page, path, place, signal, moreCards) {
  const snapshot = await get(path);
  if (signal.aborted) return;
  const frames = new FrameCache(path, snapshot);
  const playhead = new Playhead(frames, show, signal);
  const [seek, toPresent] = [(turn) => playhead.seek(turn), () => playhead.toEnd()];
  let seat = snapshot.controls; // of the person who plays, if one does

  const stage = (plugin.makeStage ?? textStage)(signal, true);
  const cards = plugin.sideCards?.(frames, stage, seek, signal);
  const [head, side] = [status(toPresent), panel(seek)];
  const controls = seat
    ? (plugin.playControls ?? moveList)(playhead, stage, signal)
    : timeline(playhead, signal);

  function show(frame, glideMs) {
    const { about } = frames;
    const hasPresent = about.live || Boolean(seat);
    const looksBack = hasPresent && frame.turn < about.turns && !playhead.following;
    const context = { before: frames.peek(frame.turn - 1), glideMs, seat, looksBack };
    for (const part of [stage, head, side, controls, cards]) part?.show(frame, about, context);
    page.classList.toggle("looks-back", looksBack);
    page.dataset.turn = frame.turn;
  }

  const more = moreCards?.(frames.about);
  page.className = "game";
  put(
    page,
    head.element,
    html(".stage", {}, stage.element),
    controls.element,
    html("aside.side", {}, side.top, cards?.elements, side.bottom, more, controls.legend),
  );
  scrollTo(0, 0);
  bindKeys({ End: toPresent, Escape: () => (frames.about.live || seat) && toPresent() }, signal);
  addEventListener("troublechange", () => playhead.redraw(), { signal });

  // A game that is or was live opens as it now stands.
  const linked = Number.parseInt(place.get("turn"), 10);
  const usual = frames.about.was_live ? frames.about.turns : 0;
  await seek(Number.isNaN(linked) ? usual : linked);
  if (signal.aborted || !(frames.about.live || seat)) return;

  let turnCameAt = performance.now();
  const hear = (latest) => {
    const restarted = seat && latest.about.revision !== frames.about.revision;
    const isNewTurn = latest.about.turns !== frames.about.turns;
    frames.hear(latest);
    seat = latest.controls;
    // A move glides for as long as turns now take.
    const glideMs = Math.min(performance.now() - turnCameAt, LONGEST_GLIDE_MS);
    if (isNewTurn) turnCameAt = performance.now();
    playhead.following ||= restarted;
    playhead.go(playhead.following ? latest.about.turns : playhead.turn, glideMs);
    return latest.about.live || Boolean(seat);
  };
  follow(frames.path, hear, signal);
}
