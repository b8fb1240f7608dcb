// Line icons on a 24 by 24 grid.

import { svg } from "./dom.js";

const PATHS = {
  play: "M8 20h8M7 20c0-3 3-4 3.5-8M17 20c0-3-3-4-3.5-8M9 12h6M12 4a3 3 0 1 0 .01 0",
  study: "M12 6c-2-1.5-5-2-8-1.5V18c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5V4.5C17 4 14 4.5 12 6v13",
  machine: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0",
  halt: "M8.5 3h7L21 8.5v7L15.5 21h-7L3 15.5v-7zM8 12h8",
  theme: "M20 14a8 8 0 1 1-10-10 6.5 6.5 0 0 0 10 10",
  first: "M6 6v12M18 6l-7 6 7 6",
  previous: "M15 6l-7 6 7 6",
  next: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  start: "M8 5l11 7-11 7z",
  pause: "M9 5v14M15 5v14",
  stop: "M7 7h10v10H7z",
  flip: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  undo: "M9 5l-5 5 5 5M4 10h10a5 5 0 0 1 0 10h-2",
  hint: "M9.5 21h5M9 17h6c0-3 3-4 3-8A6 6 0 0 0 6 9c0 4 3 5 3 8",
  draw: "M5 9h14M5 15h14",
  flag: "M6 21V4c4-2 7 2 12 0v9c-5 2-8-2-12 0",
  more: "M5 11a1 1 0 1 0 .01 0M12 11a1 1 0 1 0 .01 0M19 11a1 1 0 1 0 .01 0",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4 4L19 7",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.01",
  search: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L20 20",
  upload: "M12 16V4M7 9l5-5 5 5M4 20h16",
  download: "M12 4v12M7 11l5 5 5-5M4 20h16",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  edit: "M4 20l1-4L16 5l3 3L8 19z",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
};

/** `name` is one of ours, or a path of your own. */
export function icon(name) {
  const shape = svg("path", { d: PATHS[name] ?? name });
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, shape);
}
