// Connect Four's grid: a button for each column, and below it the network's Q-value.

import { h, set } from "../lib/dom.js";

const FILES = [..."abcdefg"];
const RANKS = [6, 5, 4, 3, 2, 1];
const COLOURS = { X: "red", O: "yellow" };

export class Discs {
  #view = null;
  #columns;

  /** `onMove(column, view)` gets a column from "1" to "7". */
  constructor(onMove) {
    this.#columns = FILES.map((file, index) => {
      const number = String(index + 1);
      const holes = RANKS.map((rank) => h("span.disc-hole", { "data-square": file + rank }));
      const drop = (event) => {
        // The second half of a double click is no second move.
        if (event.detail < 2 && number in this.#view.moves) onMove(number, this.#view);
      };
      const element = h("button.disc-column", { type: "button", onclick: drop }, holes);
      return { number, holes, element, worth: h(".disc-worth") };
    });
    const columns = this.#columns.map(({ element }) => element);
    const grid = h(".disc-grid", { role: "group", "aria-label": "Connect Four" }, columns);
    const worths = this.#columns.map(({ worth }) => worth);
    this.element = h(".discs-view", grid, h(".disc-worths", worths));
  }

  show(view, q) {
    this.#view = view;
    const { pieces, moves, marks, turn } = view;
    const best = Math.max(...(q?.columns ?? []).map(({ value }) => value ?? -Infinity));
    this.element.dataset.turn = turn;
    this.#columns.forEach(({ number, holes, element, worth }, index) => {
      for (const hole of holes) {
        const { square } = hole.dataset;
        const kinds = Object.keys(marks).filter((kind) => marks[kind].includes(square));
        const names = [COLOURS[pieces[square]], moves[number] === square && "next"].filter(Boolean);
        hole.className = ["disc-hole", ...names, ...kinds.map((kind) => `mark-${kind}`)].join(" ");
      }
      const held = holes.map((hole) => COLOURS[pieces[hole.dataset.square]]).filter(Boolean);
      const label = `Column ${number}: ${held.reverse().join(", ") || "empty"}`;
      set(element, { "aria-label": label, "aria-disabled": !(number in moves) });
      const { value = null, text = "" } = q?.columns[index] ?? {};
      worth.textContent = q ? text : number;
      set(worth, {
        class: { best: value === best, losing: value < 0 },
        style: { "--share": Math.abs(value) / 1000 },
      });
    });
  }
}
