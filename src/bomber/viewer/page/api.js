// The page's one way to its data: a server, or the answers that an export carries.
import { notify } from "./dom.js";

const POLL_MS = 1500;

const carried = document.getElementById("answers");
const answers = carried && JSON.parse(carried.textContent);

export const exported = Boolean(answers);

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("bomber is no longer serving this page.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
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

/** Calls `look` again and again, until `signal` aborts or `look` gives false. */
export function poll(look, signal) {
  const again = async () => {
    if (!signal.aborted && (await look()) !== false) setTimeout(again, POLL_MS);
  };
  if (!answers) setTimeout(again, POLL_MS);
}

let commands = Promise.resolve();

/** Commands go one at a time, so that a key's release cannot overtake its press. */
export function send(command) {
  const post = () => request("play", { method: "POST", body: JSON.stringify(command) });
  commands = commands.then(post).catch((error) => notify(error.message));
}

/** Calls `hear` with each event, until `signal` aborts or `hear` returns false. */
export function follow(path, hear, signal) {
  const source = new EventSource(`api/${path}/events`);
  source.onmessage = (event) => {
    if (hear(JSON.parse(event.data)) === false) source.close();
  };
  source.onerror = () => {
    source.close();
    notify("The live feed has ended. Reload to try again.");
  };
  signal.addEventListener("abort", () => source.close());
}
