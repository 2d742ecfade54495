// Light or dark follows the system until the button is pressed.
import { iconButton } from "./icons.js";
import { recall, remember } from "./storage.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const chosen = recall("localStorage", "theme");
if (chosen) root.dataset.theme = chosen;

export const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

const announce = () => dispatchEvent(new Event("themechange"));
system.addEventListener("change", announce);

export const themeButton = () =>
  iconButton("theme", "Light or dark", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    remember("localStorage", "theme", root.dataset.theme);
    announce();
  });
