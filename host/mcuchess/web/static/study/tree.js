// The moves: the main line as a table, with comments and side lines between its rows.

import { fill, h } from "../lib/dom.js";

const KINDS = { "??": "blunder", "?": "mistake", "?!": "inaccuracy", "!": "good", "!!": "good" };

/** `choose(node)` gets a click, and `offer(node)` a right click or a long press. */
export function moveTree(choose, offer) {
  const nodeOf = ({ target }) => Number(target.closest("[data-node]")?.dataset.node);
  const element = h(".study-tree", {
    role: "group",
    "aria-label": "Moves",
    onclick: (event) => nodeOf(event) && choose(nodeOf(event)),
    oncontextmenu: (event) => {
      if (!nodeOf(event)) return;
      event.preventDefault();
      offer(nodeOf(event));
    },
  });

  function draw(tokens) {
    const open = [fill(element)]; // The lines that have begun, outermost first.
    let row = null; // Of the main line, while Black's move may follow.
    for (const [kind, text, node, number, sign, black] of tokens) {
      const line = open.at(-1);
      const isMain = line === element;
      const move = (...label) =>
        h("button", { type: "button", tabindex: -1, class: KINDS[sign], "data-node": node }, label);
      if (kind === "(") open.push(line.appendChild(h(".study-line")));
      else if (kind === ")") open.pop();
      else if (kind === "comment")
        line.append(h(isMain ? "p.study-comment" : "span.study-comment", text));
      else if (!isMain) line.append(move(number && h("small", number), text + sign));
      else {
        if (number)
          row = line.appendChild(h(".study-pair", h("small", Number.parseInt(number, 10))));
        row.append(number && black ? h("span", "…") : "", move(text + sign));
      }
    }
    if (!tokens.length) fill(element, h("p.empty", "Move a piece to begin a line."));
  }

  function mark(node) {
    element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = element.querySelector(`[data-node="${node}"]`);
    current?.setAttribute("aria-current", "true");
    element.scrollTop = current ? current.offsetTop - element.clientHeight / 2 : 0;
  }

  return { element, draw, mark };
}
