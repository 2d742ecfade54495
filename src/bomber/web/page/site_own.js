// An entrant's own page.
import { get, poll, post } from "./api.js";
import { card, html, put } from "./dom.js";
import { countOf } from "./game_kinds.js";
import { tile } from "./score_tables.js";
import { handInCard } from "./site_hand_in.js";
import { practiceCard } from "./site_practice.js";
import { deadlineTile, setServerTime, shortTime } from "./site_time.js";
import { fileLink, isOver, stateTag, uploadCard, uploadLink } from "./site_uploads.js";
import { entrantLink } from "./standings.js";
import { update } from "./update.js";
import { count, measured, plural } from "./words.js";

const IDLE_MS = 10_000; // between looks while nothing is under way, since a whole class may look

function tiles({ deadline, own: { entrant, team, playing, held } }) {
  const people = team.length === 1 && team[0] === entrant ? "" : team.join(", ");
  const list = [tile("Entrant", entrant, people)];
  if (!playing)
    return [list, tile("Playing", "Nothing yet", "hand in a bot"), deadlineTile(deadline)];
  const { number, version, state, rank, games, withheld, rating, error95 } = playing;
  const faulted = countOf(playing, "faulted");
  const link = (kind, text) =>
    html("a.link", { href: `${entrantLink(number)}&games=${kind}` }, text);
  const links = [
    link(playing.void ? "scored" : "all", plural(games, "game")),
    " · ",
    link("lost", `${count(playing.losses)} lost`),
    " · ",
    html(faulted ? "span.bad" : "span", {}, link("faulted", plural(faulted, "fault"))),
  ];
  const title = state === "retired" ? "Retired" : held ? "Held back" : "Playing";
  const isRanked = rank * games > 0 && !withheld;
  const interval = error95 === null ? "" : ` ± ${measured(error95, error95)}`;
  return [
    list,
    tile(title, `Version ${version}`, links),
    isRanked &&
      tile("Rank", count(rank), rating !== null && `rated ${measured(rating, error95)}${interval}`),
    deadlineTile(deadline),
  ];
}

function handIns({ uploads, versions, playing, closed }, goBack) {
  const row = (upload) => {
    const { version, state, arrived, person } = upload;
    const plays = version === playing?.version && playing.state === "playing";
    const number = state === "in" ? versions[version - 1] : undefined;
    const name = html(
      "b",
      {},
      version ? `Version ${version}` : isOver(upload) ? "Not taken" : "New",
    );
    const about = [fileLink(upload), `, ${shortTime(arrived)}, from `, html("bdi", {}, person)];
    const back = { onclick: (event) => goBack(upload, event.target), title: "Hand it in again" };
    return html(
      "li",
      { "data-key": upload.number },
      html(
        ".what",
        {},
        html(
          ".row.wrap",
          {},
          name,
          plays ? html("span.tag.good", {}, "playing") : stateTag(upload),
        ),
        html("small.quiet", {}, about),
      ),
      html(
        ".row",
        {},
        state === "in" && !plays && !closed && html("button", back, "Go back to it"),
        number !== undefined && html("a.button", { href: entrantLink(number) }, "Games"),
        uploadLink(upload),
      ),
    );
  };
  return uploads.length > 0 && card("Hand-ins", html("ul.items", {}, uploads.map(row)));
}

export async function showOwn(page, _, signal) {
  const [top, latest, earlier] = [html(".summary"), html(".summary"), html(".summary")];
  const [handIn, practice] = [handInCard(refresh, signal), practiceCard()];
  let [me, upload, busyUntil, lookedAt, looks] = [null, null, 0, 0, 0];

  async function goBack({ number }, button) {
    button.disabled = true;
    await post(`uploads/${number}/again`, null).finally(refresh);
    latest.scrollIntoView({ block: "nearest" });
  }

  function drawTop() {
    const { held } = me.own;
    const why = held && card("Why it gets no games", html("p.bad.wrap", {}, held));
    update(top, html(".tiles", {}, tiles(me)), why);
  }

  async function refresh() {
    const look = ++looks;
    const now = await get("me");
    const [newest] = now.own.uploads;
    const isKnown = upload?.number === newest?.number && (!upload || isOver(upload));
    const withLog = isKnown ? upload : await get(`uploads/${newest.number}`);
    if (look !== looks) return now.own;
    [me, upload, lookedAt] = [now, withLog, Date.now()];
    const { own } = me;
    // The standings follow a finished hand-in a moment later.
    const isBusy = !own.uploads.every(isOver) || own.practice.some(({ place }) => place);
    if (isBusy || !isKnown) busyUntil = Date.now() + IDLE_MS / 2;
    setServerTime(me.now);
    drawTop();
    // The server would name the deadline in its own zone.
    const isLate = me.deadline !== null && me.now > me.deadline;
    handIn.show(isLate ? { ...own, closed: "The deadline has passed." } : own);
    update(latest, upload && uploadCard("Latest hand-in", upload));
    update(earlier, handIns(own, goBack));
    await practice.show(own);
    return own;
  }

  await refresh();
  const columns = [
    [handIn.element, latest],
    [practice.element, earlier],
  ];
  put(
    page,
    top,
    html(
      ".pair.top",
      {},
      columns.map((cards) => html(".stack", {}, cards)),
    ),
  );
  poll(async () => {
    const isDue = lookedAt < busyUntil || Date.now() - lookedAt > IDLE_MS;
    if (isDue && !document.hidden) await refresh();
    else drawTop();
  }, signal);
}
