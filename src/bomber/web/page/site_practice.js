// Unrated games: asking for one, waiting for it, and watching it.
import { get, NoConnection, post } from "./api.js";
import { card, html, onChange, put } from "./dom.js";
import { showGame } from "./game.js";
import { shortTime } from "./site_time.js";
import { update } from "./update.js";
import { plural, spaced, verdict } from "./words.js";

const WAIT_MS = 500;
const LISTED = 5;

async function saveLog(path) {
  const href = URL.createObjectURL(new Blob([await get(`${path}/log`)], { type: "text/plain" }));
  html("a", { href, download: `${path.replace(/s?\//, "-")}.log` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A card for the game at `path`. Those who are shown its seed are those who get its files. */
export const downloadsOf = (path) => (about) =>
  about.seed !== null &&
  card(
    "Download",
    html(
      ".row",
      {},
      html("a.button", { href: `api/${path}/replay`, download: "" }, "Replay"),
      html("button", { onclick: () => saveLog(path) }, "Log"),
    ),
  );

const against = ({ rivals }) => html("bdi.name", {}, [...new Set(rivals)].join(", ") || "Alone");

function progress({ state, place, game, error }) {
  if (state === "queued") return place ? `Number ${place} in the queue` : "Queued";
  if (state === "playing") return "Playing now";
  if (error || !game?.result) return html("span.bad", {}, error ?? game?.error ?? "Not played");
  const faults = game.result.players.filter(({ status }) => status !== "ok");
  const fault = ({ name, status }) => html("span.bad", {}, `, ${name} ${spaced(status)}`);
  return [verdict(game.result), faults.map(fault)];
}

const isOver = ({ state }) => state === "done" || state === "failed";

function listed(asked) {
  const canOpen = !isOver(asked) || asked.game?.replay;
  const news = html("small.quiet", {}, `${shortTime(asked.asked)} · `, progress(asked));
  return html(
    "li",
    { "data-key": asked.number },
    html(".what", {}, against(asked), news),
    canOpen && html("a.button", { href: `#practice=${asked.number}` }, "Watch"),
  );
}

export function practiceCard() {
  const rivals = html("select", { onfocus: loadRivals });
  const choice = html("label", {}, "Against", rivals);
  const play = html("button.primary", {}, "Play");
  const [note, list] = [html("small.quiet"), html("ul.items")];
  const problem = html("p.bad.wrap", { role: "alert" });
  const more = html("button.more", { onclick: showAll }, "Older games");
  let [own, most] = [null, LISTED];

  const drawRivals = onChange((opponents) => {
    const group = (label, wanted) => {
      const some = opponents.filter((each) => each.is_baseline === wanted);
      // The entrant itself comes last.
      some.sort((a, b) => (a.name === own.entrant) - (b.name === own.entrant));
      const options = some.map(({ name }) => html("option", { value: name }, name));
      return some.length > 0 && html("optgroup", { label }, options);
    };
    choice.hidden = !opponents.length; // as in a game for one
    const before = rivals.value;
    put(rivals, group("Baselines", true), group("Entrants", false));
    if (opponents.some(({ name }) => name === before)) rivals.value = before;
  });

  async function loadRivals() {
    drawRivals(await get("opponents"));
  }

  async function onsubmit(event) {
    event.preventDefault();
    play.disabled = true;
    try {
      location.hash = `practice=${(await post("practice", { rivals: [rivals.value] })).number}`;
    } catch (error) {
      [problem.textContent, play.disabled] = [error.message, false];
    }
  }

  function showAll() {
    most = Infinity;
    show(own);
  }

  function show(latest) {
    const isNew = !own || own.playing?.number !== latest.playing?.number;
    own = latest;
    const plays = own.playing?.state === "playing" && !own.held;
    [form.hidden, play.disabled] = [!plays, !own.games_left];
    note.textContent = plays
      ? `It is not rated. You have ${plural(own.games_left, "game")} left this hour.`
      : "You can practise once you have a version that plays.";
    update(list, own.practice.slice(0, most).map(listed));
    more.hidden = own.practice.length <= most;
    return isNew && plays && loadRivals();
  }

  const form = html("form.row.fields", { onsubmit }, choice, play);
  return { element: card("Practice", html(".stack", {}, form, note, problem, list), more), show };
}

export async function showPractice(page, place, signal) {
  const path = `practice/${Number(place.get("practice"))}`;
  const draw = (asked) => {
    const back = html("a.button", { href: "#" }, "Back");
    const lines = [
      html("p", {}, asked.rivals.length > 0 && "Against ", against(asked)),
      html("p.wrap", { role: "status" }, progress(asked)),
      !isOver(asked) && [
        html("progress"),
        html("small.quiet", {}, "It opens here once it is played."),
      ],
    ];
    update(
      page,
      html(".narrow", {}, card("Practice", html(".stack", {}, lines, html("p", {}, back)))),
    );
  };
  while (!signal.aborted) {
    const asked = await get(`${path}/state`).catch((error) => {
      if (!(error instanceof NoConnection)) throw error;
    });
    if (asked?.game?.replay) return showGame(page, path, place, signal, downloadsOf(path));
    if (asked) draw(asked);
    if (asked && isOver(asked)) return;
    // One that is far back in the queue asks less often.
    await new Promise((wake) => setTimeout(wake, WAIT_MS * Math.min(asked?.place ?? 2, 6)));
  }
}
