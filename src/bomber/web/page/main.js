// Shows the page that the address names: the site's home, `#game=N&turn=T`, `#entrant=N`,
// `#report=N&by=FACT` or `#analyse=GAME`. site.js has those of a league's site.
import { get, NoConnection, siteIdentity, watchServer } from "./api.js";
import { showContest } from "./contest.js";
import { html, notify, put } from "./dom.js";
import { showEntrant } from "./entrant.js";
import { showGame } from "./game.js";
import { releaseClickedButtons } from "./keys.js";
import * as plugin from "./plugin.js";
import { showReport } from "./report.js";
import { showTables } from "./tables.js";
import { themeButton } from "./theme.js";

const main = document.querySelector("main");
let [home, site, leaving] = [null, null, new AbortController()];
let linkToken = null; // kept until the server can be reached

function nameStep(step) {
  document.title = [step, home.title, "bomber"].filter(Boolean).join(" · ");
  const trail = [html("a", { href: "#" }, home.title), step && html("span", {}, step)];
  put(document.getElementById("trail"), trail);
}

/** A narrow screen shows only the words before the colon. */
function sayWhatIsLeftOut(words) {
  const line = document.getElementById("left-out");
  const [view, details] = words.split(":");
  put(line, view, html("span", {}, `:${details}`));
  [line.title, line.hidden] = [words, false];
}

/** A server forgets its older tables. */
function leaveTable(number, error, signal) {
  if (error instanceof NoConnection || signal.aborted) throw error;
  notify(`Table ${number} cannot be shown: ${error.message}.`);
  location.replace("#");
}

/** A table or a turn of an earlier live run means nothing in the present one. */
function keepToPresentRun() {
  const isStale = history.state && history.state.run !== siteIdentity;
  history.replaceState({ run: siteIdentity }, "", isStale ? location.pathname : location.href);
}

function show(page, place, signal) {
  nameStep("");
  if (home.page === "waiting") {
    return put(page, html("p.card.empty", {}, "No run has begun here. It will show once it has."));
  }
  const shown = site?.show(page, place, nameStep, signal);
  if (shown) return shown;
  if (plugin.showAnalysis && (home.page === "analysis" || place.has("analyse"))) {
    if (home.page !== "analysis") nameStep("Analysis");
    return plugin.showAnalysis(page, place, home.opened_with, signal);
  }
  if (home.page === "game" || home.page === "play") return showGame(page, "games/1", place, signal);
  const number = Number(place.get("game"));
  if (number) {
    nameStep(`${home.page === "tables" ? "Table" : "Game"} ${number}`);
    const path = `games/${number}`;
    const game = showGame(page, path, place, signal, site?.downloadsOf(path));
    return home.page === "tables" ? game.catch((error) => leaveTable(number, error, signal)) : game;
  }
  if (home.page === "tables") return showTables(page, signal);
  if (place.has("report")) return showReport(page, place, nameStep, signal);
  if (place.has("entrant")) return showEntrant(page, place, nameStep, signal);
  return showContest(page, place, signal);
}

/** A link's token leaves the address before anything else is done. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token !== null) history.replaceState(null, "", "#sign-in");
  return token;
}

async function route() {
  linkToken = takeToken() ?? linkToken;
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const page = html("");
  put(main, page);
  try {
    if (!home) {
      home = await get("home");
      if (home.left_out && !home.takes_hand_ins) sayWhatIsLeftOut(home.left_out);
      if (home.lacks) main.before(html("p.card.bad.lacks", { role: "alert" }, home.lacks));
      if (home.start && !location.hash) history.replaceState(null, "", `#${home.start}`);
    }
    if (home.is_live) keepToPresentRun();
    if (home.takes_hand_ins) {
      site ??= await import("./site.js");
      await site.enter(linkToken);
      linkToken = null;
      if (signal.aborted) return;
    }
    await show(page, new URLSearchParams(location.hash.slice(1)), signal);
  } catch (error) {
    page.className = "";
    put(page, html("p.card.empty", { role: "alert" }, error.message));
    if (error instanceof NoConnection) addEventListener("troublechange", route, { signal });
  }
}

put(document.getElementById("tools"), themeButton());
releaseClickedButtons();
addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => {
  // The header already says that there is no connection, and a notice would cover it.
  if (event.reason instanceof NoConnection) event.preventDefault();
  else notify(event.reason.message);
});
watchServer();
route();
