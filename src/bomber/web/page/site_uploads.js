// A hand-in on its way through the queue, the build and the check.
import { get, poll } from "./api.js";
import { card, html } from "./dom.js";
import { shortTime } from "./site_time.js";
import { update } from "./update.js";
import { bytes } from "./words.js";

export const isOver = ({ state }) => state === "in" || state === "failed";

export function stateTag({ state, place }) {
  const [kind, text] = {
    queued: ["past", place ? `number ${place} in the queue` : "queued"],
    building: ["past", "building and checking"],
    waiting: ["past", "waiting to be tried again"],
    in: ["good", "passed"],
    failed: ["bad", "failed"],
  }[state];
  return html(`span.tag.${kind}`, {}, text);
}

export const fileLink = ({ number, name }) =>
  html("a.link", { href: `api/uploads/${number}/file`, download: "", title: "Download" }, name);

export const uploadLink = ({ number }) => html("a.button", { href: `#upload=${number}` }, "Log");

/** It can be redrawn by `update`. A long log stays scrolled to its end. */
export function uploadCard(title, upload) {
  const { version, size, arrived, person, log } = upload;
  const name = version && html("b", {}, `Version ${version}`);
  const about = [fileLink(upload), `, ${bytes(size)}, ${shortTime(arrived)}, from `];
  return card(
    title,
    html(
      ".stack",
      {},
      html(".row.wrap", { role: "status" }, name, stateTag(upload)),
      html("small.quiet.about", {}, about, html("bdi", {}, person)),
      log && html(".code.build-log", { tabindex: 0 }, html("pre.wrap", {}, log)),
    ),
  );
}

export async function showUpload(page, place, signal) {
  let upload;
  async function look() {
    if (upload && isOver(upload)) return;
    upload = await get(`uploads/${Number(place.get("upload"))}`);
    update(page, uploadCard(`A hand-in of ${upload.entrant}`, upload));
  }
  await look();
  poll(look, signal);
}
