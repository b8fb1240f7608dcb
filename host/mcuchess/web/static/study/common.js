// What the study screens share.

import { fill, h, set } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, dialog, field } from "../lib/ui.js";

const HUES = 360;

/**
 * Puts `content` into `root`, or during an online game a notice in its place. `load` runs when it
 * may: at first, after a lost connection, and whenever one of `topics` changes.
 */
export function unlessOnline(root, watch, content, load = () => {}, topics = []) {
  const notice = h(
    ".card.empty.stack.study-closed",
    h("h2", "Closed during an online game"),
    h("p", "Lichess forbids all help while you play. This opens again when the game is over."),
    h("a", { href: "#/play" }, "Back to the game"),
  );
  root.append(content, notice);
  watch(["link", "connection", ...topics], ({ engineOff }, connection) => {
    notice.hidden = !engineOff;
    content.hidden = engineOff;
    if (!engineOff && connection === "open") load();
  });
}

export function avatar({ id, name }) {
  const hue = [...id].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % HUES, 0);
  return h("span.study-avatar", { style: { "--hue": hue }, "aria-hidden": true }, [...name][0]);
}

/** Who is playing, as a link to the players. */
export function playerChip(watch) {
  const chip = h("a.button.study-player", { href: "#/players" });
  watch("roster", ({ current }) => {
    fill(chip, avatar(current), h("span", current.name));
    set(chip, { "aria-label": `${current.name} is playing. Choose another player` });
  });
  return chip;
}

export function downloadLink(label, path, query = {}) {
  const href = `${path}?${new URLSearchParams(query)}`;
  return h("a.button", { href, download: true }, icon("download"), h("span", label));
}

/** A dialog of things to do. `items` gets `item(label, icon, action, kind)` to make them. */
export function menu(title, items) {
  return dialog(title, (close) => {
    const item = (label, name, action, kind) => button(label, action, { icon: name, kind });
    return h(
      ".study-menu",
      { onclick: ({ target }) => target.closest("a, button") && close() },
      items(item),
    );
  });
}

/** Asks for a text. The dialog stays open until `accept(text)` has not been refused. */
export function askText(title, label, verb, accept, { input = h("input"), help } = {}) {
  return dialog(title, (close) => {
    async function onsubmit(event) {
      event.preventDefault();
      await accept(input.value);
      close();
    }
    const submit = h("button.primary", { type: "submit" }, verb);
    const asked = field(label, set(input, { autofocus: true }), help);
    return h("form.stack", { onsubmit }, asked, h(".actions", submit));
  });
}

export function count(number, word) {
  return `${number.toLocaleString("en")} ${word}${number === 1 ? "" : "s"}`;
}
