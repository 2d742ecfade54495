// A table of games, each with a link to its replay.
import { html } from "./dom.js";
import { player } from "./seats.js";
import { count, isScoredAlone, plural, reasonOf, spaced, verdict } from "./words.js";

/** How a game ended, for the entrant in the seat `own` (from 1) if there is one. */
function outcomeOf(result, own) {
  if (isScoredAlone(result)) return verdict(result).toLowerCase();
  const best = Math.min(...result.players.map(({ rank }) => rank));
  const first = result.players.filter(({ rank }) => rank === best).map(({ seat }) => seat);
  const hasLost = own > 0 && !first.includes(own);
  const seats = `${first.length > 1 ? "seats" : "seat"} ${first.join(" and ")}`;
  // The reason that follows is worded for the winner.
  if (hasLost) return `lost: ${seats} ${result.winner ? "won" : "drew"}`;
  if (!result.winner) return "draw";
  return own ? "won" : `${seats} won`;
}

function conductOf({ seat, status, fault, missed }) {
  const lines = [
    status !== "ok" && `${spaced(status)}${fault ? `: ${fault}` : ""}`,
    missed > 0 && `missed ${plural(missed, "deadline")}`,
  ];
  return lines.map((line) => line && html("small.bad", {}, `seat ${seat} ${line}`));
}

export const seatsOf = (own, { entrants }) => entrants.filter((each) => each === own).length;

/** `own` is the entrant whose list it is, if any. */
export function gameRow({ fixture, result, error, replay }, names, own) {
  const seat = (entrant, index) => {
    const won = result?.winner && result.players[index].rank === 1;
    return player(names[entrant], index + 1, won ? "" : ".lost");
  };
  const ownSeat = seatsOf(own, fixture) === 1 ? fixture.entrants.indexOf(own) + 1 : 0;
  const words = result ? [outcomeOf(result, ownSeat), reasonOf(result)] : [];
  const ending = words.filter(Boolean).join(" ");
  const unscored = result?.reason === "interrupted" ? "interrupted" : "failed";
  const link = replay && html("a.button", { href: `#game=${fixture.number}` }, "Watch");
  return html(
    "tr",
    { "data-key": fixture.number },
    html("td.quiet", {}, count(fixture.number)),
    html("td.left", {}, link),
    html("td.left", {}, html(".row.wrap", {}, fixture.entrants.map(seat))),
    html(
      "td.left.quiet.ending",
      {},
      error ? [unscored, html("small.bad", {}, error)] : ending,
      result?.players.map(conductOf),
    ),
    html("td", {}, result && count(result.turns)),
  );
}

export function gamesTable(rows) {
  const heads = ["#", "", "Seats, winner in bold", "Ending"].map((h) => html("th.left", {}, h));
  const head = html("thead", {}, html("tr", {}, heads, html("th", {}, "Turns")));
  return html(".scroll", { tabindex: 0 }, html("table.games", {}, head, rows));
}
