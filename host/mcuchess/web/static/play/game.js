// The live game. This file lays its parts out, and knows which ply is in view.

import { Board } from "../lib/board.js";
import { fill, h, set, whenChanged } from "../lib/dom.js";
import { overlays } from "../lib/overlays.js";
import { send, state } from "../lib/server.js";
import { button } from "../lib/ui.js";
import { tableView } from "../machine/table.js";
import { actionBar } from "./actions.js";
import { chat } from "./chat.js";
import { Discs } from "./discs.js";
import { MoveList } from "./moves.js";
import { newGame } from "./new-game.js";
import { playerBars } from "./players.js";
import { evaluationBar, rankingArrows, thinking } from "./thinking.js";

const WHEEL_MS = 60;
let turnedRound = false; // It outlasts a visit to another screen.

export default function (root, context) {
  const { watch, signal } = context;
  const play = (move, { position }) => send("play.move", { move, position });
  const board = new Board({
    onMove: play,
    onIllegal: (move, view) => view.triesIllegal && play(move, view),
    onSquare: (square) => overlay.onSquare(square) || returnToGame(),
  });
  const overlay = overlays("game", draw);
  const discs = new Discs(play);
  const moves = new MoveList(look);
  const players = playerBars(context);
  const actions = actionBar(flip);
  const status = h(".play-status", { role: "status" });
  const title = h("h1");
  const entry = h("input.play-entry", {
    "aria-label": "Type a move",
    placeholder: "Type a move",
    autocomplete: "off",
    spellcheck: "false",
  });
  let earlier = null; // `{ ply, board }` while looking back.
  let wanted = null; // The ply that was last asked for.
  let wheeledAt = 0;

  async function look(ply) {
    const last = state.moves.sans.length;
    const asked = Math.max(0, ply);
    wanted = asked < last ? asked : null;
    const view = asked < last && (await send("play.earlier", { ply: asked }));
    if (view && wanted !== asked) return;
    earlier = view ? { ply: asked, board: view, before: state.moves.sans.slice(0, asked) } : null;
    draw();
  }

  function step(plies) {
    return look((wanted ?? state.moves.sans.length) + plies);
  }

  function returnToGame() {
    const wasBack = Boolean(earlier);
    if (wasBack) look(Infinity);
    return wasBack;
  }

  function flip() {
    turnedRound = !turnedRound;
    draw();
  }

  const drawStatus = whenChanged(({ text, kind }, work, back) => {
    set(status, { "data-kind": back ? "back" : kind });
    if (back) {
      fill(status, h("span", "Looking back"), button("Return", returnToGame, { kind: "quiet" }));
    } else {
      fill(status, h("span", work ? `${work.text}: ${work.done} of ${work.total}` : text));
    }
  });

  function draw() {
    const live = state.game.board;
    const { sans } = state.moves;
    const isOtherGame = () =>
      earlier.board.game !== live.game || earlier.before.some((san, ply) => san !== sans[ply]);
    if (earlier && (earlier.ply >= sans.length || isOtherGame())) [earlier, wanted] = [null, null];
    const view = earlier?.board ?? live;
    const flipped = !view.discs && live.flipped !== turnedRound;
    const arrows = earlier ? [] : [...rankingArrows(state.thinking, sans.length), ...live.arrows];
    const offered = state.connection === "open" ? view.moves : {};
    board.element.hidden = view.discs;
    discs.element.hidden = !view.discs;
    const shown = overlay.over({ ...view, moves: offered, flipped, arrows });
    if (view.discs) discs.show(shown, earlier ? null : state.thinking.q);
    else board.show(shown);
    set(layout, { class: { flipped, discs: view.discs } });
    players.show(view, flipped);
    moves.show(state.moves, earlier?.ply ?? sans.length);
    actions.show(Boolean(earlier));
    entry.disabled = Boolean(earlier);
    start.hidden = !state.actions.mayReplace;
    if (title.textContent !== state.status.title) title.textContent = state.status.title;
    drawStatus(state.status, state.progress, Boolean(earlier));
  }

  function onKey(event) {
    const typing = event.target.closest("dialog, select, textarea") || event.target.value;
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (overlay.onKey(event)) return event.preventDefault();
    const keys = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      ArrowUp: () => look(0),
      ArrowDown: returnToGame,
      f: event.target !== entry && flip,
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  }

  entry.onkeydown = ({ key }) => {
    if (key !== "Enter" || !entry.value.trim()) return;
    play(entry.value.trim(), state.game.board);
    entry.value = "";
  };
  board.element.onwheel = (event) => {
    if (event.ctrlKey || !event.deltaY) return;
    event.preventDefault();
    if (event.timeStamp - wheeledAt < WHEEL_MS) return;
    wheeledAt = event.timeStamp;
    step(Math.sign(event.deltaY));
  };

  const stepper = (label, name, action) =>
    button(label, () => void action(), { icon: name, kind: `quiet ${name}`, iconOnly: true });
  const history = h(
    ".play-history",
    moves.element,
    stepper("First position", "first", () => look(0)),
    stepper("Previous move", "previous", () => step(-1)),
    stepper("Next move", "next", () => step(1)),
    stepper("Last position", "last", returnToGame),
  );
  const start = button("New game", newGame, { icon: "plus", kind: "primary" });
  const table = h(".play-table.card", tableView(context));
  const layout = h(
    ".play",
    players.top,
    h(".play-board", board.element, discs.element, evaluationBar(context)),
    players.bottom,
    h(".play-panel.card", history, status, actions.element, entry),
    h(
      ".play-aside.stack",
      h(".play-title.card", title, start),
      overlay.element,
      thinking(context),
      chat(context),
      table,
    ),
  );
  root.append(layout);
  const topics = ["game", "moves", "status", "progress", "thinking", "actions", "advice"];
  watch([...topics, "overlay", "connection"], draw);
  watch("request", (request) => request && scrollTo(0, 0)); // It is shown on the squares.
  addEventListener("keydown", onKey, { signal });
}
