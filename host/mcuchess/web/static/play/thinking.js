// How the machine chooses: the search, El Ajedrecista's rules, or Octavius's ranking.

import { fill, h, set } from "../lib/dom.js";

const ARROWS = 3;
const AWAITED = {
  octavius: "After each of its moves, this shows how the network ranked them all.",
  connect4: "After each of its moves, the grid shows what the network thought of each column.",
};

function torres({ rules, rule, other, lamps }) {
  const lit = lamps.filter(Boolean).length;
  const row = h(
    ".torres-lamps",
    { role: "img", "aria-label": `Illegal moves: ${lit} of ${lamps.length}` },
    lamps.map((on) => h("span", { class: { lit: on } })),
  );
  const item = ([number, text]) =>
    h("li", { "aria-current": number === rule || null }, h("b", number), text);
  return [
    h(".play-heading", h("h2", "The six rules"), other && h("span.badge", other), row),
    h("ol.torres-rules", Object.entries(rules).map(item)),
    h("p.muted", "The tinted files are the zones. An illegal move lights a lamp."),
  ];
}

function search({ score, effort, line }) {
  return [h(".play-heading", h("h2.play-score", score), h("small.muted", effort)), h("p", line)];
}

function ranking({ at, moves }) {
  const row = ({ san, score, share }) =>
    h("li", h("b", san), h("span.rank-bar", { style: { "--share": share } }), h("span", score));
  return [
    h(".play-heading", h("h2", "Ranked moves"), h("small.muted", `for move ${at}`)),
    h("ol.ranking", { tabindex: 0, "aria-label": "Ranked moves" }, moves.map(row)),
  ];
}

function outputs(nodes) {
  const label = `Output nodes, in thousandths: ${nodes.join(", ")}`;
  const bars = nodes.map((node) => h("span", { style: { "--share": node / 1000 } }));
  return [
    h("small.muted", "Output nodes, for the best move"),
    h(".output-nodes", { role: "img", "aria-label": label }, bars),
  ];
}

export function thinking({ watch }) {
  const card = h(".play-thinking.card.stack");
  watch("thinking", (view) => {
    const parts = [
      view.torres && torres(view.torres),
      view.ranking ? ranking(view.ranking) : view.search && search(view.search),
      view.outputs?.length > 0 && outputs(view.outputs),
      view.q && h("p.muted", `Below each column: its worth to ${view.q.side}, from −1 to +1.`),
    ].filter(Boolean);
    fill(card, parts.length ? parts : view.mode in AWAITED && h("p.muted", AWAITED[view.mode]));
    card.hidden = !card.firstChild;
  });
  return card;
}

/** The best of a ranking, while it is about the position on the board. */
export function rankingArrows({ ranking: ranked }, ply) {
  const arrow = ({ move }, place) => ({
    from: move.slice(0, 2),
    to: move.slice(2, 4),
    kind: place ? "other" : "best",
    weight: 1 - place / ARROWS,
  });
  return ranked?.ply === ply ? ranked.moves.slice(0, ARROWS).map(arrow) : [];
}

export function evaluationBar({ watch }) {
  const bar = h(".play-evaluation", { role: "img" });
  watch("thinking", ({ search: found }) => {
    set(bar, { hidden: !found, "aria-label": `Evaluation ${found?.score}` });
    set(bar, { style: { "--share": found?.share ?? 0.5 } });
  });
  return bar;
}
