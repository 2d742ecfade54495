// Shows the page that the address names: the site's home, or `#game=N&turn=T`.
import { get } from "./api.js";
import { html, notify, put } from "./dom.js";
import { showGame } from "./game.js";
import { showStandings } from "./standings.js";
import { showTables } from "./tables.js";
import { themeButton } from "./theme.js";

const main = document.querySelector("main");
const home = await get("home");
let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const place = new URLSearchParams(location.hash.slice(1));
  const hasList = home.page === "tables" || home.page === "standings";
  const number = hasList ? Number(place.get("game")) : 1;
  const step = hasList && number ? `${home.page === "tables" ? "Table" : "Game"} ${number}` : "";
  document.title = [step, home.title, "bomber"].filter(Boolean).join(" · ");
  const trail = [html("a", { href: "#" }, home.title), step && html("span", {}, step)];
  put(document.getElementById("trail"), trail);
  const page = html("");
  put(main, page);
  try {
    if (number) await showGame(page, number, place, signal);
    else if (home.page === "tables") showTables(page, signal);
    else await showStandings(page, place, signal);
  } catch (error) {
    put(page, html("p.card.empty", { role: "alert" }, error.message));
  }
}

put(document.getElementById("tools"), themeButton());
addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => notify(event.reason.message));
route();
