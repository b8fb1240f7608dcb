// The wizard's question, with the controls that its kind of answer takes.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { send, state } from "../lib/server.js";
import { button, prose } from "../lib/ui.js";
import { jogPad } from "./jog.js";
import { picture } from "./pictures.js";

const PAUSE_MS = 400; // After an answer, so that a double tap does not answer the next question.
const MAGNET = "M6 4v8a6 6 0 0 0 12 0V4h-4v8a2 2 0 0 1-4 0V4zM6 8h4M14 8h4";

// For questions that are worded for a keyboard: other words, and buttons for their keys. A topic
// that is not here gets a text field.
const WORDED = {
  jog: ({ about }) => ({
    text: `Jog until the magnet is exactly on ${about === "mark" ? "its mark" : `${about}'s centre`}.`,
    buttons: { "": "it is there" },
  }),
  sensor: ({ about }) => ({
    text: `Put the piece on ${about}.`,
    buttons: { "": "it is there", s: "skip the sensors" },
  }),
  light: ({ text, about }) => ({
    text: `${text.split(";")[0]}: where is it lit?`,
    buttons: { "": about === "--" ? "nowhere" : `at ${about}`, s: "skip the lights" },
    field: "Somewhere else: its place, or -- for none",
  }),
  profile: ({ text }) => ({
    text,
    buttons: { cornell: "cornell", corexy: "corexy" },
    field: "Your own profile's name",
  }),
};

function shapeOf(question) {
  const { topic, text, choices, span, waits } = question;
  if (waits) return { text: text.replace(/ Press Enter\.$/, ""), buttons: { "": "continue" } };
  if (span) return { text, buttons: {}, field: `${span[0]} to ${span[1]} ${span[2]}` };
  if (Object.keys(choices).length) return { text, buttons: choices };
  return WORDED[topic]?.(question) ?? { text, buttons: {}, field: "Your answer" };
}

export function questionView({ watch, signal }) {
  const drawing = h(".wizard-picture");
  const notes = h("p.notice.wizard-said");
  const text = h("p.wizard-text", { id: "question" });
  const seen = h("p.wizard-seen");
  const controls = h("fieldset.stack", { "aria-labelledby": "question" });
  const words = h(".stack", { "aria-live": "polite" }, notes, text, seen);
  const padPlace = h("div");
  const element = h(".stack.wizard-question", drawing, words, padPlace, controls);
  let ticket = "";
  let pausing = false;
  let jogging = false;
  let keys = {};
  let asked = () => {}; // Called when there is a question again, or none will come.

  function enable() {
    const was = controls.disabled;
    controls.disabled = pausing || !ticket;
    const elsewhere = document.activeElement.closest(".jog, .bar, dialog");
    if (was && !controls.disabled && !elsewhere && !jogging) {
      controls.querySelector("input[required], button")?.focus({ preventScroll: true });
    }
    jogging &&= controls.disabled;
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
    if (controls.disabled) return;
    pausing = true;
    setTimeout(() => {
      pausing = false;
      enable();
    }, PAUSE_MS);
    submit(given);
  }

  async function move(by) {
    if (!ticket || pausing) return false;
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

  const draw = whenChanged((question) => {
    const shape = question ? shapeOf(question) : { text: "The machine is at work…", buttons: {} };
    const jogs = question?.topic === "jog";
    keys = jogs ? { g: true } : shape.field ? {} : shape.buttons;
    fill(drawing, picture(question ?? { topic: "working" }));
    fill(text, prose(shape.text));
    fill(set(padPlace, { hidden: !jogs }), jogs && pad);
    const choice = ([given, label], index) =>
      h(
        "button",
        {
          type: "button",
          class: { primary: !index },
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
    controls.disabled = true;
  });

  watch("wizard", (wizard) => {
    const fresh = wizard.ticket && wizard.ticket !== element.dataset.ticket;
    if (fresh || !wizard.ticket) ({ ticket } = wizard);
    draw(wizard.question);
    if (fresh) controls.querySelector("form")?.reset();
    set(element, { "data-ticket": wizard.ticket, "data-topic": wizard.question?.topic });
    fill(set(notes, { hidden: !wizard.said.length }), prose(wizard.said.join("\n")));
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
