// The chat of a game on Lichess.

import { fill, h } from "../lib/dom.js";
import { send } from "../lib/server.js";
import { button } from "../lib/ui.js";

export function chat({ watch }) {
  const log = h(".play-chat", { role: "log", "aria-label": "Chat" });
  const input = h("input.grow", { "aria-label": "Message", placeholder: "Say something" });
  async function say() {
    const text = input.value.trim();
    if (!text) return;
    await send("run", { lines: [`say ${text}`] });
    if (input.value.trim() === text) input.value = "";
  }
  const submit = button("Send", say);
  input.onkeydown = ({ key }) => {
    if (key === "Enter") submit.click();
  };
  const card = h(".card.stack", h("h2", "Chat"), log, h(".row", input, submit));
  watch("chat", ({ lines, longest, open }) => {
    card.hidden = !open;
    input.maxLength = longest;
    const said = lines.map(({ who, text }) => h("p", h("b", who), " ", text));
    fill(log, said);
    log.scrollTop = log.scrollHeight;
  });
  return card;
}
