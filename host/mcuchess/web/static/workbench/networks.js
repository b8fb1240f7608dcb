// Making a network, and what can be done with one.

import { fill, h, set } from "../lib/dom.js";
import { request, send } from "../lib/server.js";
import { button, choices, confirm, dialog, field } from "../lib/ui.js";
import { newGame } from "../play/new-game.js";
import { askText, downloadLink, menu } from "../study/common.js";
import { control, facts, group, latest, pickFile } from "./common.js";

const SHAPE = ["layers", "outputs"];

/** Gives the new network's id, or undefined. */
export function newNetwork({ settings, networks }, current) {
  const original = current.hasWeights ? current : networks[0];
  const values = {};
  const size = h("div", { "aria-live": "polite" });
  const measure = latest(async () => {
    const { rows, fault } = await send("workbench.size", { settings: values });
    const { activations, switches, ...sizes } = rows ?? {};
    fill(size, fault ? h("p.notice.warning", fault) : facts(sizes));
  });
  const controls = (wanted) =>
    settings
      .filter((one) => one.ofNetwork && wanted(one))
      .map((one) => control(one, values, measure));
  const design = h(
    ".stack",
    { hidden: true },
    h(
      ".bench-fields",
      controls(({ name }) => SHAPE.includes(name)),
    ),
    size,
    h(
      "div",
      group(
        "Activations",
        controls(({ name }) => name.endsWith("_activation")),
      ),
      group(
        "Switches",
        controls(({ usual }) => typeof usual === "boolean"),
      ),
    ),
  );
  const advice = h("p.muted", "A few hundred games are too few to learn chess from nothing.");
  const origins = [
    ["copy", `A copy of ${original.own ? original.name : "the shipped network"}`],
    ["new", "An untrained one"],
  ];
  const origin = choices("It begins as", origins, "copy", (value) => {
    design.hidden = value === "copy";
    advice.hidden = !design.hidden;
  });
  const name = h("input", { autofocus: true, maxlength: 40, autocomplete: "off" });
  measure();

  return dialog("New network", (close) => {
    async function onsubmit(event) {
      event.preventDefault();
      const made = design.hidden
        ? send("workbench.copy", { name: name.value, network: original.id })
        : send("workbench.make", { name: name.value, settings: values });
      close(await made);
    }
    const submit = h(".actions", h("button.primary", { type: "submit" }, "Make it"));
    return h("form.stack", { onsubmit }, field("Name", name), origin, advice, design, submit);
  });
}

async function uploadNetwork(open) {
  const body = await pickFile();
  if (!body) return;
  const input = h("input", { maxlength: 40, value: body.name.replace(/\.net$/, "").slice(0, 40) });
  async function accept(name) {
    const path = `/workbench/network?${new URLSearchParams({ name })}`;
    open(await (await request(path, { method: "POST", body })).json());
  }
  askText("Upload a network", "Name", "Upload it", accept, { input });
}

export function networkMenu({ id, name, own, hasWeights }, open) {
  async function remove() {
    const text = "Its weights, checkpoint and log go. A board that has it keeps it.";
    if (await confirm(`Delete ${name}?`, text, "Delete")) {
      await send("workbench.delete", { network: id });
    }
  }
  return menu(name, (item) => [
    hasWeights && downloadLink("Download its file", "/workbench/network", { network: id }),
    item("Upload a network's file", "upload", () => void uploadNetwork(open)),
    own && item("Delete it", "trash", () => void remove()),
  ]);
}

async function putOnBoard({ id, name }) {
  await send("workbench.to_board", { network: id });
  const play = await confirm(
    `${name} is on the board`,
    "Octavius plays with it from now on, also without the PC. The opening book and the material search still have their say, unless you turn them off in the settings.",
    "Play it",
    "primary",
  );
  if (play && (await newGame({ usual: { mode: "octavius" } }))) location.hash = "#/play";
}

/** A network's size, and the way onto the board. */
export function networkCard(watch) {
  let shown;
  const rows = h("div");
  const bar = h("progress", { hidden: true, "aria-label": "Sending the network" });
  const put = button("Put it on the board", () => putOnBoard(shown), { icon: "upload" });
  const element = h("section.card.stack.bench-network", h("h2", "The network"), rows, put, bar);
  watch("sent", (share) => set(bar, { hidden: share === null, value: share ?? 0 }));

  function draw(network) {
    shown = network;
    fill(rows, facts(network.rows));
    set(put, { disabled: !network.hasWeights });
  }

  return { element, draw };
}
