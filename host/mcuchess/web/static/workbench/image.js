// The board image: which planes to show, and the planes.

import { pieceImage, pieceName } from "../lib/board.js";
import { fill, h, set } from "../lib/dom.js";
import { button, choices } from "../lib/ui.js";
import { capital } from "./common.js";

const [WHITE, BLACK] = ["PNBRQK", "pnbrqk"];
const LAYERS = { pieces: "Pieces", moves: "Moves", counts: "Counts", tactics: "Tactics" };
const MERGES = [
  ["none", "Apart"],
  ["sum", "Sum"],
  ["mean", "Mean"],
];
const COUNTED = ["unguarded", "guarded", "squares reached"];
const ATTACKERS = ["pawn", "knight", "bishop", "rook", "queen", "king", "nothing"];
const ATTACKER_SIGNS = "PNBRQK–";
const COUNTS_KEY = "Counts go by least attacker, in rows of unguarded, guarded and reached.";
const HINT = "Point at an input, or tap it, to read it.";

function cellName(layer, at) {
  if (layer !== "counts") return "abcdefgh"[at % 8] + (Math.floor(at / 8) + 1);
  return `${COUNTED[Math.floor(at / 7)]}, attacked by ${ATTACKERS[at % 7]}`;
}

function figure({ piece, layer, title, names, values, outOfRange }, flipped, large) {
  const name = title || [piece ? pieceName(piece) : "merged", layer].filter(Boolean).join(", ");
  const label = (at) => names[at] ?? cellName(layer, at);
  const strongest = piece || title ? 1 : Math.max(...values.map(Math.abs)) || 1;
  const cell = (at) => {
    const [value, outside] = [values[at], outOfRange.includes(at)];
    const strength = Math.min(1, Math.abs(value) / strongest);
    const text = `${capital(name)}: ${label(at)} = ${value}`;
    const attributes = {
      class: { negative: value < 0, outside, strong: strength > 0.6 },
      style: { "--strength": strength },
      title: outside ? `${text}, out of range` : text,
    };
    return h("span", attributes, large && value !== 0 && String(Number(value.toFixed(2))));
  };
  const order = values.map((_, at) => (layer === "counts" || title ? at : at ^ (flipped ? 7 : 56)));
  const signs = layer === "counts" && [...ATTACKER_SIGNS].map((sign) => h("small", sign));
  const lit = order.filter((at) => values[at]).map((at) => `${label(at)} ${values[at]}`);
  const named = { role: "img", "aria-label": `${capital(name)}: ${lit.join("; ") || "all zero"}` };
  return h(
    "figure",
    h("figcaption", piece ? [pieceImage(piece), layer || "merged"] : capital(name)),
    h(
      ".bench-plane",
      { class: { counts: signs, listed: title }, ...named },
      order.map(cell),
      signs,
    ),
  );
}

/** Keeps its choices in `options`, and calls `changed` after each. */
export function imageCard(options, changed) {
  const change = (values) => {
    Object.assign(options, values);
    mark();
    changed();
  };
  const toggled = (list, item) =>
    list.includes(item) ? list.filter((one) => one !== item) : [...list, item];
  const pieces = [...WHITE, ...BLACK].map((letter) => {
    const onclick = () => change({ pieces: toggled([...options.pieces], letter).join("") });
    return h("button.icon-only", { type: "button", onclick, value: letter }, pieceImage(letter));
  });
  const layers = Object.entries(LAYERS).map(([value, label]) =>
    button(label, () => change({ layers: toggled(options.layers, value) }), { value }),
  );
  const only = ([label, letters]) => button(label, () => change({ pieces: letters }));
  const shortcuts = Object.entries({ All: WHITE + BLACK, White: WHITE, Black: BLACK, None: "" });
  const amount = h("b");
  const noise = h("input", {
    type: "range",
    "aria-label": "Noise",
    min: 0,
    max: 0.5,
    step: 0.01,
    oninput: () => change({ noise: Number(noise.value), seed: options.seed + 1 }),
  });
  noise.value = options.noise;

  function mark() {
    for (const one of pieces) set(one, { "aria-pressed": options.pieces.includes(one.value) });
    for (const one of layers) set(one, { "aria-pressed": options.layers.includes(one.value) });
    fill(amount, options.noise.toFixed(2));
  }

  const [about, outside, reading] = [h("span.muted.grow"), h("span.badge"), h("span.grow", HINT)];
  const read = ({ target }) => target.title && fill(reading, target.title);
  const planes = h(".bench-planes", { onpointerover: read, onpointerdown: read });
  const part = (title, ...content) => h("fieldset", h("legend", title), content);
  const controls = h(
    ".bench-image-controls",
    part("Kinds and colours", h(".bench-kinds", pieces), h(".bench-buttons", shortcuts.map(only))),
    part("Inputs", h(".bench-buttons", layers)),
    choices("Show them", MERGES, options.merge, (merge) => change({ merge })),
    part(["Noise ", amount], noise),
  );
  const key = h("small.muted", COUNTS_KEY);
  const legend = h(
    ".bench-legend",
    reading,
    h("span", h("i"), "positive"),
    h("span", h("i.negative"), "negative"),
    h("span", h("i.outside"), "beyond ±1"),
  );
  const element = h(
    "section.card.stack.bench-image",
    h("header.row", h("h2", "Board image"), about, outside),
    h(".bench-image-body", controls, h(".stack", planes, key, legend)),
  );
  mark();

  function draw(found, flipped) {
    const large = found.planes.length <= 2;
    const where = found.after ? `After ${found.after}` : "This position";
    fill(about, `${where}, as ${capital(found.seenBy)} sees it`);
    fill(outside, `${found.outOfRange} of ${found.inputs.toLocaleString("en")} out of range`);
    const figures = found.planes.map((plane) => figure(plane, flipped, large && !plane.title));
    fill(
      planes,
      figures.length ? figures : h("p.empty", "Choose a piece and a kind of input that it has."),
    );
    set(planes, { class: { large } });
    key.hidden = !found.planes.some(({ layer }) => layer === "counts");
  }

  return { element, draw };
}
