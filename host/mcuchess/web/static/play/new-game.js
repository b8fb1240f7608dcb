// The form for a new game. The server asks the questions.

import { h, set } from "../lib/dom.js";
import { send } from "../lib/server.js";
import { button, choices, dialog, field } from "../lib/ui.js";

/** A level comes as `3  ~1200`: its number, and below that its rating. */
function twoLines([value, label]) {
  const [, level, rating] = label.match(/^(\d+) +(~\d+)$/) ?? [];
  return [value, level ? [level, h("small", rating)] : label];
}

/** `usual` has answers in place of the server's. Gives true if a game was asked for. */
export async function newGame({ usual: wanted = {} } = {}) {
  const form = await send("play.form");
  for (const question of form) question.usual = wanted[question.name] ?? question.usual;
  const answers = Object.fromEntries(form.map(({ name, usual }) => [name, usual]));
  const parts = form.map(({ name, label, options, usual }) => {
    const answer = (value) => {
      answers[name] = value;
      const closed = parts.filter((part) => part.hidden);
      showRelevant();
      // A field that has just come may lie below the dialog's edge.
      const opened = closed.find((part) => !part.hidden && part.matches(".field"));
      opened?.scrollIntoView({ block: "center" });
    };
    const input = () =>
      h("input", { value: usual, oninput: (event) => answer(event.target.value) });
    const part = options.length
      ? choices(label, options.map(twoLines), usual, answer)
      : field(label, input());
    return set(part, { "data-question": name });
  });

  function showRelevant() {
    form.forEach(({ when, options }, index) => {
      const fits = Object.entries(when).every(([name, values]) => values.includes(answers[name]));
      parts[index].hidden = !fits || options.length === 1;
    });
  }

  showRelevant();
  const lines = await dialog("New game", (close) => {
    const start = async () => {
      const shown = form.filter((_, index) => !parts[index].hidden);
      const given = Object.fromEntries(shown.map(({ name }) => [name, answers[name]]));
      close(await send("play.new_game", { answers: given }));
    };
    return [h(".play-form.stack", parts), button("Start", start, { kind: "primary play-start" })];
  });
  if (!lines) return false;
  scrollTo(0, 0);
  send("run", { lines }); // Not awaited: setting the pieces can take minutes.
  return true;
}
