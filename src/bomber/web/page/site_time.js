// Times, in the reader's zone. They come as seconds since 1970.
import { tile } from "./score_tables.js";
import { plural } from "./words.js";

let ahead = 0; // of the reader's clock, which may be wrong

export function setServerTime(now) {
  ahead = now - Date.now() / 1000;
}

const serverTime = () => Date.now() / 1000 + ahead;

const format = (options) => (seconds) => new Date(seconds * 1000).toLocaleString([], options);
const DAY_AND_TIME = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };

export const shortTime = format(DAY_AND_TIME);
export const fullTime = format({
  ...DAY_AND_TIME,
  weekday: "short",
  year: "numeric",
  timeZoneName: "short",
});

/** It is rounded down, so that nobody is told of more time than they have. */
function timeLeft(seconds) {
  const [days, hours, minutes] = [86400, 3600, 60].map((unit) => Math.floor(seconds / unit));
  if (days) return `${plural(days, "day")} ${hours % 24} h left`;
  if (hours) return `${hours} h ${minutes % 60} min left`;
  return minutes ? `${minutes} min left` : "Under a minute left";
}

export function deadlineTile(deadline) {
  if (deadline === null) return tile("Deadline", "None", "hand in at any time");
  const left = deadline - serverTime();
  return tile("Deadline", left < 0 ? "Passed" : timeLeft(left), fullTime(deadline));
}

/** The value of a `datetime-local` field. */
export function fieldValue(seconds) {
  if (!seconds) return "";
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16);
}
