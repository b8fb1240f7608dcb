// The panel for training: the run, the training set, and the network's size and log.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { send, state } from "../lib/server.js";
import { button, confirm } from "../lib/ui.js";
import { networkCard } from "./networks.js";
import { runCard } from "./run.js";
import { setCard } from "./set.js";

export function trainPanel({ watch }, { id, make }) {
  let network;
  let lacks;
  let last; // The run's latest news, until the network's details have caught up with its end.

  async function start(draft) {
    const { phase, done } = network.progress ?? {};
    const text = "The network keeps what it has learnt, but the stopped run can no longer go on.";
    const drops = phase === "stopped" && done > 0;
    if (drops && !(await confirm("Start a new run?", text, "Start", "primary"))) return;
    await send("workbench.start", { network: id, ...draft });
    scrollTo({ top: 0, behavior: "smooth" });
  }

  const [run, form, about] = [runCard(id), setCard(id, start), networkCard(watch)];
  const elsewhere = h("p.notice", { hidden: true });
  const log = h("pre", { tabindex: 0, role: "group", "aria-label": "Log" });
  const logCard = h("section.card.stack.bench-log", h("h2", "Log"), log);
  const welcome = h(
    "section.card.stack.bench-set",
    h("h2", "Teach Octavius"),
    h(
      "p",
      "It learns from games alone: a position that a player chose should score higher than every other that was within reach.",
    ),
    h("p", "Make a network of your own, choose its games, and watch it learn."),
    button("Make a network", make, { icon: "plus", kind: "primary" }),
  );
  const element = h(
    ".bench-train",
    { hidden: true },
    h(".bench-column", elsewhere, run.element, about.element, logCard),
    h(".bench-column", form.element, welcome),
  );

  function drawRun() {
    if (!network) return;
    const { training } = state;
    const live = training?.network === id;
    const free = !training && !lacks;
    if (live) last = training;
    run.draw(last ?? network.progress, Boolean(last), free);
    form.allow(free);
    elsewhere.hidden = !training || live;
    drawElsewhere(training?.network, training?.name);
  }

  const drawElsewhere = whenChanged((other, name) =>
    fill(elsewhere, h("a", { href: `#/workbench/train/${other}` }, name), " is being trained."),
  );

  const drawLog = whenChanged((lines) => {
    logCard.hidden = !lines.length;
    fill(log, lines.join("\n")).scrollTop = log.scrollHeight;
  });

  function draw(lists, found) {
    [network, lacks, last] = [found, lists.lacks, undefined];
    element.hidden = false;
    set(form.element, { hidden: !found.own });
    set(welcome, { hidden: found.own });
    form.draw(lists, found.training);
    about.draw(found);
    drawLog(found.log);
    drawRun();
  }

  watch("training", drawRun);
  return { element, draw };
}
