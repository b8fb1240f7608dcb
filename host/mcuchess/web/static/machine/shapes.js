// The parts that the wizard's pictures are made of. wizard.css colours them by class.

import { pieceUrl } from "../lib/board.js";
import { svg } from "../lib/dom.js";

export const FRAME = { left: 56, right: 264, far: 12, near: 158 };
const SIDE = 14; // Of a square.

export const rect = (kind, x, y, width, height, rx = 4) =>
  svg("rect", { class: kind, x, y, width, height, rx });
export const line = (kind, d) => svg("path", { class: kind, d });
export const label = ([x, y], text) => svg("text", { x, y }, text);
export const cross = ([x, y]) => line("mark", `M${x - 5} ${y - 5}l10 10m0-10l-10 10`);
const circle = (kind, cx, cy, r) => svg("circle", { class: kind, cx, cy, r });

/** Its centre. */
export function square([file, rank]) {
  return [111 + SIDE * "abcdefgh".indexOf(file), 134 - SIDE * (rank - 1)];
}

export function highlight(name) {
  const [x, y] = square(name);
  return rect("target", x - 8, y - 8, 16, 16, 3);
}

export function piece(letter, [x, y], size) {
  const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
  return svg("image", { href: pieceUrl(letter), ...box });
}

export function table() {
  const dark = Array.from({ length: 32 }, (_, index) => {
    const row = index >> 2;
    const column = 2 * (index % 4) + ((row + 1) % 2);
    return `M${104 + SIDE * column} ${29 + SIDE * row}h${SIDE}v${SIDE}h-${SIDE}z`;
  });
  const { left, right, near, far } = FRAME;
  return [
    rect("body", left, far, right - left, near - far, 8),
    rect("light", 104, 29, 112, 112, 0),
    line("dark", dark.join("")),
    svg("text.small", { x: 111, y: 149 }, "a"),
    svg("text.small", { x: 209, y: 149 }, "h"),
    svg("text.small", { x: 97, y: 134 }, "1"),
    svg("text.small", { x: 97, y: 36 }, "8"),
  ];
}

export const carriage = ([x, y]) => [
  rect("block", x - 9, y - 9, 18, 18),
  circle("ring", x, y, 4.5),
];

function head([x, y], [toX, toY]) {
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  const transform = `translate(${toX} ${toY}) rotate(${angle})`;
  return svg("path.head", { d: "M2 0l-9 5v-10z", transform });
}

export const arrow = (from, to) => [line("arrow", `M${from}L${to}`), head(from, to)];

/** A length to measure, with its name beside the middle. */
export function span(from, to, text) {
  const [x, y] = [0, 1].map((axis) => (from[axis] + to[axis]) / 2);
  const flat = from[1] === to[1];
  const rising = (to[0] - from[0]) * (to[1] - from[1]) <= 0;
  const beside = flat ? [x, y - 15] : [x + 28, y + (from[0] === to[0] ? 0 : rising ? 12 : -12)];
  return [arrow(from, to), head(to, from), label(beside, text)];
}

export function ruler() {
  const ticks = Array.from({ length: 15 }, (_, at) => `M${6 + 7 * at} 0v${at % 5 ? 5 : 9}`);
  const transform = "translate(196 150) rotate(-38)";
  return svg("g", { transform }, rect("rule", 0, 0, 110, 20, 3), line("ticks", ticks.join("")));
}

export const tick = () => [circle("passed", 160, 85, 34), line("tick", "M144 86l11 11 22-24")];

export function stopButton(pressed) {
  const top = pressed ? 70 : 54;
  return [
    rect("metal", 146, top + 16, 28, 36, 2),
    rect("rule", 108, 100, 104, 52, 8),
    line("red", `M120 ${top + 24}c0-32 80-32 80 0z`),
    label([160, 127], "STOP"),
    pressed ? arrow([160, 16], [160, 56]) : arrow([228, 84], [228, 46]),
  ];
}

export function endstop(pressed) {
  const tip = pressed ? [214, 84] : [210, 58];
  return [
    line("wire", "M128 130v22M160 130v22M192 130v22"),
    rect("package", 108, 92, 104, 42, 5),
    circle("hole", 132, 116, 5),
    circle("hole", 188, 116, 5),
    rect("red", 144, pressed ? 88 : 82, 12, pressed ? 4 : 10, 1),
    line("lever", `M116 92v-5L${tip}`),
    circle("metal", tip[0], tip[1] - 6, 8),
    pressed ? arrow([214, 24], [214, 62]) : arrow([244, 84], [244, 46]),
  ];
}

export const supply = (on) => [
  line("wire", "M64 100H24"),
  line("wire plus", "M256 74h40"),
  line("wire", "M256 100h40"),
  rect("body", 64, 38, 192, 96, 10),
  line("ticks", "M84 58v56M96 58v56M108 58v56M120 58v56M132 58v56"),
  rect(on ? "passed" : "metal", 160, 60, 76, 34, 17),
  circle("knob", on ? 219 : 177, 77, 13),
  label([198, 113], on ? "ON" : "OFF"),
];

const driver = (x, lamp) => [
  rect("circuit", x, 50, 92, 70, 6),
  rect("package", x + 14, 74, 30, 26, 2),
  rect("metal", x + 18, 66, 22, 8, 1),
  circle(lamp, x + 68, 84, 8),
  label([x + 46, 138], "driver"),
];

export const pulse = () => [
  driver(34, "lamp blinking"),
  line("arrow", "M156 108h40V62h56v46h40"),
  label([224, 48], "on for 1 s"),
  label([174, 124], "off"),
  label([274, 124], "off"),
];

export const wiredDriver = (joined) => [
  line("wire plus", joined ? "M96 72h98" : "M126 56q30 16 68 16"),
  line("wire", joined ? "M96 98h98" : "M126 114q30-16 68-16"),
  rect("circuit", 44, 36, 52, 98, 6),
  rect("package", 58, 74, 24, 24, 2),
  rect("metal", 60, 30, 20, 14, 2),
  label([70, 150], "board"),
  driver(194, "lamp"),
];

const coil = (x, y) => [
  rect("metal", x - 8, y - 6, 16, 56, 2),
  rect("copper", x - 24, y + 4, 48, 40, 4),
  line("turns", [12, 20, 28, 36].map((down) => `M${x - 24} ${y + down}h48`).join("")),
];

export const magnetUnderPiece = () => [
  rect("dark", 50, 88, 220, 9, 2),
  coil(160, 110),
  piece("P", [160, 56], 84),
  line(
    "arrow blinking",
    "M128 122c-22-10-22-40 0-50M192 122c22-10 22-40 0-50M116 132c-36-16-36-58 0-72M204 132c36-16 36-58 0-72",
  ),
];

export const risingHead = () => [
  rect("dark", 50, 30, 220, 9, 2),
  svg("g.rising", coil(160, 92)),
  arrow([214, 124], [214, 64]),
  arrow([238, 64], [238, 124]),
];

export const ratedCoil = () => [
  svg("g", { transform: "translate(92 36) scale(2)" }, coil(0, 2)),
  line("hair", "M128 86h46"),
  rect("body", 174, 54, 104, 64, 6),
  label([226, 74], "12 V DC"),
  label([226, 98], "ED … %"),
];

export const spanner = () =>
  svg("g", { transform: "translate(160 85) rotate(-35)" }, [
    rect("metal", -72, -10, 110, 20, 10),
    line("metal", "M78-11a28 28 0 1 0 0 22H54v-22z"),
    circle("hole", -60, 0, 4),
  ]);
