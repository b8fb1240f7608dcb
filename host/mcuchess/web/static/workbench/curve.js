// Lines over the epochs of a run.

import { h, svg } from "../lib/dom.js";

const INSET = 5; // Percent, above the highest point and below the lowest.
const MOST_DOTS = 30;

/** `lines` is `[{ name, points: [[epoch, value], …] }]`. Those without points are left out. */
export function curve(title, lines, epochs, format) {
  const drawn = lines.filter(({ points }) => points.length);
  if (!drawn.length) return null;
  const values = drawn.flatMap(({ points }) => points.map(([, value]) => value));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (epoch) => (100 * epoch) / epochs;
  const y = (value) =>
    high > low ? INSET + ((100 - 2 * INSET) * (high - value)) / (high - low) : 50;
  const colour = (at) => ({ "--colour": `var(--series-${at})` });
  const line = ({ points }, at) =>
    svg("polyline", {
      style: colour(at),
      points: points.map(([e, v]) => `${x(e)},${y(v)}`).join(" "),
    });
  const dots = ({ points, dotted }, at) =>
    (dotted && points.length <= MOST_DOTS ? points : points.slice(-1)).map(([epoch, value]) =>
      h("i", { style: { ...colour(at), "--x": x(epoch), "--y": y(value) } }),
    );
  const now = ({ points }) => format(points.at(-1)[1]);
  const key = (one, at) => h("span", { style: colour(at) }, `${one.name} `, h("b", now(one)));
  const label = `${title}: ${drawn.map((one) => `${one.name} ${now(one)}`).join(", ")}`;
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    [INSET, 50, 100 - INSET].map((at) => svg("line", { x1: 0, y1: at, x2: 100, y2: at })),
    drawn.map(line),
  );
  const levels = high > low ? [high, (high + low) / 2, low] : [high];
  return h(
    "figure.bench-curve",
    h("figcaption", h("h3", title), drawn.map(key)),
    h(
      ".bench-axis",
      { class: { flat: high === low } },
      levels.map((v) => h("span", format(v))),
    ),
    h(".bench-plot", { role: "img", "aria-label": label }, drawing, drawn.map(dots)),
    h(".bench-epochs", h("span", 0), h("span", `epoch ${epochs}`)),
  );
}
