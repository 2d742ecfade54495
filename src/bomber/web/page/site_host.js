// The host's page. Its list draws only some rows, since there may be thousands of entrants.
import { get, poll } from "./api.js";
import { card, html, put } from "./dom.js";
import { readingPlace } from "./reading_place.js";
import { tile } from "./score_tables.js";
import { editDeadline, editEntrant } from "./site_host_forms.js";
import { deadlineTile, shortTime } from "./site_time.js";
import { stateTag, uploadLink } from "./site_uploads.js";
import { entrantLink } from "./standings.js";
import { update } from "./update.js";
import { bytes, count, plural } from "./words.js";

const ROWS = 50;
const QUEUE_ROWS = 5;
const REST_MS = 2; // between looks, for each entrant
const LOW_DISK = 2 ** 30;

const lacksBot = (row) => !(row.playing || row.failed || row.is_queued);
const FILTERS = {
  All: () => true,
  "Nothing handed in": lacksBot,
  "Build fails": (row) => row.failed && !row.is_retired,
  "Held back": (row) => row.held && !row.is_retired,
  Extended: (row) => row.extension,
  Retired: (row) => row.is_retired,
};

function tiles(state, onDeadline) {
  const enrolled = state.entrants.filter(({ people }) => people.length);
  const playing = enrolled.filter((row) => row.playing && !row.is_retired && !row.held);
  const deadline = deadlineTile(state.deadline);
  deadline.lastChild.append(" · ", html("button.link", { onclick: onDeadline }, "Change"));
  const toVoid = html("a.link", { href: "#games=void" }, "see why");
  const disk = tile("Disk", `${bytes(state.disk_free)} free`, `of ${bytes(state.disk_size)}`);
  disk.classList.toggle("bad", state.disk_free < LOW_DISK);
  const practice = `and ${plural(state.queued_practice, "practice game")}`;
  return html(
    ".tiles",
    {},
    tile("Playing", count(playing.length), `of ${count(enrolled.length)} enrolled`),
    tile("In the queue", plural(state.queued_uploads, "hand-in"), practice),
    tile("Void games", count(state.void), state.void ? toVoid : "scored for nobody"),
    disk,
    deadline,
  );
}

function queueCard({ uploads, queued_uploads: all }) {
  const row = (upload) => {
    const name = html(".row.wrap", {}, html("bdi.name", {}, upload.entrant), stateTag(upload));
    const about = html("small.quiet", {}, `${upload.name}, ${shortTime(upload.arrived)}`);
    return html(
      "li",
      { "data-key": upload.number },
      html(".what", {}, name, about),
      uploadLink(upload),
    );
  };
  const rest = all > QUEUE_ROWS && html("small.quiet", {}, `and ${count(all - QUEUE_ROWS)} more`);
  return (
    all > 0 && card("Queue", html("ul.items", {}, uploads.slice(0, QUEUE_ROWS).map(row)), rest)
  );
}

function entrantRow(row, onclick) {
  const { name, people, playing, failed, held, extension } = row;
  const tag = (kind, text) => html(`span.tag.${kind}`, {}, text);
  const tags = [
    row.is_baseline && tag("quiet", "baseline"),
    row.is_retired && tag("quiet", "retired"),
    playing && !row.is_retired && !held && tag("good", `version ${playing[0]} plays`),
    held && tag("bad", "held back"),
    failed && tag("bad", `version ${failed[0]} failed`),
    row.is_queued && tag("past", "in the queue"),
    lacksBot(row) && tag("quiet", "nothing handed in"),
    extension && tag("past", `until ${shortTime(extension)}`),
  ];
  const team = people.map(([, each, id]) => (id ? `${each} (${id})` : each)).join(", ");
  return html(
    "li",
    { "data-key": name },
    html(
      ".what",
      {},
      html(".row.wrap", {}, html("bdi.name", {}, name), tags),
      team && team !== name && html("small.quiet", {}, team),
      [held, failed?.[2]].map((why) => why && html("small.bad", {}, why)),
    ),
    html(
      ".row",
      {},
      failed && html("a.button", { href: entrantLink(failed[1]) }, "Log"),
      playing && html("a.button", { href: entrantLink(playing[1]) }, "Games"),
      html("button", { onclick, "aria-label": `Manage ${name}` }, "Manage"),
    ),
  );
}

export async function showHost(page, _, signal) {
  const [top, tabs, list] = [html(".summary"), html(".row.wrap"), html("ul.items")];
  const place = readingPlace();
  place.list ??= { filter: "All", sought: "", most: ROWS };
  const { list: wanted } = place;
  const choose = (changes) => {
    Object.assign(wanted, { most: ROWS }, changes);
    draw();
  };
  const search = html("input", {
    placeholder: "Find a name or an id",
    "aria-label": "Find a name or an id",
    value: wanted.sought,
    oninput: () => choose({ sought: search.value }),
  });
  const more = html("button.more", { onclick: () => choose({ most: wanted.most + ROWS }) });
  let [state, lookedAt] = [null, 0];

  function draw() {
    const { entrants, deadline, trouble } = state;
    update(
      top,
      trouble && card("The run is in trouble", html("p.bad.wrap", { role: "alert" }, trouble)),
      tiles(state, () => editDeadline(page, deadline, refresh)),
      queueCard(state),
    );
    const tab = ([filter, test]) => {
      const attributes = {
        onclick: () => choose({ filter }),
        "aria-pressed": `${filter === wanted.filter}`,
      };
      return html("button", attributes, `${filter} · ${count(entrants.filter(test).length)}`);
    };
    update(tabs, Object.entries(FILTERS).map(tab));
    const sought = wanted.sought.trim().toLowerCase();
    const isSought = ({ name, people }) =>
      [name, ...people.flatMap((person) => person.slice(1))]
        .join("\n")
        .toLowerCase()
        .includes(sought);
    const found = entrants.filter(FILTERS[wanted.filter]).filter(isSought);
    const row = (each) => entrantRow(each, () => editEntrant(page, each, deadline, refresh));
    const none = entrants.length ? "Nobody." : "Nobody yet. `bomber league enrol` adds a class.";
    update(list, found.length ? found.slice(0, wanted.most).map(row) : html("li.quiet", {}, none));
    more.hidden = found.length <= wanted.most;
    more.textContent = `Show more (${count(found.length - wanted.most)} left)`;
  }

  async function refresh() {
    state = await get("host");
    lookedAt = Date.now();
    draw();
  }

  await refresh();
  put(page, top, card("Entrants", html(".stack", {}, tabs, search, list), more));
  poll(async () => {
    const isDue = Date.now() - lookedAt > REST_MS * state.entrants.length;
    if (isDue && !document.hidden) await refresh();
  }, signal);
}
