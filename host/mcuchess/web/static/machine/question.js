// The wizard's question, with the controls that its kind of answer takes.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { send, state } from "../lib/server.js";
import { button, prose } from "../lib/ui.js";
import { jogPad } from "./jog.js";
import { picture } from "./pictures.js";
import { aimIn, remarks, shapeOf } from "./wording.js";

const PAUSE_MS = 400; // In which a new question takes no answer: a tap was meant for the last.
const LONG_TEXT = 130;
const MAGNET = "M6 4v8a6 6 0 0 0 12 0V4h-4v8a2 2 0 0 1-4 0V4zM6 8h4M14 8h4";

export function questionView({ watch, signal }) {
  const drawing = h(".wizard-picture");
  const notes = h("p.notice.wizard-said");
  const text = h("p.wizard-text", { id: "question", tabindex: -1 });
  const seen = h("p.wizard-seen");
  const controls = h("fieldset.stack", { "aria-labelledby": "question" });
  const padPlace = h("div");
  const element = h(".stack.wizard-question", drawing, notes, text, seen, padPlace, controls);
  for (const words of [notes, text, seen]) words.ariaLive = "polite";
  let ticket = "";
  let pause = 0;
  let jogging = false; // The last answer was this screen's jog, so the next needs no pause.
  let keys = {};
  let aim = null;
  let asked = () => {}; // Called when there is a question again, or none will come.

  function enable() {
    controls.disabled = Boolean(pause) || !ticket;
  }

  /** Of several answers none has the focus, so that Enter cannot give one unread. */
  function present() {
    clearTimeout(pause);
    pause = setTimeout(() => {
      pause = 0;
      enable();
      const first = controls.querySelector("input[required], .primary") ?? text;
      if (!document.activeElement.closest(".bar, dialog")) first.focus({ preventScroll: true });
    }, PAUSE_MS);
    controls.querySelector("form")?.reset();
    if (drawing.getBoundingClientRect().bottom < innerHeight / 6) scrollTo(0, 0);
  }

  function submit(answer) {
    const mine = ticket;
    ticket = "";
    enable();
    return send("wizard.answer", { ticket: mine, text: answer }).catch((refusal) => {
      ({ ticket } = state.wizard);
      enable();
      throw refusal;
    });
  }

  function answer(given) {
    if (!controls.disabled) submit(given);
  }

  async function move(by) {
    if (controls.disabled) return false;
    jogging = true;
    const next = new Promise((resolve) => {
      asked = resolve;
    });
    await submit(by);
    const { question, said } = await next;
    return question?.topic === "jog" && !said.length;
  }

  const grip = button("Grip", () => answer("g"), { icon: MAGNET, "aria-keyshortcuts": "g" });
  const pad = jogPad({ move, steps: [0.1, 0.5, 2, 10], step: 2, centre: grip, signal });

  const draw = whenChanged((question, target) => {
    const shape = shapeOf(question, target);
    const jogs = question?.topic === "jog";
    keys = jogs ? { g: true } : shape.field ? {} : shape.buttons;
    fill(drawing, picture(question ?? { topic: "working" }));
    fill(set(text, { class: { long: shape.text.length > LONG_TEXT } }), prose(shape.text));
    fill(set(padPlace, { hidden: !jogs }), jogs && pad);
    const choice = ([given, label]) =>
      h(
        "button",
        {
          type: "button",
          class: { primary: !given },
          onclick: () => answer(given),
          "data-answer": given,
        },
        label === given ? label : label[0].toUpperCase() + label.slice(1),
        given in keys && given && h("kbd", { "aria-hidden": true }, given),
      );
    const buttons = Object.entries(shape.buttons).map(choice);
    fill(
      controls,
      buttons.length > 0 && h(".wizard-answers", buttons),
      shape.field && typed(shape.field, question.span, !buttons.length, answer),
    );
  });

  watch("wizard", (wizard) => {
    const fresh = wizard.ticket && wizard.ticket !== element.dataset.ticket;
    if (fresh || !wizard.ticket) ({ ticket } = wizard);
    if (wizard.question) aim = wizard.question.topic === "jog" ? (aimIn(wizard.said) ?? aim) : null;
    draw(wizard.question, aim);
    if (fresh && !(jogging && wizard.question.topic === "jog")) present();
    jogging &&= !fresh;
    set(element, { "data-ticket": wizard.ticket, "data-topic": wizard.question?.topic });
    const said = remarks(wizard.said, text.textContent);
    fill(set(notes, { hidden: !said }), prose(said));
    const observed = wizard.question && wizard.seen;
    fill(set(seen, { hidden: !observed }), h("span.badge", "Simulator"), ` ${observed}`);
    enable();
    if (fresh || !wizard.running) asked(wizard);
  });

  addEventListener(
    "keydown",
    (event) => {
      if (event.repeat && controls.contains(event.target) && event.key === "Enter")
        event.preventDefault();
      const chord = event.altKey || event.ctrlKey || event.metaKey;
      if (event.repeat || chord || event.target.matches("input") || element.hidden) return;
      if (Object.hasOwn(keys, event.key)) answer(event.key);
      else if (event.key === "Enter" && event.target === document.body && keys.g === true)
        answer("");
    },
    { signal },
  );
  return element;
}

/** A number stays text, since the wizard also takes `1.5 in`, and a decimal comma. */
function typed(label, span, alone, answer) {
  const input = h("input", {
    inputmode: span?.[0] >= 0 ? "decimal" : "text", // A phone's number keys may have no minus.
    autocomplete: "off",
    autocapitalize: "off",
    maxlength: 100,
    required: Boolean(span) || null,
  });
  const submit = h("button", { class: { primary: alone } }, "Answer");
  const onsubmit = (event) => {
    event.preventDefault();
    if (alone || input.value) answer(input.value);
  };
  return h("form.wizard-typed", { onsubmit }, h("label.field", h("span", label), input), submit);
}
