// A training run, live or as it was left: its state, its curves and its output nodes.

import { fill, h, set } from "../lib/dom.js";
import { send } from "../lib/server.js";
import { button, prose } from "../lib/ui.js";
import { askText, count } from "../study/common.js";
import { nodeBars } from "./common.js";
import { curve } from "./curve.js";

const MATCHES = { match_raw: "raw", match_threshold: "threshold", match_highest: "highest" };
const TESTS = { pass_played: "played", pass_other: "others" };

function status({ phase, done, epochs, games, stopping }) {
  if (stopping) return "Stopping…";
  const place = `epoch ${Math.min(epochs, Math.floor(done) + 1)} of ${epochs}`;
  return {
    starting: "Starting the trainer…",
    reading: `Reading: ${count(games, "game")}`,
    training: `Training: ${place}`,
    stopped: `Stopped in ${place}`,
    done: `Trained for ${count(epochs, "epoch")}`,
    failed: "Training failed",
  }[phase];
}

function curves({ curve: losses, history, done }) {
  const epochs = Math.max(1, Math.ceil(done));
  const lines = (names) =>
    Object.entries(names).map(([key, name]) => ({
      name,
      dotted: true,
      points: history.filter((one) => key in one).map((one) => [one.epoch, one[key]]),
    }));
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const loss = [{ name: "training", points: losses }, ...lines({ validation_loss: "held out" })];
  return [
    curve("Loss", loss, epochs, (value) => value.toFixed(2)),
    curve("Picks the held-out move", lines(MATCHES), epochs, percent),
    curve("Passes the test", lines(TESTS), epochs, percent),
  ];
}

export function runCard(network) {
  let shown;
  const title = h("h2.grow", { role: "status" });
  const bar = h("progress", { "aria-label": "Training" });
  const fault = h("p.notice.danger");
  const plots = h(".bench-curves");
  const bars = [nodeBars("After a move played"), nodeBars("After another move")];
  const nodes = h(
    ".bench-pair",
    h("div", h("h3", "Nodes after a move played"), bars[0].element),
    h("div", h("h3", "After another move"), bars[1].element),
  );

  function goOn() {
    const resume = (epochs) => send("workbench.go_on", { network, epochs: Number(epochs) });
    if (shown.phase !== "done") return resume(shown.epochs);
    const input = h("input", { type: "number", required: true, value: 2 * shown.epochs });
    const help = `It has had ${shown.epochs}. The games and the settings stay as they were.`;
    askText("Go on training", "Epochs in all", "Go on", resume, { input, help });
  }

  const stop = button("Stop", () => send("workbench.stop"), { icon: "stop", kind: "primary" });
  const resume = button("Go on", goOn, { icon: "start", title: "Go on from the checkpoint" });
  const head = h("header.row", title, stop, resume);
  const element = h(
    "section.card.stack.bench-run",
    { hidden: true },
    head,
    bar,
    fault,
    plots,
    nodes,
  );

  /** `live` says that this run has the trainer, and `free` that it could have. */
  function draw(progress, live, free) {
    shown = progress;
    element.hidden = !progress;
    if (!progress) return;
    if (title.textContent !== status(progress)) fill(title, status(progress));
    set(bar, { value: progress.done / progress.epochs });
    set(fill(fault, prose(progress.error)), { hidden: live || !progress.error });
    set(stop, { hidden: !live, disabled: progress.stopping });
    set(resume, { hidden: live, disabled: !free });
    fill(plots, curves(progress));
    nodes.hidden = !progress.nodes.length;
    for (const [at, values] of progress.nodes.entries()) bars[at].draw(values);
  }

  return { element, draw };
}
