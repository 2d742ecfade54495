// Which turn is on show, and how it moves on.

const TURN_MS = { bomberman: 125, u3t: 800, engine: 400 };
const STEP_MS = 110;

export class Playhead {
  turn = 0;
  speed = 1;
  playing = false;
  following = false; // stays on the latest turn of a live game
  #animation;

  /** `show(frame, ms)` draws a frame, gliding to it for `ms`. */
  constructor(reel, show, signal) {
    this.reel = reel;
    this.show = show;
    signal.addEventListener("abort", () => {
      this.#stop();
      this.show = () => {};
    });
  }

  async go(turn, glideMs = 0) {
    const wanted = Math.max(0, Math.min(turn, this.reel.about.turns));
    this.turn = wanted;
    const frame = this.reel.peek(wanted) ?? (await this.reel.load(wanted));
    if (frame && this.turn === wanted) this.show(frame, glideMs);
  }

  seek(turn, glideMs = 0) {
    this.#stop();
    this.following = turn >= this.reel.about.turns && this.reel.about.live;
    return this.go(turn, glideMs);
  }

  step(turns) {
    this.seek(this.turn + turns, STEP_MS);
  }

  toggle() {
    if (this.playing || (this.following && this.reel.about.live)) {
      this.#stop();
      this.go(this.turn);
      return;
    }
    this.playing = true;
    if (this.turn >= this.reel.about.turns && !this.reel.about.live) this.go(0);
    let [owed, before] = [1, performance.now()];
    const tick = async () => {
      const { game, turns, live, chunk_turns } = this.reel.about;
      const [now, turnMs] = [performance.now(), TURN_MS[game] / this.speed];
      owed += Math.min(now - before, 250) / turnMs;
      before = now;
      const next = Math.min(this.turn + Math.floor(owed), turns);
      this.#animation = requestAnimationFrame(tick);
      if (owed < 1) return;
      owed %= 1;
      this.reel.load(Math.min(next + chunk_turns, turns));
      if (next === turns) {
        this.#stop();
        this.following = live;
      }
      if (this.reel.peek(next) || !this.playing) await this.go(next, turnMs);
      else await this.reel.load(next);
    };
    tick();
  }

  #stop() {
    this.playing = this.following = false;
    cancelAnimationFrame(this.#animation);
  }
}
