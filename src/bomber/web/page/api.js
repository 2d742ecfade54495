// The page's one way to its data: a server, or the answers that an export carries.
import { notify } from "./dom.js";
import { setTrouble } from "./trouble.js";

const POLL_MS = 1500;
const RETRY_MS = 1000;
const SILENCE_MS = 4000; // a server that is alive says something sooner
const LAG_SECONDS = 3;
const REFUSED = 1008; // the code of a socket that was closed with a reason

const carried = document.getElementById("answers");
const answers = carried && JSON.parse(carried.textContent);

export const exported = Boolean(answers);

export class NoConnection extends Error {
  message = "There is no connection to bomber.";
}

/** Of the site that gave the page its scripts. */
export const siteIdentity = document.documentElement.dataset.site;
let heardAt = new Date();

/** Each says whether some work is under way that a reload would lose. */
export const unfinished = new Set();

/** What the page holds is of one site. If another answers at its address, it starts afresh. */
function hearFrom(identity) {
  heardAt = new Date();
  setTrouble("server", "");
  if (!identity || identity === siteIdentity) return true;
  if ([...unfinished].some((isUnderWay) => isUnderWay())) return true;
  location.reload();
  return false;
}

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    const since = heardAt.toLocaleTimeString();
    setTrouble("server", `No connection since ${since}: bomber may have stopped. Still trying.`);
    throw new NoConnection();
  });
  if (!hearFrom(response.headers.get("Bomber-Site"))) await new Promise(() => {});
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Finds out when the server goes, comes back or has another run, also on a page that is idle. */
export async function watchServer() {
  while (!exported) {
    await new Promise((wake) => setTimeout(wake, RETRY_MS));
    if (Date.now() - heardAt < POLL_MS + RETRY_MS) continue;
    await request("home", { signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => {});
  }
}

/** Whether `get` can answer. */
export const has = (path) => !answers || Object.hasOwn(answers, path);

export function get(path) {
  if (!answers) return request(path);
  if (!has(path)) return Promise.reject(new Error("This export does not hold that page."));
  const bytes = Uint8Array.from(atob(answers[path]), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export const post = (path, message) =>
  request(path, { method: "POST", body: JSON.stringify(message) });

/** Calls `look` again and again until `signal` aborts, and at once while `isUrgent` says so. */
export function poll(look, signal, isUrgent = () => false) {
  async function again() {
    if (signal.aborted) return;
    const failure = await look().then(
      () => null,
      (error) => error,
    );
    if (signal.aborted) return;
    const isRefused = failure && !(failure instanceof NoConnection);
    setTrouble(
      "answer",
      isRefused ? `The page cannot be brought up to date: ${failure.message}` : "",
    );
    setTimeout(again, isUrgent() && !failure ? 0 : POLL_MS);
  }
  signal.addEventListener("abort", () => setTrouble("answer", ""));
  if (!answers) setTimeout(again, isUrgent() ? 0 : POLL_MS);
}

let commands = Promise.resolve();

/**
 * Resolves to whether the command was taken. Commands go one at a time, so that a key's release
 * cannot overtake its press.
 */
export function send(command) {
  commands = commands
    .then(() => post("play", command))
    .then(
      () => true,
      (error) => notify(error.message),
    );
  return commands;
}

/** For a page that is closing. */
export const sendLast = (command) => navigator.sendBeacon("api/play", JSON.stringify(command));

export const openSocket = (path) =>
  new WebSocket(new URL(`api/${path}`, location.href.replace("http", "ws")));

/** Calls `hear` with each event, until `signal` aborts or `hear` returns false. It reconnects. */
export function follow(path, hear, signal) {
  let [socket, timer] = [null, null];

  function hangUp(message) {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
    setTrouble("feed", message);
  }

  function retry() {
    hangUp("The live feed is cut. Reconnecting.");
    timer = setTimeout(connect, RETRY_MS);
  }

  function take({ data }) {
    const { site: identity, lag, news } = JSON.parse(data);
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
    if (!hearFrom(identity)) return;
    setTrouble("feed", lag < LAG_SECONDS ? "" : `This is ${lag} s behind the games' host.`);
    if (news && hear(news) === false) hangUp("");
    else socket.send("next");
  }

  function connect() {
    socket = openSocket(`${path}/feed`);
    socket.onmessage = take;
    socket.onclose = ({ code, reason }) =>
      code === REFUSED ? hangUp(`The live feed has ended: ${reason}.`) : retry();
    timer = setTimeout(retry, 3 * SILENCE_MS);
  }

  connect();
  signal.addEventListener("abort", () => hangUp(""));
}
