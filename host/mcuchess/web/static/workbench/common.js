// What the workbench's panels share.

import { fill, h, set } from "../lib/dom.js";
import { field, prose } from "../lib/ui.js";

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** Runs `work` once at a time. Calls that come meanwhile become a single one afterwards. */
export function latest(work) {
  let [busy, again] = [false, false];
  return async function call() {
    again = busy;
    if (busy) return;
    busy = true;
    try {
      await work();
    } finally {
      busy = false;
      if (again) call();
    }
  };
}

/** Gives the file that the person picks, or undefined. */
export function pickFile() {
  return new Promise((resolve) => {
    const done = () => resolve(input.files[0]);
    const input = h("input", { type: "file", onchange: done, oncancel: done });
    input.click();
  });
}

/** A control for one of the server's settings, which keeps `values[name]` as it is typed. */
export function control({ name, usual, help, low, high, choices }, values, changed = () => {}) {
  const label = capital(name.replaceAll("_", " "));
  const value = values[name] ?? usual;
  const keep = (given) => {
    values[name] = given;
    changed();
  };
  if (typeof usual === "boolean") {
    const box = h("input", { type: "checkbox", checked: value, onchange: () => keep(box.checked) });
    return h("label.check.bench-switch", box, h("span", label, h("small.muted", prose(help))));
  }
  const input = choices.length
    ? h(
        "select",
        choices.map((one) => h("option", { selected: one === value }, one)),
      )
    : h("input", { value: [value].flat().join(", "), autocomplete: "off", spellcheck: "false" });
  const inputmode = high && !Array.isArray(usual) ? "decimal" : null;
  set(input, { name, inputmode, oninput: () => keep(input.value) });
  return field(label, input, prose(high ? `${help} (${low} to ${high})` : help));
}

export function group(title, parts, open = false) {
  return h("details.bench-group", { open }, h("summary", title), h(".bench-fields", parts));
}

export function facts(rows) {
  const row = ([name, text]) => [
    h("dt", capital(name)),
    h("dd", text.replaceAll("->", "→").replace(/[-_]/g, " ")),
  ];
  return h("dl.bench-facts", Object.entries(rows).map(row));
}

/** Output nodes as bars, which glide to new values. The highest has a ring. */
export function nodeBars(name) {
  const element = h(".bench-nodes", { role: "img" });

  function draw(nodes, threshold) {
    if (element.children.length !== nodes.length) {
      fill(
        element,
        nodes.map((_, at) => h("span", { "data-node": at }, h("i"))),
      );
    }
    const highest = nodes.indexOf(Math.max(...nodes));
    nodes.forEach((value, at) => {
      set(element.children[at], {
        class: { highest: at === highest, on: value >= threshold },
        style: { "--value": value },
        title: `Node ${at}: ${value.toFixed(3)}`,
        "data-value": value.toFixed(2).replace(/^0/, ""),
      });
    });
    set(element, {
      "aria-label": `${name}: ${nodes.map((value) => value.toFixed(2)).join(", ")}`,
      class: { crowded: nodes.length > 16, gauged: threshold },
      style: { "--threshold": threshold ?? 0 },
    });
  }

  return { element, draw };
}
