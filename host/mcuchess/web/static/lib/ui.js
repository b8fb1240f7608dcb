// Buttons, choices, toasts and dialogs.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const TOAST_MS = { note: 4000, chat: 4000, error: 7000 };
const MOST_TOASTS = 3;

export const toasts = h(".toasts", { "aria-live": "polite" });
let groups = 0;

/**
 * `kind` is primary, danger or quiet. With `iconOnly` the label is only for screen readers and
 * the tooltip. While a promise from `action` is open, the button takes no second press.
 */
export function button(label, action, { icon: name, kind, iconOnly, ...attributes } = {}) {
  const named = iconOnly ? { "aria-label": label, title: label } : {};
  const element = h(
    iconOnly ? "button.icon-only" : "button",
    { type: "button", class: kind, onclick: press, ...named, ...attributes },
    name && icon(name),
    !iconOnly && h("span", label),
  );
  async function press(event) {
    if (element.ariaBusy) return;
    const work = action(event);
    if (!(work instanceof Promise)) return;
    element.ariaBusy = "true";
    await work.finally(() => element.removeAttribute("aria-busy"));
  }
  return element;
}

/** Radio buttons that look like chips. `options` is `[[value, label], …]`. */
export function choices(legend, options, chosen, change) {
  const name = `choices-${++groups}`;
  const chip = ([value, label]) => {
    const input = { type: "radio", name, checked: value === chosen, onchange: () => change(value) };
    return h("label.chip", h("input", input), h("span", label));
  };
  return h("fieldset.choices", h("legend", legend), h(".chips", options.map(chip)));
}

export function field(label, input, help) {
  return h("label.field", h("span", label), input, help && h("small.muted", help));
}

/** The server's words, in which a command stands between backticks. */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));
}

/** `kind` is note, error, or chat: a stranger's words, shown as they are. */
export function toast(text, kind = "note") {
  const element = h(
    ".toast",
    { class: kind, role: kind === "error" ? "alert" : null },
    kind === "chat" ? text : prose(text),
  );
  [...toasts.children].find((old) => old.textContent === element.textContent)?.remove();
  // Only what is inside a modal dialog shows above it.
  ([...document.querySelectorAll("dialog[open]")].pop() ?? document.body).append(toasts);
  toasts.append(element);
  if (toasts.children.length > MOST_TOASTS) toasts.firstChild.remove();
  setTimeout(() => element.remove(), TOAST_MS[kind] + 30 * text.length);
}

/** `build(close)` gives the content. The promise gives what `close` got, or undefined. */
export function dialog(title, build) {
  return new Promise((resolve) => {
    let answer;
    const close = (value) => {
      answer = value;
      element.close();
    };
    const cancel = button("Close", () => close(), { icon: "close", kind: "quiet", iconOnly: true });
    const head = h("header", h("h2", title), cancel);
    const body = h(".dialog-body.stack", build(close));
    const element = h("dialog", { "aria-label": title }, h(".dialog", head, body), haltButton());
    let pressed = null; // A selection that is dragged out of the dialog is no click beside it.
    element.addEventListener("pointerdown", ({ target }) => {
      pressed = target;
    });
    element.addEventListener("click", () => pressed === element && close());
    element.onclose = () => {
      if (element.contains(toasts)) document.body.append(toasts);
      element.remove();
      resolve(answer);
    };
    document.body.append(element);
    element.showModal();
  });
}

/** Gives true if the person agrees. */
export async function confirm(title, text, label, kind = "danger") {
  const content = (close) => [
    h("p", text),
    h(
      ".actions",
      button("Cancel", () => close()),
      button(label, () => close(true), { kind }),
    ),
  ];
  return Boolean(await dialog(title, content));
}

/** A modal dialog makes the bar inert, so each has a Halt of its own in the same place. */
export function haltButton() {
  const halt = () => {
    dispatchEvent(new Event("halt"));
  };
  return button("Halt", halt, { icon: "halt", kind: "halt", title: "Emergency stop" });
}
