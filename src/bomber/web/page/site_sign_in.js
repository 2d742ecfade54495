// A token is sent once, and the server answers with a cookie that no script can read.
import { NoConnection, post } from "./api.js";
import { card, html, put } from "./dom.js";

const REFUSED =
  "That link or token does not work. A renewed link ends the last one, so ask the host for yours.";

let refusal = "";

function startAfresh() {
  history.replaceState(null, "", location.pathname);
  location.reload();
  return new Promise(() => {});
}

/** Returns only if the token is refused. */
export async function signIn(token) {
  refusal = REFUSED;
  if (!/^[!-~]+$/.test(token)) return; // no header can hold it
  const options = { method: "POST", headers: { Authorization: `Bearer ${token}` } };
  const response = await fetch("api/sign-in", options).catch(() => {
    throw new NoConnection();
  });
  if (response.ok) await startAfresh();
  if (response.status !== 401) refusal = await response.text();
}

export const signOut = () => post("sign-out", null).then(startAfresh);

export function showSignIn(page) {
  const field = html("input", { type: "password", autocomplete: "off", required: true });
  const problem = html("p.bad", { role: "alert" }, refusal);
  async function onsubmit(event) {
    event.preventDefault();
    await signIn(field.value.split("token=").at(-1).trim());
    [problem.textContent, refusal] = [refusal, ""];
  }
  refusal = "";
  const form = html(
    "form.stack",
    { onsubmit },
    html("p", {}, "Open the private link that the host gave you, or paste it here."),
    html(
      ".row.wrap.fields",
      {},
      html("label", {}, "Link or token", field),
      html("button.primary", {}, "Sign in"),
    ),
    problem,
  );
  put(page, html(".narrow", {}, card("Sign in", form)));
}
