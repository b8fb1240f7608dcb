// The calibration wizard: its steps, and the question that all screens share.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { send } from "../lib/server.js";
import { button, prose } from "../lib/ui.js";
import { inputsView } from "./inputs.js";
import { picture } from "./pictures.js";
import { questionView } from "./question.js";
import { tableView } from "./table.js";

const PURPOSES = {
  safety: "The emergency stop",
  coils: "Polarity and rating of each coil",
  motors: "Which way each turns, and how far",
  switches: "Each endstop",
  sensors: "Which square each is under",
  lights: "Where each LED is",
  sizes: "Squares, pieces and frame, by ruler",
  squares: "Where the centres are",
  speeds: "How fast, with no step lost",
  queens: "Whether spare ones wait",
  piece: "How a real piece travels",
};

const titled = (name) => name[0].toUpperCase() + name.slice(1);
const start = (steps) => send("wizard.start", { steps });

export default function calibrate(root, screen) {
  const list = h("ol.wizard-steps");
  const steps = h("section.card.wizard-list", { "aria-label": "Steps" }, list);
  const title = h("h2.grow");
  const count = h("span.muted");
  const progress = h("progress", { "aria-label": "Steps that have passed" });
  const leave = button("Leave", () => send("wizard.leave"), { kind: "quiet", icon: "close" });
  const welcome = h(".stack");
  const question = questionView(screen);
  const head = h("header.row", title, count, leave);
  const main = h("section.card.stack.wizard-main", head, progress, welcome, question);
  const table = h("section.card", tableView(screen));
  const page = h(".wizard", main, steps, h(".stack.wizard-live", inputsView(screen), table));
  fill(root, page);

  const drawSteps = whenChanged((all, current, running) =>
    fill(
      list,
      all.map((step, index) => stepRow(step, index, running && current, running)),
    ),
  );
  const drawWelcome = whenChanged((...facts) => fill(welcome, resting(...facts)));
  screen.watch("layout", (layout) => set(table, { hidden: !layout }));
  screen.watch("wizard", ({ running, steps: all, step, ending, said }) => {
    const passed = all.filter((each) => each.passed).length;
    const place = all.findIndex(({ name }) => name === step) + 1;
    const under = running && place > 0;
    set(page, { class: { running } });
    fill(title, under ? titled(step) : "Calibration");
    fill(
      count,
      under
        ? `Step ${place} of ${all.length}`
        : all.length > 0 && `${passed} of ${all.length} passed`,
    );
    set(progress, { value: passed / (all.length || 1), hidden: !all.length });
    steps.hidden = !all.length;
    leave.hidden = !running;
    question.hidden = !running;
    welcome.hidden = running;
    drawSteps(all, step, running);
    if (!running) drawWelcome(all, ending, said);
  });
}

function stepRow({ name, passed }, index, current, running) {
  const state = name === current ? "under way" : passed ? "passed" : "untried";
  const mark = state === "passed" ? icon("check") : index + 1;
  const again = { icon: "start", kind: "quiet", iconOnly: true, hidden: running };
  return h(
    "li",
    { "data-step": name, "data-state": state, "aria-current": name === current ? "step" : null },
    h("span.mark", { "aria-hidden": true }, mark),
    h(
      ".grow",
      h("strong", titled(name)),
      h("span.visually-hidden", state),
      h("small", PURPOSES[name]),
    ),
    button(`Run the step ${name}`, () => start([name]), again),
  );
}

function resting(steps, ending, said) {
  const untried = steps.filter((step) => !step.passed).map((step) => step.name);
  const done = steps.length > 0 && !untried.length;
  const begun = untried.length < steps.length;
  const primary = { kind: "primary" };
  return [
    picture({ topic: done ? "done" : "welcome" }),
    said.length > 0 && h("p.notice.wizard-said", said.join("\n")),
    ending && h("p.notice.warning", { role: "alert" }, prose(ending)),
    done
      ? h("p.wizard-text", "Every step has passed. Put the pieces back, and play.")
      : h("p.wizard-text", "The wizard asks what you see, and mends the settings to match."),
    h(
      "p.muted",
      !(done || begun) && "Have a ruler at hand, and start with the motor and coil supplies off. ",
      "A step stores what it has found only once it has passed, so you may leave at any time.",
    ),
    h(
      ".wizard-answers",
      done && h("a.button.primary", { href: "#/play" }, "Play"),
      begun && !done && button(`Go on with ${untried[0]}`, () => start(untried), primary),
      button(begun ? "Do every step again" : "Start", () => start([]), begun ? {} : primary),
    ),
  ];
}
