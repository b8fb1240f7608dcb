// Picks a saved or an uploaded game.

import { fill, h } from "../lib/dom.js";
import { send } from "../lib/server.js";
import { dialog } from "../lib/ui.js";
import { latest } from "./common.js";

/** Gives `{ game, upload }`, or undefined. */
export function pickGame() {
  return dialog("Inspect a game", (close) => {
    const list = h(".study-menu");
    const load = latest(async () => {
      const upload = shelf.value;
      const { rows, total, uploads } = await send("games.list", { upload, query: query.value });
      if (shelf.length === 1) shelf.append(...uploads.map((one) => new Option(one.name, one.id)));
      const row = ({ id, title, result, details }) =>
        h(
          "button",
          { type: "button", onclick: () => close({ game: id, upload }) },
          h(
            "span.grow.bench-game",
            title,
            h("small.muted", [result, ...details].filter(Boolean).join(" · ")),
          ),
        );
      const usable = rows.filter(({ chess, fault }) => chess && !fault).map(row);
      const more =
        total > rows.length && h("p.muted", `Search to find the other ${total - rows.length}.`);
      fill(list, usable.length ? usable : h("p.empty", "No game here."), more);
    });
    const shelf = h(
      "select",
      { "aria-label": "From", onchange: load },
      new Option("Your saved games", ""),
    );
    const query = h("input.grow", {
      type: "search",
      "aria-label": "Search",
      placeholder: "Search",
      oninput: load,
    });
    load();
    return [h(".study-filter", shelf, query), list];
  });
}
