// A game's review: the graph of White's chances, each side's faults, and the verdict on a move.

import { fill, h, set, svg, whenChanged } from "../lib/dom.js";
import { send, state } from "../lib/server.js";
import { button } from "../lib/ui.js";

function goToPly(ply) {
  const node = state.explored.plies[ply];
  if (node && node !== state.explored.node) return send("explore.go_to", { node });
}

async function learn(side, ply = null) {
  await send("explore.learn", { side, ply });
  location.hash = "#/puzzles";
}

function graph({ chances, kinds }) {
  const last = chances.length - 1;
  const x = (ply) => (100 * ply) / last;
  const points = chances.map((value, ply) => `${x(ply)},${100 - value}`).join(" ");
  const dot = (kind, ply) =>
    kind && h("i", { class: kind, style: { "--x": x(ply), "--y": 100 - chances[ply] } });
  function point(event) {
    if (!event.buttons) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    goToPly(Math.round((last * (event.clientX - left)) / width));
  }
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svg("polygon", { points: `0,100 ${points} 100,100` }),
    svg("line", { x1: 0, y1: 50, x2: 100, y2: 50 }),
  );
  const named = { role: "img", "aria-label": "White's chances after each move" };
  const touch = { onpointerdown: point, onpointermove: point };
  return h(".study-graph", { ...named, ...touch }, drawing, h("b"), kinds.map(dot));
}

function side({ side, name, accuracy, faults }) {
  const fault = ({ kind, plies, text }) => {
    const onclick = () => {
      scrollTo(0, 0); // On a phone the board is out of sight.
      goToPly(plies.find((ply) => ply > state.explored.ply) ?? plies[0]);
    };
    const traits = { type: "button", class: plies.length ? kind : "", disabled: !plies.length };
    return h("button.quiet", { ...traits, onclick }, h("b", plies.length), text);
  };
  return h(
    ".study-side",
    h("h3", { "data-side": side }, name),
    accuracy !== null && h("p", h("strong", `${accuracy}%`), " accuracy"),
    faults.map(fault),
    faults.some(({ kind, plies }) => kind !== "inaccuracy" && plies.length) &&
      button("Learn from them", () => learn(side), { kind: "primary" }),
  );
}

export function reviewPanel() {
  const element = h("section.card.stack.study-review", { "aria-label": "Review" });
  const progress = h("progress", { max: 100, "aria-label": "Reviewing" });
  const review = (on) => () => send("explore.review", { on });

  const drawParts = whenChanged((found, running) => {
    if (found) return fill(element, graph(found), h(".study-sides", found.sides.map(side)));
    if (running) {
      const stop = button("Stop", review(false));
      return fill(element, h(".study-working", h("span", "Reviewing…"), progress, stop));
    }
    fill(element, button("Review the game", review(true), { icon: "hint", kind: "primary" }));
  });

  function draw(explored, found) {
    element.hidden = !explored.reviewable;
    drawParts(found, explored.reviewing !== null);
    progress.value = explored.reviewing ?? 0;
    const cursor = element.querySelector(".study-graph > b");
    const x = found && (100 * explored.ply) / (found.chances.length - 1);
    if (cursor) set(cursor, { hidden: explored.ply === null, style: { "--x": x } });
  }

  return { element, draw };
}

export function verdictPanel() {
  const element = h(".study-verdict", { role: "status" });
  const draw = whenChanged((verdict, move, before) => {
    set(element, { hidden: !verdict, "data-kind": verdict?.kind });
    if (!verdict) return;
    const show = () => send("explore.play", { node: before, moves: verdict.moves.slice(0, 1) });
    const article = verdict.kind === "inaccuracy" ? "an" : "a";
    fill(
      element,
      h(
        "p",
        h("strong", `${move}${verdict.sign} is ${article} ${verdict.kind}`),
        h("small.muted", verdict.change),
      ),
      verdict.reason && h("p", verdict.reason),
      verdict.better && button(`Better: ${verdict.better}`, show),
      button("Try again", () => learn(verdict.side, verdict.ply)),
    );
  });
  return { element, draw };
}
