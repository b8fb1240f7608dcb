// A jog pad for thumb and keyboard. Each press is one short move. A button that is held asks for
// the next only when the last has ended, so a screen that goes away leaves nothing running.

import { h, set } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, choices } from "../lib/ui.js";

const HOLD_MS = 450;
const WAYS = [
  { key: "ArrowUp", way: [0, 1], name: "rank 8", path: "M6 15l6-7 6 7" },
  { key: "ArrowLeft", way: [-1, 0], name: "the a-file", path: "M15 6l-7 6 7 6" },
  { key: "ArrowRight", way: [1, 0], name: "the h-file", path: "M9 6l7 6-7 6" },
  { key: "ArrowDown", way: [0, -1], name: "rank 1", path: "M6 9l6 7 6-7" },
];

/**
 * `move("X Y")` gives a promise of the move's end, with false if there may be no next.
 * `steps` are in mm, and `centre` goes in the middle of the pad.
 */
export function jogPad({ move, steps, step, centre, signal }) {
  let moving = false;
  let held = null;
  let timer = 0;

  async function go(text) {
    if (moving) return false;
    moving = true;
    try {
      return (await move(text)) !== false;
    } finally {
      moving = false;
    }
  }

  const jog = (way) => go(way.map((sign) => sign * step).join(" "));

  function hold(way) {
    held = way;
    timer = setTimeout(async () => {
      await first;
      while (held === way && (await jog(way)));
    }, HOLD_MS);
    const first = jog(way);
  }

  function release() {
    held = null;
    clearTimeout(timer);
  }

  const arrow = ({ key, way, name, path }) =>
    h(
      "button",
      {
        type: "button",
        "aria-label": `Jog toward ${name}`,
        "aria-keyshortcuts": key,
        "data-key": key,
        onpointerdown: ({ button: which, currentTarget }) => {
          if (which === 0 && !currentTarget.matches(":disabled")) hold(way);
        },
        onpointerleave: release,
        oncontextmenu: (event) => event.preventDefault(),
        onclick: ({ detail }) => detail === 0 && jog(way), // By Enter, or by a screen reader.
      },
      icon(path),
      h("small", name.replace("the ", "")),
    );

  const sizes = choices(
    "Step, mm",
    steps.map((mm) => [mm, String(mm)]),
    step,
    (mm) => {
      step = mm;
    },
  );
  const [x, y] = ["x", "y"].map((axis) =>
    h("input", { type: "number", step: "any", placeholder: axis, "aria-label": `${axis}, mm` }),
  );
  const exact = h(
    "form.jog-exact",
    x,
    y,
    set(
      button("Move by", () => {}),
      { type: "submit" },
    ),
  );
  exact.onsubmit = async (event) => {
    event.preventDefault();
    if ((x.value || y.value) && (await go(`${x.value || 0} ${y.value || 0}`))) exact.reset();
  };
  const pad = h(
    "fieldset.jog",
    { "aria-label": "Jog pad" },
    h(".jog-arrows", WAYS.map(arrow), centre),
    sizes,
    exact,
    h("small.muted.keys", "Arrow keys jog; + and − change the step."),
  );

  function press(event) {
    const typing = event.target.matches("input, select, textarea");
    const chord = event.altKey || event.ctrlKey || event.metaKey;
    if (typing || chord || !pad.isConnected || pad.disabled) return;
    const chosen = WAYS.find(({ key }) => key === event.key);
    const change = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (chosen || change) event.preventDefault();
    if (chosen) jog(chosen.way);
    if (change) sizes.querySelectorAll("input")[steps.indexOf(step) + change]?.click();
  }

  sizes.onpointerup = () => setTimeout(() => document.activeElement.blur()); // For the arrow keys.
  addEventListener("keydown", press, { signal });
  for (const ending of ["pointerup", "pointercancel", "blur", "visibilitychange"]) {
    addEventListener(ending, release, { signal });
  }
  signal.addEventListener("abort", release);
  return pad;
}
