// The switches and the squares' sensors, live.

import { fill, h, set } from "../lib/dom.js";
import { send, state } from "../lib/server.js";

const LOOK_MS = 400;
const NAMES = {
  switch_x: "x endstop",
  switch_y: "y endstop",
  limit_1: "Far endstop 1",
  limit_2: "Far endstop 2",
  estop: "Emergency stop",
  supply: "Motor supply",
  button: "Button",
};

/** While it is shown it asks for the inputs, which also tells the wizard that someone watches. */
export function inputsView({ watch, signal }) {
  const card = h("section.card.stack", { "aria-label": "Inputs" });
  const look = () => {
    if (!document.hidden && state.connection === "open") send("machine.watch").catch(() => {});
  };
  const timer = setInterval(look, LOOK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  look();
  watch("inputs", ({ switches, squares }) => {
    const rows = Object.entries(switches).map(switchRow);
    const parts = h(".inputs", rows.length > 0 && h("ul", rows), squares && sensorGrid(squares));
    fill(set(card, { hidden: !(rows.length || squares) }), h("h2", "Inputs"), parts);
  });
  return card;
}

function switchRow([name, level]) {
  const on = level === "on";
  const word = name === "supply" ? level : on ? "pressed" : "free";
  const badge = h("span.badge", { class: on ? (name === "estop" ? "danger" : "good") : "" }, word);
  return h("li", { "data-input": name }, h("span", NAMES[name] ?? name), badge);
}

/** `squares` has a row for each rank, from the eighth, with a dot where there is no piece. */
function sensorGrid(squares) {
  const marks = [...squares.replaceAll("/", "")];
  const name = (index) => "abcdefgh"[index % 8] + (8 - (index >> 3));
  const sensed = marks.map((mark, index) => mark !== "." && name(index)).filter(Boolean);
  const label = `The sensors see a piece on ${sensed.join(", ") || "no square"}`;
  const cell = (mark, index) => {
    const dark = (index + (index >> 3)) % 2;
    return h("i", { class: { on: mark !== ".", dark }, title: name(index) });
  };
  return h(
    "figure.sensors",
    h("div", { role: "img", "aria-label": label }, marks.map(cell)),
    h("figcaption.muted", `Sensors: ${sensed.length} of 64`),
  );
}
