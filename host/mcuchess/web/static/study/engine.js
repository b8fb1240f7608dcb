// The engine's switch and its best lines.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { send, state } from "../lib/server.js";

const USUAL_LINES = 3;

export function enginePanel() {
  const apply = () => {
    localStorage.lines = lines.value;
    return send("explore.engine", { count: toggle.checked ? Number(lines.value) : 0 });
  };
  const toggle = h("input", { type: "checkbox", role: "switch", onchange: apply });
  const lines = h("select", { "aria-label": "How many lines", onchange: apply });
  const [score, depth] = [h("strong.study-score"), h("small.muted.grow")];
  const list = h("ol.study-lines");
  const head = h(".study-engine-head", h("label.check", toggle, "Engine"), score, depth, lines);

  const drawChoices = whenChanged((most, chosen) => {
    const option = (_, at) =>
      h("option", { value: at + 1, selected: at + 1 === chosen }, `${at + 1} line${at ? "s" : ""}`);
    fill(lines, Array.from({ length: most }, option));
  });

  /** The rows stay while their text changes, so that a tap is never lost. */
  function drawLine(line, at) {
    const row = list.children[at] ?? list.appendChild(h("li", h("button", h("b"), h("span"))));
    const onclick = () =>
      send("explore.play", { node: state.explored.node, moves: [line.moves[0]] });
    const [value, moves] = set(row.firstChild, { onclick, disabled: !line?.moves.length }).children;
    value.textContent = line?.text ?? "";
    moves.textContent = line?.line ?? "";
  }

  function draw(engine, reviewed) {
    toggle.checked = engine.count > 0;
    lines.hidden = !engine.count;
    drawChoices(engine.most, engine.count || Number(localStorage.lines ?? USUAL_LINES));
    fill(score, engine.lines[0]?.text ?? reviewed?.text);
    fill(depth, engine.count > 0 && (engine.lines.length ? `depth ${engine.depth}` : "thinking…"));
    while (list.children.length > engine.count) list.lastChild.remove();
    for (let at = 0; at < engine.count; at++) drawLine(engine.lines[at], at);
  }

  return { element: h(".study-engine", head, list), draw, toggle: () => toggle.click() };
}
