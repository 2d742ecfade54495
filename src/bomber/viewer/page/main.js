// Shows the page that the address names: the site's home, `#game=N&turn=T` or `#entrant=N`.
import { get } from "./api.js";
import { html, notify, put } from "./dom.js";
import { showEntrant } from "./entrant.js";
import { showGame } from "./game.js";
import { showLeague } from "./league.js";
import { showStandings } from "./standings.js";
import { showTables } from "./tables.js";
import { themeButton } from "./theme.js";

const main = document.querySelector("main");
const home = await get("home");
let leaving = new AbortController();

function nameStep(step) {
  document.title = [step, home.title, "bomber"].filter(Boolean).join(" · ");
  const trail = [html("a", { href: "#" }, home.title), step && html("span", {}, step)];
  put(document.getElementById("trail"), trail);
}

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const place = new URLSearchParams(location.hash.slice(1));
  const hasList = home.page !== "game" && home.page !== "play";
  const number = hasList ? Number(place.get("game")) : 1;
  nameStep(hasList && number ? `${home.page === "tables" ? "Table" : "Game"} ${number}` : "");
  const page = html("");
  put(main, page);
  try {
    if (number) await showGame(page, number, place, signal);
    else if (home.page === "tables") showTables(page, signal);
    else if (home.page === "standings") await showStandings(page, place, signal);
    else if (place.has("entrant")) await showEntrant(page, place, nameStep, signal);
    else await showLeague(page, signal);
  } catch (error) {
    put(page, html("p.card.empty", { role: "alert" }, error.message));
  }
}

put(document.getElementById("tools"), themeButton());
if (home.start && !location.hash) history.replaceState(null, "", `#${home.start}`);
addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => notify(event.reason.message));
route();
