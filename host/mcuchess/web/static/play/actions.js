// The buttons below the moves, and the menu. The server says which there are.

import { fill, h, whenChanged } from "../lib/dom.js";
import { run, state } from "../lib/server.js";
import { button, confirm, dialog } from "../lib/ui.js";
import { newGame } from "./new-game.js";

const ICONS = {
  undo: "undo",
  takeback: "undo",
  hint: "hint",
  draw: "draw",
  resign: "flag",
  continue: "start",
  pause: "pause",
  back: "previous",
  step: "next",
  next: "last",
  solution: "check",
  go: "start",
  stop: "stop",
  "follow off": "stop",
};
const QUESTIONS = {
  resign: ["Resign?", "You lose this game.", "Resign"],
  abort: ["Abort the game?", "It ends with no result.", "Abort"],
  draw: ["Offer a draw?", "The game ends if it is accepted.", "Offer a draw", "primary"],
};
const SCREENS = { review: "#/analysis/review" };
const OFFERS = {
  draw: "Your opponent offers a draw.",
  takeback: "Your opponent asks to take back.",
};

async function act(line) {
  if (line in QUESTIONS && !(await confirm(...QUESTIONS[line]))) return;
  if (line in SCREENS) location.hash = SCREENS[line];
  else await run(line);
}

function analyse() {
  location.hash = "#/analysis/table";
}

async function openMenu(flip) {
  const { chief, menu } = state.actions;
  const rest = menu.filter(({ line, possible }) => possible && !chief.some((c) => c.line === line));
  const items = [
    ...(state.actions.mayReplace ? [["New game…", newGame]] : []),
    ["Flip the board", flip],
    ...(state.link.engineOff || state.game.board.discs ? [] : [["Analysis board", analyse]]),
    ...rest.map(({ line, label }) => [label, () => act(line)]),
  ];
  const content = (close) =>
    h(
      ".play-menu",
      items.map(([label, action]) => button(label, () => close(action), { kind: "quiet" })),
    );
  (await dialog("More", content))?.();
}

export function actionBar(flip) {
  const advice = h("p.play-advice", { role: "status" });
  const prompt = h(".play-prompt");
  const tools = h(".play-tools", { role: "toolbar", "aria-label": "Game" });
  const step = (label, line, kind) => button(label, () => act(line), { kind });

  const drawTools = whenChanged((chief, back) => {
    const focused = [...tools.children].indexOf(document.activeElement);
    const tool = ({ line, label, possible }) =>
      button(label, () => act(line), {
        icon: ICONS[line],
        kind: "quiet",
        disabled: back || !possible,
      });
    const more = button("More", () => openMenu(flip), { icon: "more", kind: "quiet" });
    fill(tools, chief.map(tool), more);
    tools.children[focused]?.focus();
  });

  const drawPrompt = whenChanged(({ offer, next }, kind, back) => {
    if (offer in OFFERS) {
      const answers = [step("Decline", "decline"), step("Accept", "accept", "primary")];
      fill(prompt, h("p", { role: "alert" }, OFFERS[offer]), answers);
      return;
    }
    const shown = !back && [
      kind === "machine" && step("Let the machine move", "go", "primary"),
      kind === "question" && step("I am sure", "go"),
      kind === "question" && step("Take it back", "undo", "primary"),
      kind === "wizard" && h("a.button.primary", { href: "#/calibrate" }, "Go to the wizard"),
      kind === "demo" && step("Stop the self-play", "stop"),
      kind === "paused" && step("Start the clocks", "continue"),
      kind === "ended" && next?.line !== "next" && button("New game", newGame),
      kind === "ended" && next && step(next.label, next.line, "primary"),
    ];
    fill(prompt, shown);
  });

  function show(back) {
    const text = back ? "" : state.advice;
    if (advice.textContent !== text) advice.textContent = text;
    drawTools(state.actions.chief, back);
    drawPrompt({ offer: state.actions.offer, next: state.actions.next }, state.status.kind, back);
  }
  return { element: h(".play-actions", advice, prompt, tools), show };
}
