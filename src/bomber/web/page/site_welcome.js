// A first visit: the rules, the limits, a starter, and how to hand in.
import { get } from "./api.js";
import { card, html, put } from "./dom.js";
import { prose } from "./site_prose.js";
import { fullTime } from "./site_time.js";
import { bytes, count, plural } from "./words.js";

const LABELS = {
  starter: "Download the starter",
  python: "Python",
  javascript: "JavaScript",
  cpp: "C++",
  java: "Java",
  rust: "Rust",
};

const time = (ms) => (ms % 1000 ? `${count(ms)} ms` : `${count(ms / 1000)} s`);

function limits(told, deadline) {
  const { move_ms, total_ms, increment_ms, startup_ms, strikes, nodes } = told.clock;
  const misses = told.may_pass ? strikes : 1;
  const rows = {
    Deadline: deadline === null ? "none is set" : fullTime(deadline),
    "Bots in a game": count(told.seats),
    "Time for a move": move_ms ? time(move_ms) : !total_ms && "no limit",
    "Time for a game":
      total_ms && `${time(total_ms)}${increment_ms ? `, and ${time(increment_ms)} a move` : ""}`,
    "Time to start": startup_ms && time(startup_ms),
    "A bot is out after": misses && (misses > 1 ? `${misses} late moves in a row` : "1 late move"),
    "Nodes in a search": nodes && count(nodes),
    "Turns in a game": told.max_turns && `at most ${count(told.max_turns)}`,
    Memory: told.memory_mb ? `${count(told.memory_mb)} MB` : "no limit",
    "Threads and processes": told.tasks && count(told.tasks),
    "A bot can reach": told.is_confined && "its own files, and no network",
    "A hand-in": `${bytes(told.upload_bytes)} and ${plural(told.files, "file")}; ${bytes(told.unpacked_bytes)} unpacked`,
    "A build": `${count(told.build_seconds)} s for each command`,
    "Each hour": `${told.uploads_an_hour} hand-ins and ${told.games_an_hour} practice games`,
  };
  const row = ([name, value]) => value && [html("dt.quiet", {}, name), html("dd", {}, value)];
  return html(
    "dl.limits",
    {},
    Object.entries(rows)
      .filter(([, value]) => value)
      .map(row),
  );
}

function steps({ starters }, { role }) {
  const address = new URL(".", location.href).href;
  const starter = (name, number) =>
    html("a.button", { href: `api/starters/${number}`, download: "" }, LABELS[name] ?? name);
  const step = (...parts) => html("li", {}, html(".stack", {}, parts));
  const link = (href, text) => html("a.link", { href }, text);
  return html(
    "ol.first-steps",
    {},
    starters.length
      ? step(
          html("p", {}, "Download a starter: a small bot that already plays."),
          html(".row.wrap", {}, starters.map(starter)),
        )
      : step(html("p", {}, "Write a bot that speaks the game's protocol.")),
    step(
      html(
        "p",
        {},
        role === "visitor" ? [link("#sign-in", "Sign in"), ", and hand"] : "Hand",
        " in its file, folder or zip on ",
        role === "entrant" ? link("#me", "your page") : "your page",
        ". Or use a terminal, where TOKEN is what follows ",
        html("code", {}, "#token="),
        " in your link:",
      ),
      html("pre.code.wrap", {}, `bomber submit ${address} mybot --token TOKEN`),
      html(
        "pre.code.wrap",
        {},
        `curl -H "Authorization: Bearer TOKEN" -F file=@mybot.zip ${address}hand-in`,
      ),
    ),
    step(
      html(
        "p",
        {},
        "It is built and checked, and then plays. If it fails, your last good version plays on.",
      ),
    ),
  );
}

export async function showWelcome(page) {
  const [told, me] = await Promise.all([get("welcome"), get("me")]);
  const rules = told.rules.trim()
    ? prose(told.rules)
    : html(
        "p.quiet",
        {},
        me.role === "host"
          ? "Write the rules into rules.md, in the league's directory, and they show here."
          : "The host has not put the rules here.",
      );
  put(
    page,
    html("h1", {}, told.title),
    html(
      ".pair.top",
      {},
      html(
        ".stack",
        {},
        card("Rules", rules),
        told.protocol && card("Protocol", prose(told.protocol)),
      ),
      html(
        ".stack",
        {},
        card("Get started", steps(told, me)),
        card("Limits", limits(told, me.deadline)),
      ),
    ),
  );
}
