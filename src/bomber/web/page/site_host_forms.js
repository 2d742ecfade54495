// What the host can change: the deadline, and an entrant's extension, links and place in the league.
import { post } from "./api.js";
import { copyText, html, put } from "./dom.js";
import { fieldValue, fullTime } from "./site_time.js";

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Opens a dialog. `fill` takes a function that carries a change out, and says how it went. */
function openDialog(page, title, refresh, fill) {
  const news = html("p.wrap", { role: "status" });
  async function act(work) {
    try {
      [news.textContent, news.className] = [await work(), "wrap good"];
    } catch (error) {
      [news.textContent, news.className] = [error.message, "wrap bad"];
    }
    await refresh();
  }
  const close = html("button.push", { onclick: () => dialog.close() }, "Close");
  const head = html(".row", {}, html("h3.name", {}, title), close);
  const dialog = html(
    "dialog.card",
    { "aria-label": title, onclose: () => dialog.remove() },
    html(".stack", {}, head, fill(act), news),
  );
  page.append(dialog);
  dialog.showModal();
}

/** `entrant` is null for the deadline of all. */
function timeForm(what, seconds, entrant, act) {
  const field = html("input", {
    type: "datetime-local",
    required: true,
    value: fieldValue(seconds),
  });
  const set = (time) =>
    act(async () => {
      await post("host/deadline", { time, entrant });
      field.value = fieldValue(time);
      return time === null ? `${what} cleared.` : `${what} set to ${fullTime(time)}.`;
    });
  const onsubmit = (event) => {
    event.preventDefault();
    set(new Date(field.value).getTime() / 1000);
  };
  return html(
    "form.row.wrap.fields",
    { onsubmit },
    html("label", {}, `${what}, in ${ZONE} time`, field),
    html("button.primary", {}, "Set"),
    html("button", { type: "button", onclick: () => set(null) }, "Clear"),
  );
}

export const editDeadline = (page, deadline, refresh) =>
  openDialog(page, "The deadline", refresh, (act) => timeForm("Deadline", deadline, null, act));

function personRow([number, name, id], act) {
  const shown = html(".row.fresh");
  async function renew() {
    const link = await post(`host/people/${number}/renew`, null);
    const field = html("input", { readonly: true, value: link, "aria-label": "New link" });
    const copy = async () => {
      field.select();
      if (!(await copyText(link))) throw new Error("The browser allows no copying; do it by hand.");
      return "Copied.";
    };
    put(shown, field, html("button", { onclick: () => act(copy) }, "Copy"));
    field.select();
    return `Give this link to ${name}. It is shown only once.`;
  }
  const onclick = () => confirm(`The link that ${name} has now will stop working.`) && act(renew);
  const who = html(".what", {}, html("bdi.name", {}, name), id && html("small.quiet", {}, id));
  return html("li", {}, who, html("button", { onclick }, "Renew link"), shown);
}

export function editEntrant(page, entrant, deadline, refresh) {
  const { name, people, playing, is_retired: isRetired, extension } = entrant;
  const warning = `Retire ${name}? It gets no more games, and cannot hand in.`;
  const retire = async () =>
    (await post("host/retire", name)) ? `${name} is retired.` : `${name} was not playing.`;
  const note =
    deadline === null
      ? "An extension counts only once there is a deadline."
      : `The deadline of all is ${fullTime(deadline)}. An extension never makes it earlier.`;
  openDialog(page, name, refresh, (act) => [
    people.length > 0 && [
      html(
        "ul.items",
        {},
        people.map((person) => personRow(person, act)),
      ),
      timeForm("Extension", extension, name, act),
      html("small.quiet", {}, note),
    ],
    playing &&
      !isRetired &&
      html(
        "p",
        {},
        html("button.bad", { onclick: () => confirm(warning) && act(retire) }, "Retire"),
      ),
  ]);
}
