// Says, for as long as it lasts, why the page may not be showing the present.

// The first of these that has something to say is shown.
const troubles = { server: "", feed: "", answer: "" };

export const trouble = () => Object.values(troubles).find(Boolean) ?? "";

/** An empty `message` ends the trouble of that kind. */
export function setTrouble(kind, message) {
  const before = trouble();
  troubles[kind] = message;
  if (trouble() === before) return;
  const bar = document.getElementById("trouble");
  [bar.textContent, bar.hidden] = [trouble(), !trouble()];
  dispatchEvent(new Event("troublechange"));
}
