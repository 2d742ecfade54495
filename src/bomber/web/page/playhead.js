// Which turn is on show, and how it moves on.

const STEP_MS = 110;

export class Playhead {
  turn = 0;
  speed = 1;
  playing = false;
  following = false; // stays on the latest turn of a live game
  #animation;
  #shown;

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
    const frame = this.frames.fresh(wanted) ?? (await this.#load(wanted));
    if (!frame || this.turn !== wanted) return;
    this.#shown = frame;
    this.show(frame, glideMs);
  }

  /** Draws the turn on show again. */
  redraw() {
    if (this.#shown) this.show(this.#shown, 0);
  }

  toEnd() {
    return this.seek(this.frames.about.turns);
  }

  /** If the turn cannot be had, the controls go back to the one on show. */
  async #load(turn) {
    try {
      return await this.frames.load(turn);
    } catch (error) {
      this.#stop();
      this.turn = this.#shown?.turn ?? 0;
      this.redraw();
      throw error;
    }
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
      const { turns, live, chunk_turns, pace_ms } = this.frames.about;
      const [now, turnMs] = [performance.now(), pace_ms / this.speed];
      owed += Math.min(now - before, 250) / turnMs;
      before = now;
      const next = Math.min(this.turn + Math.floor(owed), turns);
      this.#animation = requestAnimationFrame(tick);
      if (owed < 1) return;
      owed %= 1;
      this.frames.load(Math.min(next + chunk_turns, turns)).catch(() => {});
      if (next === turns) {
        this.#stop();
        this.following = live;
      }
      if (this.frames.fresh(next) || !this.playing) await this.go(next, turnMs);
      else await this.#load(next);
    };
    tick();
  }

  #stop() {
    this.playing = this.following = false;
    cancelAnimationFrame(this.#animation);
  }
}
