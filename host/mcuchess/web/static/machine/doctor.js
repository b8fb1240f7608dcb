// The doctor's checks, and what each alarm means.

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { send } from "../lib/server.js";
import { button, prose } from "../lib/ui.js";

const VERDICTS = {
  FAIL: { word: "Fault", kind: "danger", shape: "close" },
  note: { word: "Note", kind: "warning", shape: "warning" },
  ok: { word: "Good", kind: "good", shape: "check" },
};
// Where the page mends what the terminal's remedy names a command for.
const LEADS = {
  calibration: ["calibrate", "Calibrate"],
  wiring: ["wiring", "See the wiring"],
  alarm: ["control", "See the alarm"],
  request: ["play", "See the request"],
};

export default function doctor(root, { watch }) {
  const summary = h("span.badge", { role: "status" }, "Checking…");
  const list = h("ul.findings");
  const alarms = h("dl.alarms");
  const again = button("Check again", check, { icon: "undo" });
  const head = h(".row", h("h2", "Doctor"), summary, h("span.grow"), again);
  const note = h("p.muted", "Nothing moves, and no setting changes.");
  const meanings = h(
    "section.card.stack",
    { hidden: true },
    h("h2", "What the alarms mean"),
    alarms,
  );
  fill(root, h(".machine-columns", h("section.card.stack", head, note, list), meanings));

  async function check() {
    const found = await send("machine.doctor");
    const having = (verdict) => found.findings.filter((each) => each.verdict === verdict);
    const [worst, { word, kind }] = Object.entries(VERDICTS).find(([key]) => having(key).length);
    const count = having(worst).length;
    summary.className = `badge ${kind}`;
    fill(
      summary,
      worst === "ok" ? "All is well" : `${count} ${word.toLowerCase()}${count > 1 ? "s" : ""}`,
    );
    fill(list, Object.keys(VERDICTS).flatMap(having).map(finding));
    fill(alarms, found.alarms.map(meaning));
    meanings.hidden = false;
  }

  let linked = false;
  watch(["link", "connection"], (link, connection) => {
    const was = linked;
    linked = connection === "open" && Boolean(link.name);
    if (linked && !was) again.click();
  });
}

function finding({ verdict, text, remedy, topic }) {
  const { word, kind, shape } = VERDICTS[verdict];
  const [screen, label] = LEADS[topic] ?? [];
  const advice = screen ? h("a", { href: `#/${screen}` }, label) : prose(remedy);
  return h(
    "li",
    { "data-verdict": verdict },
    h("span.badge", { class: kind, role: "img", "aria-label": word }, icon(shape)),
    h(".grow", h("p", prose(text)), remedy && h("p.muted", advice)),
  );
}

function meaning({ code, cause, remedy }) {
  return h("div", h("dt.mono", code), h("dd", `${cause}. `, h("span.muted", `${remedy}.`)));
}
