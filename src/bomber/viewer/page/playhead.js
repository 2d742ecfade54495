// Which turn is on show, and how it moves on.

import * as plugin from "./plugin.js";

const TURN_MS = plugin.TURN_MS ?? 400;
const STEP_MS = 110;

export class Playhead {
  turn = 0;
  speed = 1;
  playing = false;
  following = false; // stays on the latest turn of a live game
  #animation;

  /** `show(frame, ms)` draws a frame, gliding to it for `ms`. */
  constructor(frames, show, signal) {
    this.frames = frames;
    this.show = show;
    signal.addEventListener("abort", () => {
      this.#stop();
      this.show = () => {};
    });
  }

  async go(turn, glideMs = 0) {
    const wanted = Math.max(0, Math.min(turn, this.frames.about.turns));
    this.turn = wanted;
    const frame = this.frames.peek(wanted) ?? (await this.frames.load(wanted));
    if (frame && this.turn === wanted) this.show(frame, glideMs);
  }

  seek(turn, glideMs = 0) {
    this.#stop();
    this.following = turn >= this.frames.about.turns && this.frames.about.live;
    return this.go(turn, glideMs);
  }

  step(turns) {
    this.seek(this.turn + turns, STEP_MS);
  }

  toggle() {
    if (this.playing || (this.following && this.frames.about.live)) {
      this.#stop();
      this.go(this.turn);
      return;
    }
    this.playing = true;
    if (this.turn >= this.frames.about.turns && !this.frames.about.live) this.go(0);
    let [owed, before] = [1, performance.now()];
    const tick = async () => {
      const { turns, live, chunk_turns } = this.frames.about;
      const [now, turnMs] = [performance.now(), TURN_MS / this.speed];
      owed += Math.min(now - before, 250) / turnMs;
      before = now;
      const next = Math.min(this.turn + Math.floor(owed), turns);
      this.#animation = requestAnimationFrame(tick);
      if (owed < 1) return;
      owed %= 1;
      this.frames.load(Math.min(next + chunk_turns, turns));
      if (next === turns) {
        this.#stop();
        this.following = live;
      }
      if (this.frames.peek(next) || !this.playing) await this.go(next, turnMs);
      else await this.frames.load(next);
    };
    tick();
  }

  #stop() {
    this.playing = this.following = false;
    cancelAnimationFrame(this.#animation);
  }
}
