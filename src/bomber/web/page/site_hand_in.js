// The card on which an entrant drops or chooses its bot, and which sends it.
import { unfinished } from "./api.js";
import { card, html } from "./dom.js";
import { chosen, dropped, formOf } from "./site_files.js";
import { bytes } from "./words.js";

const CUT_OFF =
  "The upload was cut off, or a file could not be read. Unless it shows among your hand-ins, try again.";

/** `fetch` cannot tell how much it has sent. */
function send(form, onprogress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = onprogress;
    request.onerror = request.onabort = () => reject(new Error(CUT_OFF));
    request.onload = () => {
      if (request.status === 200) return resolve();
      // A proxy refuses with a page of its own.
      const isOurs = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
      const other = `The site refused it (${request.status} ${request.statusText}). Tell the host.`;
      reject(new Error(isOurs ? request.responseText : other));
    };
    request.open("POST", "hand-in");
    request.send(form);
  });
}

/** `refresh` redraws the page, and resolves to the entrant as it now stands. */
export function handInCard(refresh, signal) {
  const bar = html("progress", { hidden: true, "aria-label": "Sent so far" });
  const [news, why] = [html("p.wrap", { role: "status" }), html("p.bad.wrap")];
  const limit = html("small.quiet");
  const chooser = (text, kind, attributes) => {
    const input = html("input", { type: "file", hidden: true, ...attributes });
    input.onchange = () => {
      if (input.files.length) handIn(chosen(input.files));
      input.value = ""; // so that the same file can be chosen again
    };
    return [html(kind, { onclick: () => input.click() }, text), input];
  };
  const buttons = html(
    "fieldset.row.wrap",
    {},
    chooser("Choose a file or zip", "button.primary", { multiple: true }),
    chooser("Choose a folder", "button", { webkitdirectory: true }),
  );
  const zone = html(".drop", {}, html("p", {}, "Drop your bot here"), buttons, limit);

  function say(text, kind = "") {
    [news.textContent, news.className] = [text, `wrap ${kind}`];
  }

  async function handIn(find) {
    if (buttons.disabled) return;
    [buttons.disabled, bar.hidden] = [true, false];
    bar.removeAttribute("value");
    say("Reading…");
    try {
      // A browser may not show a refusal that comes while it is still sending, so ask first.
      const own = await refresh();
      if (own.closed) return say("Nothing was handed in.", "bad");
      const [form, leftOut] = formOf(await find(own), own);
      await send(form, ({ loaded, total }) => {
        bar.value = loaded / total;
        say(`Sent ${bytes(loaded)} of ${bytes(total)}`);
      });
      const note = leftOut.length ? ` Left out, since it is made anew: ${leftOut.join(", ")}` : "";
      say(`Received.${note}`, "good");
    } catch (error) {
      say(error.message, "bad");
    } finally {
      [buttons.disabled, bar.hidden] = [false, true];
    }
    await refresh();
  }

  // The whole page takes a drop, since one that missed would make the browser open the file.
  const onDrag = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") handIn(dropped(event.dataTransfer));
  };
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag, { signal });
  const isSending = () => buttons.disabled;
  unfinished.add(isSending);
  signal.addEventListener("abort", () => unfinished.delete(isSending));
  addEventListener("beforeunload", (event) => isSending() && event.preventDefault(), {
    signal,
  });

  function show({ closed, most_bytes: most }) {
    [zone.hidden, why.textContent] = [Boolean(closed), closed ?? ""];
    limit.textContent = `A file, a folder or a zip, of up to ${bytes(most)}`;
  }

  return { element: card("Hand in", html(".stack", {}, zone, why, bar, news)), show };
}
