// A league's games, the newest first.
import { get } from "./api.js";
import { html, onChange, put } from "./dom.js";
import { gameRow, gamesTable } from "./results.js";

/** `refresh` takes the versions' labels. It leaves the list alone once older games were asked for. */
export function latestGames(kind, versions) {
  const rows = html("tbody");
  const none = html("p.empty", { hidden: true }, "There is no such game.");
  const more = html("button.more", { onclick: older, hidden: true }, "Older games");
  const page = (before) => get(["latest", kind, before, ...versions].join("/"));
  let [labels, next, looksBack] = [[], null, false];

  const drawNewest = onChange((games) => {
    put(
      rows,
      games.map((game) => gameRow(game, labels)),
    );
    none.hidden = games.length > 0;
  });

  async function older() {
    [looksBack, more.disabled] = [true, true];
    const found = await page(next);
    rows.append(...found.games.map((game) => gameRow(game, labels)));
    [next, more.hidden, more.disabled] = [found.next, !found.next, false];
  }

  async function refresh(latestLabels) {
    labels = latestLabels;
    if (looksBack) return;
    const found = await page(0);
    if (looksBack) return;
    // A game may be of a version that came after the labels were read.
    drawNewest(found.games.filter(({ fixture }) => Math.max(...fixture.entrants) < labels.length));
    [next, more.hidden] = [found.next, !found.next];
  }

  return { elements: [gamesTable(rows), none, more], refresh };
}
