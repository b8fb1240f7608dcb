// The list of moves. It grows at its end, so a long game costs no more to follow than a short one.

import { fill, h, set } from "../lib/dom.js";

export class MoveList {
  element = h(".play-moves", { role: "group", "aria-label": "Moves" });
  #said = h(".visually-hidden", { "aria-live": "polite" });
  #result = h(".play-result");
  #shown = []; // For each ply, its SAN and its elements.
  #first = null;
  #current = null;
  #look;

  /** `look(ply)` is called with the position after the move that was chosen. */
  constructor(look) {
    this.#look = look;
    this.element.append(this.#said, this.#result);
    new ResizeObserver(() => this.#scroll()).observe(this.element);
  }

  /** `first` is how many plies lie between move one and the game's start. */
  show({ sans, first, result }, ply) {
    const differs = ({ san }, index) => san !== sans[index] || first !== this.#first;
    const parting = this.#shown.findIndex(differs);
    for (const old of parting < 0 ? [] : this.#shown.splice(parting)) {
      for (const part of old.parts) part.remove();
    }
    this.#first = first;
    const grows = sans.length > this.#shown.length;
    while (this.#shown.length < sans.length) this.#add(sans[this.#shown.length]);
    if (grows) fill(this.#said, sans.at(-1));
    if (this.#result.textContent !== result) fill(this.#result, result);
    const current = this.#shown[ply - 1]?.parts.at(-1);
    if (current === this.#current) return;
    if (this.#current) set(this.#current, { "aria-current": null, tabindex: -1 });
    if (current) set(current, { "aria-current": true, tabindex: 0 });
    this.#current = current;
    requestAnimationFrame(() => this.#scroll());
  }

  #add(san) {
    const ply = this.#shown.length;
    const number = Math.floor((this.#first + ply) / 2) + 1;
    const isSecond = (this.#first + ply) % 2 === 1;
    const attributes = { type: "button", tabindex: -1, class: { second: isSecond } };
    const move = h("button.play-move", { ...attributes, onclick: () => this.#look(ply + 1) }, san);
    const parts = isSecond && ply ? [move] : [h("span.play-number", number), move];
    this.#result.before(...parts);
    this.#shown.push({ san, parts });
  }

  /** Only the list scrolls, never the page. */
  #scroll() {
    const { offsetLeft = 0, offsetTop = 0, offsetWidth = 0 } = this.#current ?? {};
    const { clientWidth, clientHeight } = this.element;
    this.element.scrollTo(
      offsetLeft - (clientWidth - offsetWidth) / 2,
      offsetTop - clientHeight / 2,
    );
  }
}
