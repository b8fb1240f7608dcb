// A value over time, as a line. Touching it reads a point out.

import { fill, h, set, svg } from "../lib/dom.js";

const INSET = 6; // Percent, above the highest point and below the lowest.

/** `points` is `[[date, value], …]`, and not empty. */
export function chart(name, points) {
  const values = points.map(([, value]) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const last = points.length - 1;
  const x = (at) => (last ? (100 * at) / last : 50);
  const y = (value) =>
    high > low ? INSET + ((100 - 2 * INSET) * (high - value)) / (high - low) : 50;
  const line = values.map((value, at) => `${x(at)},${y(value)}`).join(" ");
  const [dot, reading] = [h("i"), h("span")];

  function read(at) {
    set(dot, { style: { "--x": x(at), "--y": y(values[at]) } });
    fill(reading, h("b", values[at]), ` on ${points[at][0]}`);
  }

  function point({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    read(Math.max(0, Math.min(last, Math.round((last * (clientX - left)) / width))));
  }

  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    [INSET, 50, 100 - INSET].map((at) => svg("line", { x1: 0, y1: at, x2: 100, y2: at })),
    svg("polygon", { points: `${x(0)},100 ${line} ${x(last)},100` }),
    svg("polyline", { points: line }),
  );
  const label = `${name}: from ${values[0]} to ${values[last]}; lowest ${low}, highest ${high}`;
  const touch = { onpointerdown: point, onpointermove: point, onpointerleave: () => read(last) };
  read(last);
  return h(
    "figure.study-chart",
    h(
      ".study-axis",
      { class: { flat: high === low } },
      h("span", high),
      high > low && h("span", low),
    ),
    h(".study-plot", { role: "img", "aria-label": label, ...touch }, drawing, dot),
    h("figcaption", h("span", points[0][0]), reading),
  );
}
