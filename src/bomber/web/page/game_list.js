// The games behind a count, a page at a time.
import { exported, get } from "./api.js";
import { html, onChange } from "./dom.js";
import { readingPlace } from "./reading_place.js";
import { gameRow, gamesTable, seatsOf } from "./results.js";
import { update } from "./update.js";
import { count, plural } from "./words.js";

const PAGE_ROWS = 50;

let carried = null;

/** An export has each game once, and each list in one part. */
async function carriedList(name) {
  carried ??= get("results");
  const { games, lists } = await carried;
  const [total, numbers, amounts] = lists[name] ?? [null, [], []];
  return { games: numbers.map((number) => games[number]), amounts, total, next: null };
}

const sumOf = ({ amounts }) => amounts.reduce((sum, each) => sum + each, 0);
const isWhole = (list) => sumOf(list) >= list.total;
const canGoOn = (list) => list.next !== null && !isWhole(list);

/**
 * `of` follows `kind` in the server's path: nothing, an entrant, and then a rival or a report's row.
 * `total` is for the list's heading. `refresh` takes the contest's overview.
 */
export function gameList(kind, of, signal) {
  const [rows, total, state] = [html("tbody"), html("span"), html("p.empty", {}, "Looking…")];
  const note = html("p.quiet", { hidden: true });
  const more = html("button.more", { onclick: showMore, hidden: true });
  const resume = html("button", { onclick: showNewest }, "Show the newest");
  const held = html("p.row.tabs.quiet", { hidden: true }, "New games are left out.", resume);
  const part = (start) =>
    exported
      ? carriedList([kind, ...of].join("/"))
      : get(["results", kind, start, ...of].join("/"));
  const place = readingPlace();
  let [contest, sought] = [null, null];
  const isLeague = () => contest.format === "league";
  // New games would push down the older ones that the reader has asked for.
  const isHeld = () => isLeague() && !exported && place.list?.rowsWanted > PAGE_ROWS;

  function notesOn(list, shown) {
    const seats = shown.length ? seatsOf(of[0], shown[0].fixture) : 0;
    return [
      seats > 1 &&
        kind !== "repeated" &&
        `It takes ${seats} seats in a game, and each of them counts.`,
      exported &&
        shown.length > 0 &&
        !isWhole(list) &&
        `This export holds only ${count(list.games.length)} of these games.`,
      exported &&
        shown.some(({ replay }) => replay) &&
        shown.some(({ replay }) => !replay) &&
        "This page can play back only those with Watch.",
    ];
  }

  const render = onChange((list, labels) => {
    // A game may be of a version that came after the labels were read.
    const shown = list.games
      .slice(0, list.rowsWanted)
      .filter(({ fixture }) => Math.max(...fixture.entrants) < labels.length);
    update(
      rows,
      shown.map((game) => gameRow(game, labels, of[0])),
    );
    const isLooking = canGoOn(list) && list.games.length < list.rowsWanted;
    const differs = isWhole(list) && list.total > list.games.length;
    const games = differs && ` in ${plural(list.games.length, "game")}`;
    update(total, list.total !== null && [` · ${count(list.total)}`, games]);
    update(note, notesOn(list, shown).filter(Boolean).join(" "));
    update(state, isLooking ? "Looking…" : exported ? "This export holds none." : "None so far.");
    update(more, isLeague() ? "Older games" : "More games");
    [note.hidden, state.hidden] = [!note.textContent, shown.length > 0 && !isLooking];
    more.hidden = isLooking || !(canGoOn(list) || list.games.length > list.rowsWanted);
    held.hidden = !isHeld();
  });
  const draw = () => render(place.list, contest.labels);

  /** The server searches for only a moment at a time, so a rare kind takes many requests. */
  async function fill() {
    const { list } = place;
    draw();
    if (sought === list || !canGoOn(list) || list.games.length >= list.rowsWanted) return;
    sought = list;
    const { games, amounts, next } = await part(list.next).finally(() => {
      if (sought === list) sought = null;
    });
    if (signal.aborted || list !== place.list) return;
    list.games.push(...games);
    list.amounts.push(...amounts);
    list.next = next;
    fill();
  }

  function showMore() {
    place.list.rowsWanted += PAGE_ROWS;
    fill();
  }

  function showNewest() {
    place.list.rowsWanted = PAGE_ROWS;
    return refresh(contest);
  }

  /** Whether the rows so far may stay, now that the list begins with `first`. */
  function isStillGood(list, first) {
    const numberAt = ({ games }, at) => games[at]?.fixture.number;
    const startsAlike = first.games.every((_, at) => numberAt(first, at) === numberAt(list, at));
    if (!startsAlike || first.total < list.total) return false;
    // A league's new games come first, but one that is still being searched must get to an end.
    return !isLeague() || first.total === list.total || sought === list;
  }

  async function refresh(now) {
    contest = now;
    const first = !isHeld() && (await part(0));
    if (signal.aborted) return;
    const { list } = place;
    if (first && !isHeld()) {
      const isFull = !canGoOn(first) || first.games.length >= PAGE_ROWS;
      if (!list || (isFull && list.rowsWanted === PAGE_ROWS) || !isStillGood(list, first)) {
        place.list = { ...first, rowsWanted: list?.rowsWanted ?? PAGE_ROWS };
      } else if (!isLeague() && !exported) {
        // The run may have gone on since the search came to its end.
        list.total = first.total;
        list.next ??= (list.games.at(-1)?.fixture.number ?? 0) + 1;
      }
    }
    fill();
  }

  return { total, elements: [held, note, gamesTable(rows), state, more], refresh };
}
