// Arrows, rings and lines over a board, in units of one square.

import { fill, svg } from "./dom.js";

const START = 0.28; // From the centre, so that the piece stays in view.

/** `place(square)` gives its column and row. An arrow that ends where it starts is a ring. */
export function drawArrows(drawing, arrows, lines, place) {
  const centre = (square) => place(square).map((at) => at + 0.5);
  const line = ({ from, through, to, kind = "best", weight = 1 }) => {
    const [[x1, y1], [x2, y2]] = [centre(from), centre(to)];
    const [cx, cy] = through ? centre(through) : [];
    return [
      svg("line.line", { class: kind, x1, y1, x2, y2, "stroke-width": 0.09 * weight }),
      through && svg("circle.through", { class: kind, cx, cy, r: 0.44 }),
    ];
  };
  const arrow = ({ from, to, kind = "best", weight = 1 }) => {
    const [[x, y], [endX, endY]] = [centre(from), centre(to)];
    const named = { class: kind, "data-move": from + to };
    if (from === to) return svg("circle.ring", { ...named, cx: x, cy: y, r: 0.45 });
    const length = Math.hypot(endX - x, endY - y);
    const angle = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
    const half = 0.035 + 0.055 * weight;
    const [wing, neck] = [half + 0.15, length - 0.28 - 1.5 * half];
    const d = `M${START} ${-half}H${neck}V${-wing}L${length} 0L${neck} ${wing}V${half}H${START}z`;
    return svg("path.arrow", { ...named, d, transform: `translate(${x} ${y}) rotate(${angle})` });
  };
  fill(drawing, lines.map(line), arrows.map(arrow));
}
