// The machine at a glance: its state, its table, a jog pad and its inputs.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { run } from "../lib/server.js";
import { button, confirm } from "../lib/ui.js";
import { inputsView } from "./inputs.js";
import { jogPad } from "./jog.js";
import { tableView } from "./table.js";

const HOME = "M4 11l8-7 8 7M6 10v10h12V10";

export default function control(root, screen) {
  const { watch, signal } = screen;
  let jogging = false;
  let hasSwitches = true;

  async function move(by) {
    jogging = true;
    try {
      await run(`jog ${by}`);
    } finally {
      jogging = false;
    }
  }

  async function home() {
    const text = "With no endstops, the board takes the magnet to be over its mark. Is it there?";
    if (hasSwitches || (await confirm("Home", text, "It is on the mark", "primary"))) {
      await run("home");
    }
  }

  const centre = button("Home", home, { icon: HOME });
  const pad = jogPad({ move, steps: [0.1, 1, 10, 40], step: 10, centre, signal });
  const title = h("h2.grow");
  const status = h("span.badge", { role: "status" });
  const advice = h(".stack");
  const moveCard = h("section.card.stack", h("h2", "Move"), pad);
  const overview = h("section.card.stack", h(".row", title, status), advice, tableView(screen));
  fill(root, h(".machine-columns", overview, h(".stack", moveCard, inputsView(screen))));

  const advise = whenChanged((...facts) => {
    const notices = notice(...facts);
    fill(set(advice, { hidden: !notices }), notices);
  });
  watch(["machine", "layout", "wizard"], (machine, layout, wizard) => {
    hasSwitches = layout?.has_switches;
    fill(title, machine.profile === "none" ? "No machine" : `Profile ${machine.profile}`);
    const [word, kind] = statusOf(machine, layout, wizard);
    status.className = `badge ${kind}`;
    fill(status, word);
    moveCard.hidden = !layout;
    pad.disabled = wizard.running || (machine.working && !jogging);
    const untried = wizard.steps.filter((step) => !step.passed).length;
    const unplaced = layout && !machine.located && !layout.has_switches;
    advise(machine.profile, wizard.running, untried, unplaced);
  });
}

function statusOf({ alarm, working, located }, layout, wizard) {
  if (wizard.running) return ["Calibrating", "warning"];
  if (alarm) return [alarm === "halted" ? "Halted" : `Alarm: ${alarm}`, "danger"];
  if (working) return ["Busy", ""];
  return layout && !located ? ["Not homed", "warning"] : ["Ready", "good"];
}

/** The one thing to do next, if there is any. */
function notice(profile, calibrating, untried, unplaced) {
  const wizard = (text, label) =>
    h(".notice.row", h("p.grow", text), h("a.button", { href: "#/calibrate" }, label));
  if (calibrating) return wizard("The wizard has the machine.", "Go to it");
  if (profile === "none") return wizard("This board plays, but drives no pin.", "Set one up");
  if (unplaced) return h("p.notice.warning", "Jog the magnet over its mark, then press Home.");
  const steps =
    untried === 1 ? "One step of the calibration is" : `${untried} calibration steps are`;
  return untried > 0 && wizard(`${steps} untried.`, "Calibrate");
}
