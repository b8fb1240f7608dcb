// Sends a file of games or positions, or pasted text, to the server.

import { h } from "../lib/dom.js";
import { request } from "../lib/server.js";
import { button, dialog, field, toast } from "../lib/ui.js";

/** Gives `{ id, count }`. */
export async function upload(name, body) {
  const response = await request(`/study/uploads?${new URLSearchParams({ name })}`, {
    method: "POST",
    body,
  });
  return response.json();
}

/** Gives what `upload` gave, or undefined. */
export function uploadDialog(limits) {
  return dialog("Upload games", (close) => {
    const working = h("progress", { hidden: true, "aria-label": "Reading the games" });
    async function take(name, body) {
      working.hidden = false;
      try {
        close(await upload(name, body));
      } finally {
        working.hidden = true;
        file.value = "";
      }
    }
    const file = h("input.visually-hidden", {
      type: "file",
      onchange: () => file.files[0] && take(file.files[0].name, file.files[0]),
    });
    const drop = h(
      "label.study-drop",
      {
        ondragover: (event) => event.preventDefault(),
        ondrop: (event) => {
          event.preventDefault();
          const [dropped] = event.dataTransfer.files;
          if (dropped) take(dropped.name, dropped);
        },
      },
      file,
      h("strong", "Choose a file, or drop one here"),
      h("small.muted", `PGN, EPD or FEN, also packed. Up to ${limits}.`),
    );
    const text = h("textarea.mono", {
      rows: 4,
      spellcheck: "false",
      placeholder: "1. e4 e5 2. Nf3",
    });
    const paste = () =>
      text.value.trim() ? take("Pasted.pgn", text.value) : toast("Paste some moves first.");
    const actions = h(".actions", button("Upload the text", paste, { kind: "primary" }));
    return [drop, field("Or paste it", text), working, actions];
  });
}
