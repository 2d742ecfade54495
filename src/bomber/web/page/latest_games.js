// A league's games, the newest first.
import { exported, get } from "./api.js";
import { html, onChange } from "./dom.js";
import { readingPlace } from "./reading_place.js";
import { gameRow, gamesTable } from "./results.js";
import { update } from "./update.js";
import { count } from "./words.js";

/**
 * `refresh` takes the versions' labels, and the count that the list stands for. It leaves the list
 * alone while older games are shown.
 */
export function latestGames(kind, versions) {
  const rows = html("tbody");
  const none = html("p.empty", { hidden: true }, "None so far.");
  const more = html("button.more", { onclick: older, hidden: true }, "Older games");
  const resume = html("button", { onclick: newest }, "Show the newest");
  const held = html("p.row.tabs.quiet", { hidden: true }, "New games are left out.", resume);
  const short = html("small.quiet");
  const page = (before) => get(["latest", kind, before, ...versions].join("/"));
  const place = readingPlace();
  place.list ??= { games: [], next: null, looksBack: false };
  const { list } = place;
  let [labels, counted] = [[], null];

  const draw = onChange(({ games, next, looksBack }) => {
    update(
      rows,
      games.map((game) => gameRow(game, labels, versions[0])),
    );
    [none.hidden, more.hidden, held.hidden] = [games.length > 0, !next || exported, !looksBack];
    const limits = [
      next && `This export lists only the newest ${count(games.length)}.`,
      games.some(({ replay }) => !replay) && "This page can play back only those with Watch.",
    ];
    short.textContent = exported ? limits.filter(Boolean).join(" ") : "";
  });

  async function older() {
    const from = list.next;
    list.looksBack = true;
    const found = await page(from);
    if (list.next !== from) return;
    [list.games, list.next] = [[...list.games, ...found.games], found.next];
    draw(list);
  }

  function newest() {
    list.looksBack = false;
    return refresh(labels, null);
  }

  async function refresh(latestLabels, latestCount) {
    // The server may read through all games for a rare kind, so ask only once there is news.
    const isNew = kind === "all" || latestCount !== counted || latestLabels.length > labels.length;
    labels = latestLabels;
    const found = isNew && !list.looksBack && (await page(0));
    counted = latestCount;
    if (found && !list.looksBack) {
      // A game may be of a version that came after the labels were read.
      list.games = found.games.filter(
        ({ fixture }) => Math.max(...fixture.entrants) < labels.length,
      );
      list.next = found.next;
    }
    draw(list);
  }

  return { elements: [held, short, gamesTable(rows), none, more], refresh };
}
