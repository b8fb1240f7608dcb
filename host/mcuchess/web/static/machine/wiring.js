// What is wired to each GPIO, under the settings as they are now.

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { send } from "../lib/server.js";

const LEGEND =
  "A ring marks a line that is active when low. No GPIO may see more than 3.3 V. Join the " +
  "grounds of the board, the supplies and every module that is not behind an optocoupler.";

export default function wiring(root, { watch }) {
  const page = h(".wiring.stack", h("p.card.empty", "Reading the wiring…"));
  fill(root, page);
  let known = 0;
  watch(["machine", "link", "connection"], async ({ revision, profile }, link, connection) => {
    const now = connection === "open" && link.name ? revision : 0;
    const changed = now && now !== known;
    known = now;
    if (changed) fill(page, sheet(profile, await send("machine.wiring")));
  });
}

function sheet(profile, { board, modules, cautions }) {
  if (!modules.length) {
    const wizard = h("a", { href: "#/calibrate" }, "the wizard");
    return h("p.card.empty", "This board drives no pin. Choose its profile in ", wizard, ".");
  }
  const caution = (text) => h(".notice.warning.row", icon("warning"), h("p.grow", text));
  return h(
    "section.card.stack",
    h("h2", `${board}, profile ${profile}`),
    h("p.muted", LEGEND),
    cautions.map(caution),
    h("ul.wiring-sheet", modules.map(module)),
  );
}

function module({ name, notes, wires }) {
  const rows = { "--rows": wires.length };
  const note = (text) => h("small.muted", text);
  const box = h(".wiring-module", h("h3", name), notes.map(note));
  return h("li", { style: rows }, box, wires.map(wire));
}

function wire({ key, gpio, terminal, inverted, resistor }, index) {
  const label = [
    `GPIO ${gpio} to ${terminal}`,
    inverted && "active low",
    resistor,
    `set by ${key}`,
  ];
  return h(
    "a.wiring-wire",
    {
      href: `#/settings/${key}`,
      class: { inverted },
      style: { "--row": index + 1 },
      title: key,
      "aria-label": label.filter(Boolean).join(", "),
    },
    h("span.wiring-pin.mono", `GP${gpio}`),
    h("span.wiring-lead", h("small", resistor)),
    h("span.wiring-terminal", terminal),
  );
}
