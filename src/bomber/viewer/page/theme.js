// Light or dark follows the system until the button is pressed.
import { iconButton } from "./icons.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

const announce = () => dispatchEvent(new Event("themechange"));
system.addEventListener("change", announce);

export const themeButton = () =>
  iconButton("theme", "Light or dark", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    announce();
  });
