// Where the reader was on each page of lists, for when they come back to it.
import { recall, remember } from "./storage.js";

const places = new Map([recall("sessionStorage", "place") ?? []]);
history.scrollRestoration = "manual";

/** The place at the present address. A list may keep the rows that it has loaded in `list`. */
export function readingPlace() {
  if (!places.has(location.hash)) places.set(location.hash, {});
  return places.get(location.hash);
}

/** Goes back to the place on `page`, which has been drawn, and keeps it until `signal` aborts. */
export function keepPlace(page, signal, firstStop = null) {
  if (signal.aborted) return;
  const [hash, place] = [location.hash, readingPlace()];
  const boxes = () => [...page.querySelectorAll(".scroll")];
  const link = [...page.querySelectorAll("a[href]")].find((a) => a.hash === place.link);
  link?.focus({ preventScroll: true });
  for (const [at, box] of boxes().entries()) box.scrollTo(...(place.boxes?.[at] ?? [0, 0]));
  if (place.top === undefined && firstStop) firstStop.scrollIntoView();
  else scrollTo(0, place.top ?? 0);

  const note = () => {
    if (location.hash !== hash) return;
    place.top = scrollY;
    place.boxes = boxes().map((box) => [box.scrollLeft, box.scrollTop]);
    place.link = document.activeElement.hash ?? place.link;
  };
  for (const type of ["scroll", "click"]) addEventListener(type, note, { signal, capture: true });
  const keep = () => remember("sessionStorage", "place", [hash, { ...place, list: undefined }]);
  addEventListener("pagehide", keep, { signal });
}
