// The board's lines as they come, and a line to type.

import { fill, h } from "../lib/dom.js";
import { Refusal, send, state } from "../lib/server.js";
import { button } from "../lib/ui.js";

const KEPT_LINES = 1000;
const KEPT_TYPED = 50;
const USUAL = ["help", "status", "state", "parking", "version"];
const KINDS = {
  error: "bad",
  alarm: "bad",
  ask: "urgent",
  note: "urgent",
  info: "chatter",
  event: "chatter",
};

export default function terminal(root, { watch, on, signal }) {
  const typed = JSON.parse(sessionStorage.typed ?? "[]");
  let recalled = typed.length;
  const log = h(".console-log.mono.quiet", {
    role: "log",
    tabindex: 0,
    "aria-label": "The board's lines",
  });
  const input = h("input.grow.mono", {
    placeholder: "A command, such as help",
    "aria-label": "Command",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "send",
    onkeydown: recall,
  });

  function show(text, kind = KINDS[text.split(" ")[0]]) {
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(h("p", { class: kind ?? "" }, text));
    if (log.children.length > KEPT_LINES) log.firstChild.remove();
    if (atEnd || kind === "typed") log.scrollTop = log.scrollHeight;
  }

  async function run(line) {
    show(line, "typed");
    try {
      await send("console.run", { line, position: state.game?.position });
      show("ok", "closing");
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(error.message, "bad");
      return false;
    }
  }

  async function submit(event) {
    event.preventDefault();
    const line = input.value.trim();
    if (!line) return;
    input.value = "";
    if (line !== typed.at(-1)) typed.push(line);
    recalled = typed.length;
    // A refused line may be a secret that was pasted here by mistake, so it is not stored.
    if (await run(line)) {
      const stored = JSON.parse(sessionStorage.typed ?? "[]").filter((old) => old !== line);
      sessionStorage.typed = JSON.stringify([...stored, line].slice(-KEPT_TYPED));
    }
  }

  function recall(event) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    recalled = Math.min(Math.max(recalled + by, 0), typed.length);
    input.value = typed[recalled] ?? "";
  }

  const chatter = h("input", { type: "checkbox", onchange: () => log.classList.toggle("quiet") });
  const clear = button("Clear", () => fill(log), { icon: "trash", kind: "quiet", iconOnly: true });
  const usual = USUAL.map((line) => button(line, () => run(line), { kind: "mono" }));
  fill(
    root,
    h(
      "section.card.stack.console",
      h(".row", h("h2.grow", "Console"), h("label.check", chatter, "Searches and events"), clear),
      log,
      h(".console-usual", usual),
      h("form.row", { onsubmit: submit }, input, h("button.primary", "Send")),
    ),
  );

  on("console", (line) => show(line));
  watch("connection", async (connection) => {
    if (connection !== "open") return;
    const lines = await send("console.open");
    fill(log);
    for (const line of lines) show(line);
  });
  signal.addEventListener("abort", () => send("console.close").catch(() => {}));
}
