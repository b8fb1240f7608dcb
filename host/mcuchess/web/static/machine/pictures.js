// A picture for each of the wizard's questions, 320 by 170. They only illustrate the words, so
// screen readers skip them.

import { svg } from "../lib/dom.js";
import { state } from "../lib/server.js";
import * as draw from "./shapes.js";

const { arrow, carriage, label, line, piece, rect, span, square, table } = draw;
const MIDDLE = square("d4").map((value, axis) => value + (axis ? -7 : 7));
const A1 = square("a1");

const contact = (pressed) => (question) =>
  question.about === "estop" || !question.about ? draw.stopButton(pressed) : draw.endstop(pressed);

/** Where a motor should take the carriage from the middle, and back. */
function stroke({ about }) {
  const diagonal = state.layout?.kinematics === "corexy";
  const ways = diagonal ? { a: [30, -30], b: [30, 30] } : { a: [40, 0], b: [0, -40] };
  const [x, y] = ways[about] ?? ways.a;
  return [MIDDLE[0] + x, MIDDLE[1] + y];
}

const motor = (question) => [table(), carriage(MIDDLE), arrow(MIDDLE, stroke(question))];

const ruled = (question) => [
  table(),
  draw.cross(MIDDLE),
  carriage(stroke(question)),
  span(MIDDLE, stroke(question), "? mm"),
];

function size({ about }) {
  const { left, right, near, far } = draw.FRAME;
  const [x, y] = A1;
  if (about === "piece_mm") {
    return [
      piece("P", [160, 66], 130),
      span([127, 134], [193, 134], ""),
      label([160, 154], "? mm"),
    ];
  }
  const lengths = {
    board: [[104, 85], [216, 85], "8 squares"],
    left: [A1, [left, y]],
    right: [A1, [right, y]],
    near: [A1, [x, near]],
    far: [A1, [x, far]],
    home_x: [A1, [x - 24, y], "x"],
    home_y: [A1, [x, y + 17], "y"],
  };
  const [from, to, text = "? mm"] = lengths[about] ?? lengths.board;
  const fromA1 = from === A1 && [draw.highlight("a1"), carriage(to)];
  return [table(), fromA1, span(from, to, text)];
}

const mm = (axis, value) => value !== undefined && `${axis} ${Math.round(value)}`;

/** Each limit that is asked about stands at its side. */
const axes = ({ figures }) => [
  table(),
  rect("limits", 62, 19, 196, 132),
  draw.highlight("a1"),
  arrow(A1, [A1[0] + 62, A1[1]]),
  arrow(A1, [A1[0], A1[1] - 62]),
  label([A1[0] + 72, A1[1]], "x"),
  label([A1[0], A1[1] - 72], "y"),
  label([30, 85], mm("x", figures.x_min)),
  label([290, 85], mm("x", figures.x_max)),
  label([170, 159], mm("y", figures.y_min)),
  label([170, 11], mm("y", figures.y_max)),
];

/** The place on the table, and beside it the same enlarged. */
function aim({ about }) {
  const place = about === "mark" ? [A1[0] - 7, A1[1] + 7] : square(about);
  const small = svg("g", { transform: "translate(-26 22) scale(.72)" }, table(), draw.cross(place));
  return [
    small,
    rect("light", 196, 30, 110, 110, 8),
    line("hair", "M251 36v98M202 85h98"),
    svg("g.closing-in", svg("circle.ball", { cx: 251, cy: 85, r: 13 })),
    label([251, 155], about),
  ];
}

const carried = ({ about }) => [
  table(),
  arrow(square("c4"), square("e4")),
  piece("K", square(about), 24),
];
const wires = (joined) => () => draw.wiredDriver(joined);
const lit = ({ about }) => [table(), /^[a-h][1-8]$/.test(about) && draw.highlight(about)];

const BY_TOPIC = {
  welcome: () => [
    table(),
    carriage(MIDDLE),
    piece("K", square("e1"), 20),
    piece("k", square("e8"), 20),
    draw.ruler(),
  ],
  done: () => [table(), draw.tick()],
  working: () => [table(), svg("g.roaming", carriage(MIDDLE))],
  unwatched: () => [table(), carriage(MIDDLE), line("pause", "M148 62v46M172 62v46")],
  profile: () => draw.supply(false),
  estop: contact(false),
  release: contact(false),
  hold: contact(true),
  supply_off: () => draw.supply(false),
  supply_on: () => draw.supply(true),
  watch: draw.pulse,
  driver: draw.pulse,
  unplug: wires(false),
  unplugged: wires(false),
  plug: wires(true),
  effect: ({ about }) => (about === "magnet" ? draw.magnetUnderPiece() : draw.risingHead()),
  rating: draw.ratedCoil,
  mend: draw.spanner,
  clear: () => [
    table(),
    piece("N", [284, 60], 34),
    piece("p", [288, 108], 30),
    arrow([200, 84], [262, 84]),
  ],
  push: ({ about }) => {
    const [x, y] = about ? square(about) : MIDDLE;
    return [table(), carriage([x, y]), arrow([78, 140], [x - 16, y + 12])];
  },
  start: motor,
  heading: motor,
  distance: ruled,
  shorter: ruled,
  unchanged: () => draw.supply(true),
  sensor: (question) => [lit(question), piece("P", square(question.about), 22)],
  black: (question) => [lit(question), piece("p", square(question.about), 22)],
  aside: () => [table(), carriage([104, 141]), arrow(MIDDLE, [117, 128])],
  light: lit,
  size,
  frame: axes,
  room: axes,
  home: () => [
    table(),
    carriage(MIDDLE),
    arrow(MIDDLE, [68, MIDDLE[1]]),
    arrow([66, 92], [66, 148]),
  ],
  jog: aim,
  centred: aim,
  faster: () => [table(), carriage(square("b4")), arrow(square("b4"), square("g4"))],
  queens: () => [
    table(),
    piece("Q", [83, 133], 26),
    piece("q", [237, 133], 26),
    label([83, 110], "L1"),
    label([237, 110], "R1"),
  ],
  piece: ({ about }) => [table(), draw.highlight(about), piece("K", square(about), 24)],
  arrived: carried,
  short: carried,
};

/** A topic with no picture of its own gets the table, with the square that it is about. */
export function picture(question) {
  const parts = (BY_TOPIC[question.topic] ?? lit)(question);
  return svg("svg.picture", { viewBox: "0 0 320 170", "aria-hidden": true }, parts);
}
