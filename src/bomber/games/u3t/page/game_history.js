// The games that the analysis board has held, for Undo and Redo. A reload keeps them.
import { recall, remember } from "./storage.js";

const GAMES_KEPT = 300;

export class GameHistory {
  #games; // each is a game's text, and the moves up to where the board stood
  #at;

  constructor() {
    [this.#games, this.#at] = recall("sessionStorage", "games") ?? [[], -1];
  }

  /** Notes what is on the board. A change after Undo drops nothing: Undo leads to all of it. */
  note(text, moves) {
    const present = this.#games[this.#at];
    if (present?.text === text) present.moves = moves;
    else {
      if (this.peek(1)) this.#games.push(present);
      this.#games = [...this.#games, { text, moves }].slice(-GAMES_KEPT);
      this.#at = this.#games.length - 1;
    }
    remember("sessionStorage", "games", [this.#games, this.#at]);
  }

  /** The game one step back, with -1, or on, with 1. */
  peek(by) {
    return this.#games[this.#at + by];
  }

  step(by) {
    this.#at += by;
  }
}
