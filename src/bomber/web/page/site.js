// A league's site: who is signed in, and the pages that only it has. Nothing else loads these files.
import { get } from "./api.js";
import { html, put } from "./dom.js";
import { showHost } from "./site_host.js";
import { showOwn } from "./site_own.js";
import { showPractice } from "./site_practice.js";
import { showSignIn, signIn, signOut } from "./site_sign_in.js";
import { setServerTime } from "./site_time.js";
import { showUpload } from "./site_uploads.js";
import { showWelcome } from "./site_welcome.js";

export { downloadsOf } from "./site_practice.js";

// By the word that follows `#`: a title, what draws it, and the roles that it is for.
const PAGES = {
  rules: ["Rules", showWelcome],
  "sign-in": ["Sign in", showSignIn],
  me: ["My bot", showOwn, "entrant"],
  upload: ["Hand-in", showUpload, "entrant", "host"],
  practice: ["Practice", showPractice, "entrant", "host"],
  host: ["Host", showHost, "host"],
};

const menu = html("nav.menu", { "aria-label": "Site" });
const who = html("bdi.who.quiet");
const styles = html("link", { rel: "stylesheet", href: "assets/site.css" });
const styled = new Promise((done) => {
  styles.onload = styles.onerror = done;
});
document.head.append(styles);
let me;

function firstPage({ role, own }) {
  if (role === "host") return "host";
  return own && own.uploads.length + own.versions.length > 0 ? "me" : "rules";
}

function drawMenu() {
  const link = (word, text = PAGES[word][0]) =>
    html("a", { href: `#${word}`, "aria-current": location.hash === `#${word}` && "page" }, text);
  put(
    menu,
    me.role !== "visitor" && link(me.own ? "me" : "host"),
    link("standings", "Standings"),
    link("rules"),
    me.role === "visitor" ? link("sign-in") : html("button", { onclick: signOut }, "Sign out"),
  );
}

/** Called before any page is shown. `token` is that of a link that was just opened, or null. */
export async function enter(token) {
  if (token !== null) await signIn(token);
  if (!me || !location.hash) {
    [me] = await Promise.all([get("me"), styled]);
    setServerTime(me.now);
    document.getElementById("tools").before(who, menu);
    who.textContent = me.role === "host" ? "The host" : (me.name ?? "");
  }
  if (!location.hash) history.replaceState(null, "", `#${firstPage(me)}`);
  drawMenu();
}

/** False if `place` is one of the viewer's own pages. */
export function show(page, place, nameStep, signal) {
  const word = Object.keys(PAGES).find((each) => place.has(each));
  if (!word) return false;
  const [title, draw, ...roles] = PAGES[word];
  const isAllowed = !roles.length || roles.includes(me.role);
  if (!isAllowed && me.role !== "visitor") throw new Error(`This page is for the ${roles[0]}.`);
  nameStep(isAllowed ? title : "Sign in");
  page.className = "run site";
  scrollTo(0, 0);
  return Promise.resolve((isAllowed ? draw : showSignIn)(page, place, signal));
}
