// The Bomberman canvas: it fits the board to its box, and glides from one scene to the next.
import { html } from "./dom.js";
import { colourOf } from "./seat_looks.js";
import { paintBlasts, paintBomb, paintFlames, paintPlayer } from "./sprites.js";
import { teamOf } from "./teams.js";
import { isDark } from "./theme.js";
import { PALETTES, paintTile } from "./tiles.js";

const ZOOMED_CELL = 30;
const LONGEST_SIDE = 4096; // pixels; phones refuse larger canvases
const GHOST = 0.4;
const FOGGED =
  "This game has fog, so its board shows once it is over. To watch it now, run the host with" +
  " --reveal.";
const SLIDES = [null, [0, -1], [0, 1], [-1, 0], [1, 0]];
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  #canvas = html("canvas", { role: "img", "aria-label": "The board" });
  #fogNotice = html("p.empty", {}, FOGGED);
  #showsBlasts = true;
  #terrain = document.createElement("canvas");
  #tiles = new Map();
  #painted = []; // the rows that #terrain shows
  #cell = 0; // in the device's pixels
  #shown;
  #animation;

  constructor(signal, zoomable = false) {
    this.element = html(".board", {}, this.#canvas, this.#fogNotice);
    const observer = new ResizeObserver(() => this.#refresh());
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("themechange", () => this.#refresh(true), { signal });
    if (zoomable) this.#canvas.onclick = (event) => this.#zoom(event);
  }

  show({ scene }, { rules }, { before, glideMs, seat } = {}) {
    this.#fogNotice.hidden = Boolean(scene);
    this.#canvas.hidden = !scene;
    const last = this.#shown?.scene;
    if (scene === last || !scene) return;
    const follows = last && last === before?.scene && !reducedMotion.matches;
    const glide = { start: performance.now(), ms: follows ? glideMs : 0 };
    this.#shown = { scene, before: follows ? last : scene, rules, glide, own: seat?.seat };
    this.element.style.setProperty("--shape", scene.rows[0].length / scene.rows.length);
    this.#refresh();
  }

  showBlasts(shown) {
    this.#showsBlasts = shown;
    this.#refresh();
  }

  get #palette() {
    return PALETTES[isDark() ? "dark" : "light"];
  }

  #zoom({ offsetX, offsetY }) {
    const [box, canvas] = [this.element, this.#canvas];
    const [x, y] = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
    if (this.#cell / devicePixelRatio >= ZOOMED_CELL && !box.matches(".zoomed")) return;
    box.classList.toggle("zoomed");
    this.#refresh();
    box.scrollLeft = x * canvas.clientWidth - box.clientWidth / 2;
    box.scrollTop = y * canvas.clientHeight - box.clientHeight / 2;
  }

  #refresh(repaint = false) {
    if (!this.#shown) return;
    const { rows } = this.#shown.scene;
    const [columns, box] = [rows[0].length, this.element];
    const fitting = Math.min(box.clientWidth / columns, box.clientHeight / rows.length);
    const size = box.matches(".zoomed") ? ZOOMED_CELL : fitting;
    const largest = Math.floor(LONGEST_SIDE / Math.max(columns, rows.length));
    const cell = Math.max(2, Math.min(Math.ceil(size * devicePixelRatio), largest));
    this.#canvas.style.width = `${size * columns}px`;
    this.#canvas.style.height = `${size * rows.length}px`;
    if (cell !== this.#cell || repaint) {
      [this.#cell, this.#painted] = [cell, []];
      this.#tiles.clear();
      for (const canvas of [this.#canvas, this.#terrain]) {
        [canvas.width, canvas.height] = [columns * cell, rows.length * cell];
      }
    }
    this.#paintTerrain(rows);
    this.#paint();
  }

  #tile(symbol, odd) {
    const [key, cell] = [symbol + odd, this.#cell];
    if (!this.#tiles.has(key)) {
      const tile = html("canvas", { width: cell, height: cell });
      const pen = tile.getContext("2d");
      pen.scale(cell, cell);
      paintTile(pen, symbol, odd, this.#palette);
      this.#tiles.set(key, tile);
    }
    return this.#tiles.get(key);
  }

  #paintTerrain(rows) {
    const [pen, cell] = [this.#terrain.getContext("2d"), this.#cell];
    rows.forEach((row, y) => {
      const old = this.#painted[y];
      for (let x = 0; row !== old && x < row.length; x++) {
        if (row[x] !== old?.[x]) pen.drawImage(this.#tile(row[x], (x + y) % 2), x * cell, y * cell);
      }
    });
    this.#painted = rows;
  }

  #paint() {
    const { scene, before, rules, glide, own } = this.#shown;
    const progress = glide.ms ? Math.min(1, (performance.now() - glide.start) / glide.ms) : 1;
    const between = (from, to) => from + (to - from) * progress;
    const pen = this.#canvas.getContext("2d");
    pen.resetTransform();
    pen.drawImage(this.#terrain, 0, 0);
    pen.scale(this.#cell, this.#cell);
    if (this.#showsBlasts) paintBlasts(pen, scene.blasts, rules.fuse);
    paintFlames(pen, scene.flames, rules.flame_time, progress, this.#palette);

    const isOwnSide = (seat) => (rules.teams ? teamOf(own).includes(seat) : seat === own);
    const paintSeats = (living) =>
      scene.players.forEach(([alive, x, y, lastX, lastY], index) => {
        if (alive !== living || x < 0) return;
        const [wasAlive, wasX, wasY] = before.players[index];
        const [fromX, fromY] = wasX < 0 ? [x, y] : [wasX, wasY];
        const onBomb = alive && scene.bombs.some((bomb) => bomb[0] === x && bomb[1] === y);
        paintPlayer(pen, between(fromX, x), between(fromY, y) - (onBomb ? 0.22 * progress : 0), {
          seat: index + 1,
          gaze: [x - lastX, y - lastY],
          fade: alive ? 1 : between(wasAlive ? 1 : GHOST, GHOST),
          halo: alive && own && isOwnSide(index + 1) && colourOf(own),
          cell: this.#cell / devicePixelRatio,
        });
      });
    paintSeats(false);
    for (const [x, y, turns, , owner, sliding] of scene.bombs) {
      const [dx, dy] = SLIDES[sliding] ?? [0, 0];
      const look = { turns, fuse: rules.fuse, owner, progress };
      paintBomb(pen, between(x - dx, x), between(y - dy, y), look);
    }
    paintSeats(true);

    cancelAnimationFrame(this.#animation);
    if (progress < 1) this.#animation = requestAnimationFrame(() => this.#paint());
  }
}
