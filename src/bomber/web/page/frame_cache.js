// A game's frames, fetched a chunk at a time and kept for a while.
import { get } from "./api.js";

const FRAMES_KEPT = 4096;

export class FrameCache {
  #frames = new Map();
  #requests = new Map();

  constructor(path, snapshot) {
    this.path = path;
    this.hear(snapshot);
  }

  hear({ about, frame }) {
    if (about.revision !== this.about?.revision) {
      this.#frames = new Map();
      this.#requests = new Map();
    }
    this.about = about;
    this.#keep(frame, this.#frames);
  }

  peek(turn) {
    return this.#frames.get(turn);
  }

  /** Nothing if the frame is unknown, or was fetched while its actions were still secret. */
  fresh(turn) {
    const frame = this.peek(turn);
    return frame?.withheld && turn <= this.about.public_turns ? undefined : frame;
  }

  /** Resolves to nothing if the game was taken back meanwhile. */
  async load(turn) {
    // A request that was already under way may predate a live game's turn, hence a second.
    for (let tries = 0; tries < 2 && turn <= this.about.turns && !this.fresh(turn); tries++) {
      await this.#request(Math.floor(turn / this.about.chunk_turns));
    }
    return this.peek(turn);
  }

  #request(chunk) {
    const [frames, requests] = [this.#frames, this.#requests];
    const keepAll = (answer) => {
      let rows;
      for (const frame of answer) {
        const { scene } = frame;
        if (scene?.rows) rows = scene.rows = scene.rows.map((row, y) => row ?? rows[y]);
        this.#keep(frame, frames);
      }
    };
    if (!requests.has(chunk)) {
      const request = get(`${this.path}/chunks/${chunk}`).then(keepAll);
      requests.set(
        chunk,
        request.finally(() => requests.delete(chunk)),
      );
    }
    return requests.get(chunk);
  }

  #keep(frame, frames) {
    frames.set(frame.turn, frame);
    if (frames.size > FRAMES_KEPT) frames.delete(frames.keys().next().value);
  }
}
