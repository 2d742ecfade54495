import { html, svg } from "./dom.js";

const PATHS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
  back: "M15 4l2 2-6 6 6 6-2 2-8-8z",
  forward: "M9 4L7 6l6 6-6 6 2 2 8-8z",
  link: "M7 7h4v2H7a3 3 0 000 6h4v2H7A5 5 0 017 7zm6 0h4a5 5 0 010 10h-4v-2h4a3 3 0 000-6h-4zM8 11h8v2H8z",
  theme: "M12 3a9 9 0 100 18 9 9 0 000-18zm0 2a7 7 0 010 14z",
};

export const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: PATHS[name], "fill-rule": "evenodd" }));

export const iconButton = (name, label, onclick, classes = "") =>
  html(`button.icon${classes}`, { title: label, "aria-label": label, onclick }, icon(name));
