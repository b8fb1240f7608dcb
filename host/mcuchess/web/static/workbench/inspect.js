// The panel that shows what a network makes of a game: its moves, output nodes and board image.

import { Board } from "../lib/board.js";
import { fill, h, set, whenChanged } from "../lib/dom.js";
import { Refusal, send, state } from "../lib/server.js";
import { button, choices, prose } from "../lib/ui.js";
import { askText } from "../study/common.js";
import { capital, latest, nodeBars } from "./common.js";
import { pickGame } from "./games.js";
import { imageCard } from "./image.js";

const OUTPUTS = ["raw", "threshold", "highest"];
const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

// These outlast a change of network, so that two can be compared.
const options = {
  output: "raw",
  pieces: "PNBRQKpnbrqk",
  layers: ["moves"],
  merge: "none",
  noise: 0,
  seed: 0,
};
const view = { live: true, start: "", moves: [], ply: 0, move: "", flipped: false };

const arrow = (move, kind) => ({ from: move.slice(0, 2), to: move.slice(2, 4), kind, weight: 1 });

export function inspectPanel({ args, watch, signal }, { id }) {
  let ready = false;
  let game; // The server's judgement of `view`'s game, or undefined if that has changed.
  let wanted = args[0] && { game: args[0], upload: args[1] ?? "" };

  async function ask() {
    if (wanted) {
      const saved = wanted;
      wanted = null;
      Object.assign(view, await send("inspect.saved", saved), { live: false, ply: 0, move: "" });
    } else if (view.live && !game) {
      const table = await send("inspect.table");
      const same =
        JSON.stringify([view.start, view.moves]) === JSON.stringify([table.start, table.moves]);
      if (view.live && !same) Object.assign(view, table, { ply: table.moves.length, move: "" });
    }
    const { start, moves } = view;
    const judged =
      game ?? (await send("inspect.game", { network: id, output: options.output, start, moves }));
    if (moves !== view.moves) return; // Another turn is on its way.
    game ??= judged;
    const { ply, move } = view;
    const found = await send("inspect.position", {
      network: id,
      fen: judged.positions[ply],
      move,
      ...options,
    });
    if (moves === view.moves && ply === view.ply && move === view.move) show(judged, found);
  }

  let stale = false;
  const refresh = latest(async () => {
    if (!ready || signal.aborted || state.link.engineOff) return;
    if (stale) [game, stale] = [undefined, false];
    set(table, { "aria-pressed": view.live });
    try {
      await ask();
      set(fault, { hidden: true });
      set(body, { hidden: !game });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      set(fill(fault, prose(error.message)), { hidden: false });
      set(body, { hidden: true });
    }
  });

  /** With `anew`, the game is judged again too. */
  function change(values, anew = false) {
    Object.assign(view, values);
    stale ||= anew;
    return refresh();
  }

  const goTo = (ply) =>
    void change({ ply: Math.max(0, Math.min(view.moves.length, ply)), move: "" });

  function play(move) {
    const { moves, ply } = view;
    if (moves[ply] === move) return change({ ply: ply + 1, move: "" });
    return change(
      { live: false, moves: [...moves.slice(0, ply), move], ply: ply + 1, move: "" },
      true,
    );
  }

  async function openGame() {
    wanted = await pickGame();
    if (wanted) change({}, true);
  }

  function openPosition() {
    const input = h("input.mono", { value: game?.positions[view.ply] ?? "", spellcheck: "false" });
    async function accept(fen) {
      await send("inspect.position", { network: id, fen }); // A refusal keeps the dialog open.
      change({ live: false, start: fen, moves: [], ply: 0, move: "" }, true);
    }
    askText("Position", "FEN", "Inspect it", accept, { input });
  }

  const board = new Board({ label: "Inspected position", onMove: play });
  const only = (label, icon, action) => button(label, action, { icon, iconOnly: true });
  const steps = h(
    ".bench-buttons",
    only("To the start", "first", () => goTo(0)),
    only("Previous move", "previous", () => goTo(view.ply - 1)),
    only("Next move", "next", () => goTo(view.ply + 1)),
    only("To the end", "last", () => goTo(Infinity)),
    only("Flip the board", "flip", () => void change({ flipped: !view.flipped })),
  );
  const [strip, agreed] = [h(".bench-strip", { role: "img" }), h("small.muted")];
  strip.onclick = ({ clientX }) => {
    const { left, width } = strip.getBoundingClientRect();
    goTo(Math.floor((strip.children.length * (clientX - left)) / width));
  };
  const [where, list] = [
    h("span.muted"),
    h(".bench-moves", { role: "group", "aria-label": "Every move" }),
  ];
  const [nodesOf, score, nodes] = [h("span.muted.grow"), h("strong"), nodeBars("Output nodes")];
  const image = imageCard(options, refresh);
  const mode = choices(
    "Score",
    OUTPUTS.map((one) => [one, capital(one)]),
    options.output,
    (output) => {
      options.output = output;
      change({}, true);
    },
  );

  const drawStrip = whenChanged((places, names) => {
    const bar = ([place, legal], ply) =>
      h("span", {
        class: { best: place === 1 },
        style: { "--share": (legal - place + 1) / legal },
        title: `${names[ply]}: its choice ${place} of ${legal}`,
      });
    const first = places.filter(([place]) => place === 1).length;
    fill(
      agreed,
      `How high it ranks each move played. Its first choice: ${first} of ${places.length}.`,
    );
    set(fill(strip, places.map(bar)), { "aria-label": agreed.textContent });
    strip.parentElement.hidden = !places.length;
  });

  const drawMoves = whenChanged((moves, played) => {
    const [best, worst] = [moves[0]?.score, moves.at(-1)?.score];
    const row = ({ move, san, score: value, place }) =>
      h(
        "button",
        {
          type: "button",
          value: move,
          style: { "--share": best > worst ? (value - worst) / (best - worst) : 1 },
          onclick: () => change({ move: view.move === move ? "" : move }),
        },
        h("small.muted", place),
        h("b", san),
        h("span", move === played && h("span.badge", "played")),
        h("span", value.toFixed(3)),
      );
    fill(list, moves.length ? moves.map(row) : h("p.empty", "There is no legal move."));
    list.scrollTop = 0;
  });

  function show({ places, names }, found) {
    const { ply, move, flipped, moves } = view;
    const [best, last] = [found.moves[0]?.move, moves[ply - 1]];
    const arrows = [move ? arrow(move, "hint") : best && arrow(best, "best")].filter(Boolean);
    const marks = { ...found.board.marks, last: last ? [last.slice(0, 2), last.slice(2, 4)] : [] };
    board.show({ ...found.board, flipped, arrows, marks });
    drawStrip(places, names);
    for (const [at, bar] of [...strip.children].entries())
      set(bar, { class: { here: at === ply } });
    fill(where, ply ? `after ${names[ply - 1]}` : "at the start");
    drawMoves(found.moves, moves[ply]);
    for (const row of list.querySelectorAll("button"))
      set(row, { "aria-pressed": row.value === move });
    fill(
      nodesOf,
      found.after ? `after ${found.after}` : `for ${capital(found.seenBy)}, as it stands`,
    );
    fill(score, found.score.toFixed(3));
    nodes.draw(found.nodes, found.threshold);
    image.draw(found, flipped);
  }

  function press(event) {
    const typing = event.target.closest("input, select, dialog");
    if (typing || event.defaultPrevented || event.altKey || !(event.key in KEYS) || !game) return;
    event.preventDefault();
    goTo(view.ply + KEYS[event.key]);
  }

  const follow = () => void change({ live: true, start: null }, true);
  const table = button("The table, live", follow);
  const fault = h("p.notice", { hidden: true });
  const body = h(
    ".bench-inspect",
    { hidden: true },
    h(".stack.bench-board", board.element, steps, h(".card.bench-game-card", strip, agreed)),
    h("section.card.stack.bench-every", h("header.row", h("h2", "Every move"), where), list),
    h(
      "section.card.stack.bench-outputs",
      h("header.row", h("h2", "Output nodes"), nodesOf, score),
      nodes.element,
      mode,
    ),
    image.element,
  );
  const origins = h(
    ".bench-buttons.bench-origins",
    table,
    button("A game", openGame),
    button("A FEN", openPosition),
  );

  function draw() {
    ready = true;
    change({}, true);
  }

  const moved = whenChanged(() => view.live && change({}, true));
  watch("game", ({ position }) => moved(position));
  addEventListener("keydown", press, { signal });
  return { element: h(".stack", origins, fault, body), draw };
}
