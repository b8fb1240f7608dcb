// A chessboard for tap, drag and keyboard. It knows no rule: the server gives the legal moves.

import { drawArrows } from "./arrows.js";
import { fill, h, set, svg } from "./dom.js";

const FILES = "abcdefgh";
const KINDS = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DRAG_PIXELS = 5;
const EMPTY = { pieces: {}, moves: {}, marks: {}, labels: {}, counts: {}, arrows: [], lines: [] };

const isWhite = (letter) => letter !== letter.toLowerCase();

export function pieceName(letter) {
  return `${isWhite(letter) ? "white" : "black"} ${KINDS[letter.toLowerCase()]}`;
}

export function pieceUrl(letter) {
  return `/pieces/${isWhite(letter) ? "w" : "b"}${letter.toLowerCase()}.svg`;
}

export function pieceImage(letter, alt = pieceName(letter)) {
  return h("img.piece-image", { src: pieceUrl(letter), alt, draggable: "false" });
}

export class Board {
  #view = EMPTY;
  #options;
  #cells = new Map();
  #pieces = new Map(); // Elements by square.
  #grid = h(".squares", { role: "grid" });
  #layer = h(".pieces", { "aria-hidden": true });
  #drawing = svg("svg.arrows", { viewBox: "0 0 8 8", "aria-hidden": true });
  #chooser = null;
  #selected = null;
  #cursor = "e2";
  #press = null;
  #pending = null; // The pieces, while a move waits for the server.
  #sketches = []; // Arrows drawn with the right button.

  /**
   * `onMove(move, view)` gets a legal move in coordinates; the piece waits on its target until
   * the position changes or the promise settles. `onIllegal(move, view)` gets any other attempt.
   * `onSquare(square)` gets each tap first, and keeps it by returning true. With `free`, any
   * piece may go anywhere, and off the board, as `e2-`.
   */
  constructor({ label = "Chessboard", ...options } = {}) {
    this.#options = options;
    this.element = h(
      ".board",
      set(this.#grid, { "aria-label": label }),
      this.#layer,
      this.#drawing,
    );
    set(this.#grid, {
      onpointerdown: (event) => this.#down(event),
      onpointermove: (event) => this.#drag(event),
      onpointerup: (event) => this.#up(event),
      onpointercancel: () => this.#release(),
      oncontextmenu: (event) => event.preventDefault(),
      onkeydown: (event) => this.#key(event),
      // A screen reader clicks without a pointer.
      onclick: (event) => event.detail === 0 && this.#tap(event.target.dataset.square),
    });
    this.#layOut();
  }

  /**
   * Takes `board_view()` of web/boards.py, and beside it any of: `flipped`; more `marks`, as
   * `{ kind: [square] }`, which become the class `mark-KIND`; `labels`, as `{ square: text }`;
   * `counts` of attackers, as `{ square: [white, black] }`; `arrows` and headless `lines`, as
   * `[{ from, to, kind, weight }]`. A line may go `through` a square, which gets a ring.
   */
  show(view) {
    const before = this.#view;
    this.#view = { ...EMPTY, ...view };
    if (Boolean(view.flipped) !== Boolean(before.flipped)) this.#layOut();
    if (view.fen !== before.fen) {
      this.#pending = null;
      this.#sketches = [];
    }
    if (view.fen !== before.fen || (this.#selected && !this.#canMove(this.#selected))) {
      this.#selected = null;
      this.#closeChooser();
      this.#release();
    }
    this.#draw();
  }

  #place(square) {
    const [file, rank] = [FILES.indexOf(square[0]), square[1] - 1];
    return this.#view.flipped ? [7 - file, rank] : [file, 7 - rank];
  }

  #squareAt(x, y) {
    if (!(x >= 0 && x < 8 && y >= 0 && y < 8)) return null;
    const [column, row] = [Math.floor(x), Math.floor(y)];
    return this.#view.flipped ? FILES[7 - column] + (row + 1) : FILES[column] + (8 - row);
  }

  #layOut() {
    const eight = [...Array(8).keys()];
    const cell = (x, y) => {
      const square = this.#squareAt(x, y);
      const element = h("div", { role: "gridcell", "data-square": square });
      set(element, { "data-rank": x ? null : square[1], "data-file": y < 7 ? null : square[0] });
      this.#cells.set(square, element);
      return element;
    };
    const row = (y) => eight.map((x) => cell(x, y));
    fill(
      this.#grid,
      eight.map((y) => h("div", { role: "row" }, row(y))),
    );
  }

  #draw() {
    const { moves, marks, labels, counts, arrows, lines } = this.#view;
    const pieces = this.#pending ?? this.#view.pieces;
    const targets = moves[this.#selected] ?? {};
    for (const [square, cell] of this.#cells) {
      const [x, y] = this.#place(square);
      const kinds = Object.keys(marks).filter((kind) => marks[kind].includes(square));
      const states = {
        dark: (x + y) % 2,
        selected: square === this.#selected,
        target: square in targets,
        occupied: square in pieces,
        movable: this.#canMove(square),
      };
      const classes = Object.keys(states).filter((name) => states[name]);
      const className = ["square", ...classes, ...kinds.map((kind) => `mark-${kind}`)].join(" ");
      const said = [square, states.occupied && pieceName(pieces[square]), labels[square]];
      const [white, black] = counts[square] ?? [];
      const attackers = square in counts && `attackers: white ${white}, black ${black}`;
      const label = [...said, attackers, states.target && "legal move"].filter(Boolean).join(", ");
      if (cell.className !== className) cell.className = className;
      if (cell.ariaLabel !== label) {
        cell.ariaLabel = label;
        const tally = [white > 0 && h("span.white", white), black > 0 && h("span.black", black)];
        const badge = labels[square] && h("span.square-label", labels[square]);
        fill(cell, badge, attackers && h("span.square-counts", tally));
      }
      set(cell, { "aria-selected": states.selected, tabindex: square === this.#cursor ? 0 : -1 });
    }
    this.#drawPieces(pieces);
    const place = (square) => this.#place(square);
    drawArrows(this.#drawing, [...arrows, ...this.#sketches], lines, place);
  }

  /** A piece that has left one square and appeared on another slides there. */
  #drawPieces(pieces) {
    const gone = [...this.#pieces].filter(([square, old]) => pieces[square] !== old.dataset.piece);
    for (const [square] of gone) this.#pieces.delete(square);
    for (const [square, letter] of Object.entries(pieces)) {
      const [x, y] = this.#place(square);
      if (!this.#pieces.has(square)) {
        const away = ([from]) => Math.hypot(this.#place(from)[0] - x, this.#place(from)[1] - y);
        const alike = gone.filter(([, old]) => old.dataset.piece === letter);
        const [nearest] = alike.sort((a, b) => away(a) - away(b));
        if (nearest) gone.splice(gone.indexOf(nearest), 1);
        const fresh = () => set(pieceImage(letter, ""), { class: "piece", "data-piece": letter });
        this.#pieces.set(square, nearest?.[1] ?? this.#layer.appendChild(fresh()));
      }
      const element = this.#pieces.get(square);
      if (element.classList.contains("dragged")) continue;
      set(element, { "data-on": square, style: { "--x": x, "--y": y } });
    }
    for (const [, element] of gone) element.remove();
  }

  #canMove(square) {
    const { pieces, moves, turn } = this.#view;
    if (this.#pending || !(square in pieces)) return false;
    const own = Object.keys(moves).length > 0 && isWhite(pieces[square]) === (turn === "white");
    return Boolean(this.#options.free) || square in moves || own;
  }

  #point({ clientX, clientY }) {
    const box = this.#grid.getBoundingClientRect();
    return [(8 * (clientX - box.left)) / box.width, (8 * (clientY - box.top)) / box.height];
  }

  #down(event) {
    const square = this.#squareAt(...this.#point(event));
    if (!square || !event.isPrimary) return;
    event.preventDefault(); // The focus stays, so the arrow keys go on stepping through the game.
    this.#grid.setPointerCapture(event.pointerId);
    if (event.button === 2) {
      this.#press = { square, sketch: true };
      return;
    }
    this.#sketches = [];
    const again = this.#selected === square;
    if (!again) this.#tap(square);
    if (this.#selected === square) {
      this.#press = { square, again, x: event.clientX, y: event.clientY };
    }
  }

  #drag(event) {
    const press = this.#press;
    if (!press || press.sketch) return;
    const far = Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS;
    if (far) press.piece = this.#pieces.get(press.square);
    if (!press.piece) return;
    const [x, y] = this.#point(event).map((at) => Math.min(8, Math.max(0, at)));
    set(press.piece, { class: "dragged", style: { "--x": x - 0.5, "--y": y - 0.5 } });
  }

  #up(event) {
    const press = this.#press;
    if (!press) return;
    const square = this.#squareAt(...this.#point(event));
    this.#release(false);
    if (press.sketch) {
      const same = ({ from, to }) => from === press.square && to === square;
      const others = this.#sketches.filter((sketch) => !same(sketch));
      const isNew = square && others.length === this.#sketches.length;
      this.#sketches = isNew ? [...others, { from: press.square, to: square }] : others;
    } else if (square !== press.square) {
      this.#attempt(press.square, square);
    } else if (press.again && !press.piece) {
      this.#selected = null;
    }
    this.#draw();
  }

  #release(redraw = true) {
    this.#press?.piece?.classList.remove("dragged");
    this.#press = null;
    if (redraw) this.#draw();
  }

  #key(event) {
    const square = event.target.dataset.square;
    if (event.key in STEPS) {
      const [x, y] = this.#place(square).map((at, axis) => at + STEPS[event.key][axis]);
      this.#cursor = this.#squareAt(x, y) ?? square;
      this.#cells.get(this.#cursor).focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.#tap(square);
    } else if (event.key === "Escape") {
      this.#selected = null;
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    this.#draw();
  }

  #tap(square) {
    if (!square || this.#options.onSquare?.(square)) return;
    const from = this.#selected;
    const isTarget = this.#options.free || this.#view.moves[from]?.[square];
    if (from === square) this.#selected = null;
    else if (from && (isTarget || !this.#canMove(square))) this.#attempt(from, square);
    else if (this.#canMove(square)) this.#selected = square;
    this.#draw();
  }

  #attempt(from, to) {
    const { free, onIllegal } = this.#options;
    const moves = free ? [from + (to ?? "-")] : this.#view.moves[from]?.[to];
    if (moves?.length > 1) return this.#choosePromotion(from, to, moves);
    this.#selected = null;
    if (moves) this.#play(from, to, moves[0]);
    else if (to && !this.#canMove(to)) onIllegal?.(from + to, this.#view);
  }

  async #play(from, to, move) {
    const { [from]: letter, ...others } = this.#view.pieces;
    const ontoOwn = to in others && isWhite(others[to]) === isWhite(letter);
    const pending = ontoOwn || !to ? { ...this.#view.pieces } : { ...others, [to]: letter };
    this.#pending = pending;
    try {
      await this.#options.onMove?.(move, this.#view);
    } finally {
      if (this.#pending === pending) this.#pending = null;
      this.#draw();
    }
  }

  #choosePromotion(from, to, moves) {
    const [x, y] = this.#place(to);
    const white = isWhite(this.#view.pieces[from]);
    const byKeyboard = this.#grid.contains(document.activeElement);
    const finish = (move) => {
      this.#selected = null;
      this.#closeChooser();
      if (move) this.#play(from, to, move);
      this.#draw();
      if (byKeyboard) this.#cells.get(to).focus();
    };
    const option = (move, index) => {
      const kind = move.at(-1);
      const style = { "--x": x, "--y": y ? 7 - index : index };
      const attributes = { type: "button", style, "aria-label": `Promote to ${KINDS[kind]}` };
      const image = pieceImage(white ? kind.toUpperCase() : kind, "");
      // The tap that opened the chooser ends in a click on it, which is no choice.
      const onclick = (event) => (pressed || event.detail === 0) && finish(move);
      return h("button", { ...attributes, onclick }, image);
    };
    let pressed = false;
    this.#chooser = h(
      ".promotion",
      { role: "group", "aria-label": "Promotion" },
      moves.map(option),
    );
    this.#chooser.onpointerdown = ({ target }) => {
      pressed = true;
      if (target === this.#chooser) finish();
    };
    set(this.#chooser, { onkeydown: ({ key }) => key === "Escape" && finish() });
    this.element.append(this.#chooser);
    this.#chooser.firstChild.focus({ preventScroll: true });
  }

  #closeChooser() {
    this.#chooser?.remove();
    this.#chooser = null;
  }
}
