// How the game stands, and whether the turn on show is its present. It never covers the board.
import { html } from "./dom.js";
import { markText } from "./seats.js";
import { trouble } from "./trouble.js";
import { update } from "./update.js";
import { count, reasonOf, verdict } from "./words.js";

export const liveTag = () =>
  trouble() ? html("span.tag.quiet", {}, "out of date") : html("span.tag.bad", {}, "● live");

const whyNoResult = ({ was_live }) =>
  was_live ? "The game stopped without a result" : "The replay is cut off";

/** What is said in large letters at the game's latest turn. */
function headline(about, seat) {
  if (about.ending) return verdict(about.ending);
  if (!about.live) return whyNoResult(about);
  const death = about.marks.find((mark) => mark.seat === seat?.seat && mark.text === "died");
  if (death) return `${markText(death, about.players)}${seat.paused ? ". Paused" : ""}`;
  if (seat?.paused) return about.turns ? "Paused. Move to go on" : "Move to play";
  return "";
}

function aside(about, isLatest) {
  const { ending, marks, players, live } = about;
  if (ending) return [!isLatest && verdict(ending), reasonOf(ending)].filter(Boolean).join(" · ");
  if (!live) return isLatest ? "" : whyNoResult(about);
  return marks.length ? markText(marks.at(-1), players) : "";
}

export function status(toPresent) {
  const [title, words] = [html(".row.title"), html("span.quiet")];
  const banner = html("b.banner", { role: "status" });
  const back = html("button.primary.push", { onclick: toPresent }, "Return");
  const news = html(".row.news", {}, html("p.name", {}, banner, " ", words), back);

  function show({ turn }, about, { seat, looksBack }) {
    const isLatest = turn === about.turns;
    const seed = about.seed !== null && html("small.quiet", {}, `seed ${about.seed}`);
    const tag = looksBack ? html("span.tag.past", {}, "looking back") : about.live && liveTag();
    update(title, html("b", {}, about.title), html("span.push", {}, tag || seed));
    const said = isLatest ? headline(about, seat) : "";
    if (banner.textContent !== said) banner.textContent = said;
    banner.hidden = !said;
    const past = `Looking back at turn ${count(turn)} of ${count(about.turns)}`;
    words.textContent = looksBack ? past : said && about.live ? "" : aside(about, isLatest);
    back.hidden = !looksBack;
  }

  return { element: html("section.card.status", {}, title, news), show };
}
