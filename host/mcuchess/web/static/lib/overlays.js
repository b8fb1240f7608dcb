// The overlays' switches and notes, and a square's exchange step by step, for any Board.

import { fill, h, set, whenChanged } from "./dom.js";
import { send, state } from "./server.js";
import { button, toast } from "./ui.js";

const NOTHING = { marks: {}, labels: {}, counts: {}, lines: [], notes: [] };

/**
 * `where` is game or analysis. Show `over(view)` on the board, and give `onSquare` its taps and
 * `onKey` the keys; those two return true if they have taken it. `redraw` is called for news.
 */
export function overlays(where, redraw) {
  const switches = h(".overlay-switches", { role: "group", "aria-label": "Overlays" });
  const notes = h("ul.overlay-notes");
  const said = h("p", { role: "status" });
  const only = (label, icon, action) =>
    button(label, action, { icon, kind: "quiet", iconOnly: true });
  const back = only("Previous capture", "previous", () => exchange && step(-1));
  const forward = only("Next capture", "next", () => exchange && step(1));
  const leave = only("Leave the exchange", "close", () => choose(false));
  const stepper = h(".overlay-exchange", back, said, forward, leave);
  const price = h("small.overlay-price.muted", "In a puzzle, each of these counts as a hint.");
  const element = h(".overlay.card", switches, price, stepper, notes);
  let fen = null; // Of the position in view.
  let earlier = {}; // The drawing for one that is not the game's last.
  let choosing = false; // A tap asks for an exchange, and moves nothing.
  let exchange = null; // `{ steps, at }`

  async function toggle(name) {
    const { layers } = state.overlay[where];
    const wanted = layers.includes(name) ? layers.filter((on) => on !== name) : [...layers, name];
    const cost = await send("overlay.switch", { where, layers: wanted });
    if (cost && !layers.length) toast(cost);
  }

  function choose(on) {
    [choosing, exchange] = [on, null];
    redraw();
  }

  async function open(square) {
    const asked = fen;
    const steps = await send("overlay.exchange", { where, fen, square });
    if (asked !== fen) return;
    exchange = { steps, at: 0 };
    choosing = true;
    redraw();
  }

  function step(by) {
    exchange.at = Math.min(exchange.steps.length - 1, Math.max(0, exchange.at + by));
    redraw();
  }

  function drawingFor(current) {
    if (!current?.layers.length) return NOTHING;
    if (current.fen === fen) return current;
    const key = fen + current.layers;
    if (where === "game" && earlier.key !== key) {
      const asked = { key };
      earlier = asked;
      // If it is refused the game has moved on, and the screen is about to follow.
      send("overlay.earlier", { fen }).then(
        (drawing) => redraw(Object.assign(asked, { drawing })),
        () => {},
      );
    }
    return (earlier.key === key && earlier.drawing) || NOTHING;
  }

  const drawSwitches = whenChanged((labels) => {
    const layer = ([name, label]) => button(label, () => toggle(name), { "data-layer": name });
    const exchanges = button("Exchange", () => choose(!choosing), { "data-layer": "exchange" });
    fill(switches, Object.entries(labels).map(layer), exchanges);
  });

  const drawNotes = whenChanged((found) => {
    const row = ({ kind, text, square }) => {
      const parts = [h("span.overlay-key", { class: kind }), text];
      const opens = { type: "button", title: "Show the exchange", onclick: () => open(square) };
      return h("li", square ? h("button.quiet", opens, parts) : h("span", parts));
    };
    fill(notes, found.map(row));
  });

  function over(view) {
    const current = view.discs ? null : state.overlay?.[where];
    if (view.fen !== fen || !current) [choosing, exchange] = [false, null];
    fen = view.fen;
    element.hidden = !current;
    if (!current) return view;
    const drawing = drawingFor(current);
    const shown = exchange?.steps[exchange.at];
    drawSwitches(state.overlay.labels);
    for (const one of switches.children) {
      const { layer } = one.dataset;
      set(one, {
        "aria-pressed": layer === "exchange" ? choosing : current.layers.includes(layer),
      });
    }
    drawNotes(drawing.notes);
    notes.hidden = choosing || !drawing.notes.length;
    price.hidden = !(where === "game" && state.overlay.inPuzzle);
    stepper.hidden = !choosing;
    const text = shown?.text ?? "Choose a square, to see the captures on it.";
    if (said.textContent !== text) said.textContent = text;
    set(back, { "aria-disabled": !exchange?.at });
    set(forward, { "aria-disabled": !shown?.arrows.length });
    if (shown) return { ...view, ...shown, moves: {} };
    const { marks, labels, counts, lines } = drawing;
    return {
      ...view,
      counts,
      lines,
      marks: { ...marks, ...view.marks },
      labels: { ...labels, ...view.labels },
      moves: choosing ? {} : view.moves,
    };
  }

  function onSquare(square) {
    if (choosing) open(square);
    return choosing;
  }

  function onKey({ key }) {
    const by = exchange && { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) step(by);
    else if (choosing && key === "Escape") choose(false);
    else return false;
    return true;
  }

  return { element, over, onSquare, onKey };
}
