// Puzzles. `#/puzzles/THEME` begins with that theme.

import { Board, pieceImage } from "../lib/board.js";
import { fill, h, set, whenChanged } from "../lib/dom.js";
import { run, send, state } from "../lib/server.js";
import { button, choices, field, prose } from "../lib/ui.js";
import { count, playerChip, unlessOnline } from "./common.js";

async function act(line) {
  await run(line);
  if (line === "go") location.hash = "#/play";
}

function task({ title, side, solved, mistake, said, actions }) {
  const king = pieceImage(side === "white" ? "K" : "k", "");
  const heading = solved
    ? "That is the whole line"
    : `Find ${mistake ? "a better" : "the best"} move for ${side === "white" ? "White" : "Black"}`;
  const action = ([line, label]) =>
    button(label, () => act(line), { kind: solved && line === "next" ? "primary" : "" });
  const analyse = solved && h("a.button", { href: "#/analysis/table" }, "Analyse");
  return [
    h(".study-task", king, h("div", h("h2", heading), h("small.muted", title))),
    said.toLowerCase() !== heading.toLowerCase() &&
      said &&
      h("p.notice", { class: { good: solved } }, prose(said)),
    h(".study-buttons", analyse, actions.map(action)),
  ];
}

export default function (root, { args, watch }) {
  let [wanted] = args;
  let rating = "";
  const board = new Board({ label: "Puzzle", onMove: (move) => run(move) });
  const current = h("section.card.stack", { "aria-live": "polite" });
  const record = h("p.grow");
  const theme = h("select");
  const level = h("div");
  const start = () => send("puzzles.start", { theme: theme.value, rating });
  const begin = button("Start", start, { icon: "start" });
  const advice = h(
    "small.muted",
    "The table sets each puzzle up. The game on it is saved first. Ratings are a model's estimates.",
  );
  const chooser = h(
    ".card.stack",
    h(".row", record, playerChip(watch)),
    field("Theme", theme),
    level,
    begin,
    advice,
  );
  const page = h(".with-board", board.element, h(".stack.study-puzzles", current, chooser));

  const drawChoices = whenChanged((themes, ratings) => {
    const option = ([value, name, total]) => h("option", { value }, `${name} (${total})`);
    fill(theme, h("option", { value: "" }, "Any"), themes.map(option));
    const choose = (value) => {
      rating = value;
    };
    fill(level, choices("Difficulty", ratings, rating, choose));
  });

  async function load() {
    const asked = wanted;
    wanted = "";
    if (asked) history.replaceState(null, "", "#/puzzles"); // A reload must not begin again.
    const found = await send("puzzles.choices");
    const chosen = theme.value;
    drawChoices(found.themes, found.ratings);
    theme.value = found.themes.some(([key]) => key === chosen) ? chosen : "";
    const solved = h("small.muted", `${count(found.solved, "puzzle")} solved`);
    fill(
      record,
      h("strong", found.rating ? `Rated ${found.rating}` : "No rating yet"),
      h("br"),
      solved,
    );
    if (!asked) return;
    theme.value = asked;
    await send("puzzles.start", { theme: asked });
  }

  const loadAfter = whenChanged(
    () => state.connection === "open" && !state.link.engineOff && load(),
  );
  unlessOnline(root, watch, page, load, ["roster"]);
  watch(["game", "puzzle"], (game, puzzle) => {
    board.show(puzzle ? game.board : { ...game.board, moves: {} });
    set(page, { class: { "study-idle": !puzzle } });
  });
  watch("puzzle", (puzzle) => {
    set(fill(current, puzzle && task(puzzle)), { hidden: !puzzle });
    set(begin, { class: { primary: !puzzle } });
    advice.hidden = Boolean(puzzle);
    if (puzzle) loadAfter(puzzle.said);
  });
}
