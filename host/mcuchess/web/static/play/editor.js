// The position editor. The server makes each change, and says what is wrong with the position.

import { Board, pieceImage, pieceName } from "../lib/board.js";
import { fill, h, set, whenChanged } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { send, state } from "../lib/server.js";
import { button, choices, field } from "../lib/ui.js";

const ERASER = "-";
const STARTS = { usual: "Start", chess960: "Chess960", empty: "Empty", game: "The game" };
const TURNS = [
  ["white", "White"],
  ["black", "Black"],
];

export default async function (root) {
  let view = null;
  let brush = null; // Without one, pieces are dragged.
  let flipped = state.game.board.flipped;
  let changes = Promise.resolve();

  /** One after another, since each starts from the last one's FEN. */
  function ask(intent, values) {
    const answer = changes.then(() => send(intent, values())).then(accept);
    changes = answer.catch(() => view && draw());
    return answer.then();
  }
  const change = (intent, values) => ask(intent, () => ({ fen: view.fen, ...values }));

  function accept(fresh) {
    view = fresh;
    sessionStorage.edited = view.fen;
    fen.value = view.fen;
    draw();
  }

  const board = new Board({
    free: true,
    onMove: (move) => {
      const [source, target] = [move.slice(0, 2), move.slice(2)];
      return change("editor.drag", { source, target: target === "-" ? null : target });
    },
    onSquare: (square) => brush && change("editor.paint", { piece: brush, square }),
  });

  const tool = (value, label, picture) => {
    const onclick = () => {
      brush = brush === value ? null : value;
      draw();
    };
    const named = { "aria-label": label, title: label };
    return [value, h("button", { type: "button", onclick, ...named }, picture)];
  };
  const pieces = (letters) => [...letters].map((p) => tool(p, pieceName(p), pieceImage(p, "")));
  const tools = [
    tool(null, "Move pieces", icon("move")),
    ...pieces("KQRBNP"),
    tool(ERASER, "Remove pieces", icon("trash")),
    ...pieces("kqrbnp"),
  ];

  const turn = h("div");
  const rights = h(".editor-rights");
  const verdict = h("p.notice", { role: "status" });
  const fen = h("input.mono", { spellcheck: "false", autocapitalize: "off" });
  fen.onchange = () => ask("editor.read", () => ({ fen: fen.value }));
  const setUp = button("Put on the table", finish, { kind: "primary" });

  const analyse = button("Analyse", () => {
    location.hash = `#/analysis/fen/${encodeURIComponent(view.fen)}`;
  });

  async function finish() {
    await changes;
    send("editor.set_up", { fen: view.fen }); // The Game screen shows the pieces arrive.
    location.hash = "#/play";
  }

  const drawTurn = whenChanged((side) => {
    if (turn.querySelectorAll("input")[side === "white" ? 0 : 1]?.checked) return;
    const choose = (chosen) => change("editor.turn", { side: chosen });
    fill(turn, choices("To move", TURNS, side, choose));
  });

  function drawRight({ right, label, on }, index) {
    const box = h("input", {
      type: "checkbox",
      onchange: () => change("editor.castling", { right }),
    });
    if (!rights.children[index]) rights.append(h("label.check", box, label));
    rights.children[index].firstChild.checked = on;
  }

  function draw() {
    board.show({ ...view, flipped });
    for (const [value, element] of tools) element.ariaPressed = value === brush;
    drawTurn(view.turn);
    view.castling.forEach(drawRight);
    fill(verdict, view.fault || "Choose a piece and tap squares, or drag the pieces.");
    set(verdict, { class: { warning: view.fault } });
    setUp.disabled = Boolean(view.fault);
    analyse.disabled = Boolean(view.fault);
  }

  function flip() {
    flipped = !flipped;
    draw();
  }

  const begin = ([start, label]) => button(label, () => ask("editor.begin", () => ({ start })));
  const palette = tools.map(([, element]) => element);
  const panel = h(
    ".card.stack",
    h(".editor-palette", { role: "toolbar", "aria-label": "Pieces" }, palette),
    verdict,
    h(".editor-starts", Object.entries(STARTS).map(begin)),
    turn,
    h("fieldset", h("legend", "Castling"), rights),
    field("FEN, or the number of a Chess960 start", fen),
    h(
      ".editor-end",
      button("Flip the board", flip, { icon: "flip", iconOnly: true }),
      analyse,
      setUp,
    ),
  );
  const kept = sessionStorage.edited;
  await (kept
    ? ask("editor.read", () => ({ fen: kept }))
    : ask("editor.begin", () => ({ start: "game" })));
  root.append(h(".with-board.editor", board.element, panel));
}
