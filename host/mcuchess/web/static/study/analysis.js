// The analysis board. `#/analysis/table[/PLY]`, `/review` and `/fen/FEN` say what to put on it.

import { Board } from "../lib/board.js";
import { fill, h, set, whenChanged } from "../lib/dom.js";
import { overlays } from "../lib/overlays.js";
import { send, state } from "../lib/server.js";
import { button, confirm } from "../lib/ui.js";
import { askText, downloadLink, menu, unlessOnline } from "./common.js";
import { enginePanel } from "./engine.js";
import { reviewPanel, verdictPanel } from "./review.js";
import { moveTree } from "./tree.js";

const STEPS = [
  ["start", "To the start", "first"],
  ["back", "Previous move", "previous"],
  ["forward", "Next move", "next"],
  ["end", "To the end", "last"],
];
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "start",
  End: "end",
};

async function open([what, value]) {
  if (what === "fen") return send("explore.fen", { fen: value ?? "" });
  if (what !== "table" && what !== "review") return send("explore.wake");
  await send("explore.table", { ply: /^\d+$/.test(value) ? Number(value) : null });
  if (what === "review") await send("explore.review", { on: true });
}

async function toTable() {
  const { node } = state.explored;
  const text = "The pieces are rearranged, and you play the side to move. The game there is saved.";
  if (!(await confirm("Put this on the table?", text, "Put it there", "primary"))) return;
  await send("explore.to_table", { node });
  location.hash = "#/play";
}

function comment() {
  const { node, move, comment: value } = state.explored;
  const input = h("textarea", { rows: 4, maxlength: 1000, value });
  const keep = (text) => send("explore.comment", { node, text });
  askText("Comment", move ? `On ${move}` : "On the start", "Keep it", keep, { input });
}

function typeFen() {
  const input = h("input.mono", { value: state.explored.board.fen, spellcheck: "false" });
  const help = "Copy this position, or paste another.";
  askText("Position", "FEN", "Analyse it", (fen) => send("explore.fen", { fen }), { input, help });
}

function edit() {
  sessionStorage.edited = state.explored.board.fen;
  location.hash = "#/editor";
}

async function agreed(title, text, intent, values) {
  if (await confirm(title, text, "Delete")) await send(intent, values);
}

function offer() {
  const { node, move, inSideLine, edited } = state.explored;
  const cut = () =>
    agreed(`Delete ${move}?`, "All that follows it goes too.", "explore.delete", { node });
  const reset = () =>
    agreed(
      "Delete your lines?",
      "All the moves and comments that you added here go.",
      "explore.reset",
    );
  menu(move || "The start", (item) => [
    inSideLine && item("Make it the main line", "check", () => send("explore.promote", { node })),
    item("Comment", "edit", comment),
    move && item("Delete from here", "trash", cut),
    edited && item("Delete all your lines", "undo", reset),
    h("hr"),
    item("The game on the table", "play", () => send("explore.table")),
    item("The start position", "plus", () => send("explore.fen", { fen: "" })),
    item("Edit the position", "move", edit),
    item("Copy or paste a FEN", "upload", typeFen),
    downloadLink("Download as PGN", "/study/analysis"),
  ]);
}

export default function (root, { args, watch, signal }) {
  let turned = false;
  let wanted = args;
  const board = new Board({
    label: "Analysis board",
    onMove: (move, { node }) => send("explore.play", { node, moves: [move] }),
    onSquare: (square) => overlay.onSquare(square),
  });
  const overlay = overlays("analysis", draw);
  const goTo = (node) => send("explore.go_to", { node });
  const tree = moveTree(goTo, (node) => goTo(node).then(offer));
  const [engine, review, verdict] = [enginePanel(), reviewPanel(), verdictPanel()];
  const gauge = h(".study-gauge", { role: "meter", "aria-label": "White's chances" });
  const [heading, remark] = [h(".study-title"), h("p.notice.warning")];
  const said = h("p.visually-hidden", { "aria-live": "polite" });

  const drawHeading = whenChanged((title, details) =>
    fill(heading, h("h2", title), h("small.muted", details.filter(Boolean).join(" · "))),
  );

  function draw() {
    const { explored, engine: lines, review: reviewed } = state;
    if (!explored) return;
    const flipped = turned !== explored.board.flipped;
    const fault = explored.verdict;
    const arrows = lines.count ? lines.arrows : (fault?.arrows ?? []);
    const marks = { ...explored.board.marks, ...(fault && { [fault.kind]: [fault.square] }) };
    board.show(overlay.over({ ...explored.board, node: explored.node, flipped, arrows, marks }));
    const chances = (lines.lines[0] ?? explored.score)?.chances;
    set(gauge, { class: { flipped, idle: !lines.count && !explored.score } });
    if (chances != null) set(gauge, { style: { "--share": chances }, "aria-valuenow": chances });
    drawHeading(explored.title, [explored.opening, ...explored.details]);
    set(fill(remark, explored.remark), { hidden: !explored.remark });
    engine.draw(lines, explored.score);
    review.draw(explored, reviewed);
    verdict.draw(fault, explored.move, explored.plies[explored.ply - 1]);
    if (said.textContent !== explored.move) fill(said, explored.move);
  }

  function flip() {
    turned = !turned;
    draw();
  }

  function press(event) {
    const typing = event.target.closest("input:not([type=checkbox]), select, textarea, dialog");
    if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (overlay.onKey(event)) return event.preventDefault();
    const action = { f: flip, l: engine.toggle }[event.key];
    if (!(KEYS[event.key] || action) || !state.explored) return;
    event.preventDefault();
    if (action) action();
    else send("explore.go", { way: KEYS[event.key] });
  }

  const only = (label, name, action) => button(label, action, { icon: name, iconOnly: true });
  const step = ([way, label, name]) => only(label, name, () => void send("explore.go", { way }));
  const steps = h(
    ".study-steps",
    STEPS.map(step),
    only("Flip the board", "flip", flip),
    only("More", "more", offer),
  );
  const put = button("To the table", toTable, { title: "Put this position on the table" });
  const panel = h(
    ".card.study-moves",
    h("header", heading, put),
    engine.element,
    tree.element,
    verdict.element,
    steps,
  );
  const page = h(
    ".with-board.study-analysis",
    h(".study-board", board.element, gauge, said),
    h(".study-panels", remark, panel, overlay.element, review.element),
  );

  function load() {
    history.replaceState(null, "", "#/analysis"); // A reload must not open it afresh.
    open(wanted).finally(() => state.explored || state.link.engineOff || send("explore.wake"));
    wanted = [];
  }

  unlessOnline(root, watch, page, load, ["roster"]);
  watch("tree", (tokens) => tree.draw(tokens ?? []));
  watch(["explored", "engine", "review", "overlay"], draw);
  watch(["explored", "tree"], (explored) => tree.mark(explored?.node));
  addEventListener("keydown", press, { signal });
}
