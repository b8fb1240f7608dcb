// The table from above, live: frame, squares, parking, gantry and pieces. A square is 100 units.

import { pieceUrl } from "../lib/board.js";
import { fill, h, set, svg } from "../lib/dom.js";
import { Playback } from "./playback.js";

const MARGIN = 62; // From the limits of travel to the frame's outer edge.
const RAIL = 26; // From that edge to the middle of a rail.
const PIECE = 92;

const at = ([file, rank]) => [Math.round(1000 * file) / 10, Math.round(-1000 * rank) / 10];
const moved = (point) => `translate(${at(point).join(" ")})`;
const isSquare = (name) => !"LR".includes(name[0]);

/** An element that fills its width and keeps itself live. With no gantry it is hidden. */
export function tableView({ watch, signal }) {
  const caption = h("figcaption");
  const figure = h("figure.table-view", { hidden: true });
  let drawing = null;
  let last = null;
  const playback = new Playback(show, signal);

  function show(frame) {
    last = frame;
    if (!drawing) return;
    drawing.show(frame);
    const text = describe(frame.carriage, drawing.layout);
    if (caption.textContent !== text) caption.textContent = text;
  }

  watch("layout", (layout) => {
    drawing = layout && new Drawing(layout);
    fill(set(figure, { hidden: !layout }), drawing?.element, caption);
    if (last) show(last);
  });
  watch("table", (frame) => playback.add(frame));
  return figure;
}

function describe(carriage, layout) {
  if (!carriage) return "The carriage's position is unknown";
  const mm = (squares) => Math.round(squares * layout.square_mm) || 0;
  const coils = [carriage.magnet && "magnet on", carriage.lift && "lifted"].filter(Boolean);
  return [`x ${mm(carriage.file)} mm`, `y ${mm(carriage.rank)} mm`, ...coils].join(" · ");
}

class Drawing {
  #pieces = svg("g.standing");
  #carried = svg("g.carried");
  #trail = svg("polyline.trail");
  #beam;
  #carriage;
  #shown = { pieces: "", carried: "" };
  #way = [];

  constructor(layout) {
    this.layout = layout;
    const box = outline(layout);
    const across = { x: box.x + 8, width: box.width - 16 };
    const block = (x) => svg("rect.block", { x: x - 19, y: -34, width: 38, height: 68, rx: 7 });
    this.#beam = svg(
      "g.beam",
      svg("rect.girder", { ...across, y: -13, height: 26, rx: 6 }),
      svg("path.belt", { d: `M${box.x + RAIL} 0h${box.width - 2 * RAIL}` }),
      [box.x + RAIL, box.x + box.width - RAIL].map(block),
    );
    this.#carriage = svg(
      "g.carriage",
      svg("circle.glow", { r: 78 }),
      svg("rect.block", { x: -47, y: -47, width: 94, height: 94, rx: 18 }),
      svg("circle.coil", { r: 33 }),
      svg("circle.core", { r: 14 }),
    );
    this.element = svg(
      "svg",
      { viewBox: Object.values(box).join(" "), role: "img", "aria-label": "The table from above" },
      frame(box),
      places(layout),
      this.#trail,
      this.#beam,
      this.#carriage,
      this.#pieces,
      this.#carried,
    );
  }

  show({ carriage, pieces, carried }) {
    const point = carriage ? [carriage.file, carriage.rank] : this.layout.home;
    const state = { lost: !carriage, gripping: carriage?.magnet, lifted: carriage?.lift };
    set(this.element, { class: state });
    set(this.#beam, { transform: moved([0, point[1]]) });
    set(this.#carriage, { transform: moved(point) });
    set(this.#carried, { transform: moved(point) });
    if (carried !== this.#shown.carried) {
      fill(this.#carried, carried && piece(carried));
      if (carried) this.#way = [];
    }
    if (carried) this.#way.push(at(point));
    set(this.#trail, { points: this.#way.join(" "), class: { fresh: carried } });
    const key = JSON.stringify(pieces);
    if (key !== this.#shown.pieces) fill(this.#pieces, this.#standing(pieces));
    this.#shown = { pieces: key, carried };
  }

  #standing(pieces) {
    const { places: points } = this.layout;
    return Object.entries(pieces)
      .filter(([place]) => place in points)
      .map(([place, letter]) =>
        svg("g", { transform: moved(points[place]), "data-place": place }, piece(letter)),
      );
  }
}

/** The frame's outer edge, which takes in any place that is out of reach too. */
function outline({ travel: [left, near, right, far], home, places: points, bins }) {
  const all = [[left, near], [right, far], home, ...Object.values(points), ...bins].map(at);
  const [xs, ys] = [0, 1].map((axis) => all.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs) - MARGIN - RAIL, Math.min(...ys) - MARGIN];
  const [width, height] = [Math.max(...xs) + MARGIN + RAIL - x, Math.max(...ys) + MARGIN - y];
  return { x, y, width, height };
}

function frame({ x, y, width, height }) {
  const side = (middle) => [
    svg("rect.rail", { x: middle - 9, y: y + 18, width: 18, height: height - 36, rx: 9 }),
    svg("rect.motor", { x: middle - 20, y: y + 8, width: 40, height: 40, rx: 8 }),
    svg("circle.shaft", { cx: middle, cy: y + 28, r: 9 }),
  ];
  const deck = svg("rect.deck", {
    x: x + 2,
    y: y + 2,
    width: width - 4,
    height: height - 4,
    rx: 26,
  });
  return [deck, [x + RAIL, x + width - RAIL].map(side)];
}

function places({ places: points, bins, home }) {
  const square = (point) => {
    const [x, y] = at(point);
    const dark = (point[0] + point[1]) % 2 === 0;
    return svg("rect", { x: x - 50, y: y - 50, width: 100, height: 100, class: { dark } });
  };
  const label = (text, [file, rank]) => svg("text", { transform: moved([file, rank]) }, text);
  const named = Object.entries(points);
  const squares = named.filter(([name]) => isSquare(name));
  const ring = (kind) => (point) => svg(`circle.${kind}`, { transform: moved(point), r: 36 });
  const parking = ([name, point]) => [
    ring("parking")(point),
    set(label(name, point), { class: "place" }),
  ];
  return [
    svg("rect.rim", { x: -58, y: -758, width: 816, height: 816, rx: 10 }),
    svg(
      "g.chequer",
      squares.map(([, point]) => square(point)),
    ),
    squares.map(([name, [file, rank]]) => [
      rank === 0 && label(name[0], [file, -0.82]),
      file === 0 && label(name[1], [-0.8, rank]),
    ]),
    named.filter(([name]) => !isSquare(name)).map(parking),
    bins.map(ring("bin")),
    svg("path.home", { transform: moved(home), d: "M-16 0h32M0-16v32" }),
  ];
}

function piece(letter) {
  const disc = { X: "red", O: "yellow" }[letter];
  const size = { x: -PIECE / 2, y: -PIECE / 2, width: PIECE, height: PIECE };
  const shape = disc
    ? svg("circle.disc", { r: 38, class: disc })
    : svg("image", { href: pieceUrl(letter), ...size });
  return set(shape, { "data-piece": letter });
}
