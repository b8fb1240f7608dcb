// Every setting, by group. Changes are gathered, and the board takes them together or not at all.

import { fill, h, set } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { send } from "../lib/server.js";
import { button, confirm, toast } from "../lib/ui.js";

const LONG_VALUE = 24;
const SUPPLIES_OFF =
  "The board drives the new pins at once, and a wrong one can leave a coil on. " +
  "Switch the motor and coil supplies off first.";
const ORIGINS = { user: "yours", temporary: "for now" };

export default function settings(root, { args, watch, signal }) {
  const edits = new Map(); // Texts by key, until they are applied.
  let faults = {};
  let groups = [];
  let chosen = "";

  const search = h("input", {
    type: "search",
    value: args[0] ?? "",
    placeholder: "Search the settings",
    "aria-label": "Search the settings",
    autocapitalize: "off",
    oninput: draw,
  });
  const menu = h("nav.settings-groups", { "aria-label": "Groups" });
  const list = h(".stack", h("p.card.empty", "Reading the settings…"));
  const summary = h("p.grow", { role: "status" });
  const discard = button("Discard", () => finish());
  const save = button("Apply", apply, { kind: "primary" });
  const bar = h(".settings-bar.card.row", { hidden: true }, summary, discard, save);
  const side = h(".settings-side.stack", h("label.settings-search", icon("search"), search), menu);
  fill(root, h(".settings", side, h(".stack", list, bar)));

  async function load() {
    groups = await send("settings.list");
    if (!signal.aborted) draw();
  }

  function finish() {
    edits.clear();
    faults = {};
    draw();
  }

  async function apply() {
    const count = edits.size;
    const rewires = [...edits.keys()].some((key) => /^profile$|_pins?$/.test(key));
    if (rewires && !(await confirm("Other pins", SUPPLIES_OFF, "They are off", "primary"))) return;
    faults = await send("settings.change", { texts: Object.fromEntries(edits) });
    if (Object.keys(faults).length) {
      draw();
      list.querySelector("[aria-invalid=true]")?.focus();
      return;
    }
    groups = await send("settings.list");
    finish();
    toast(count === 1 ? "The setting is stored." : `${count} settings are stored.`);
  }

  async function reset(key) {
    edits.delete(key);
    faults = {};
    await send("settings.reset", { key }).then(load, (refusal) => {
      faults = { [key]: refusal.message };
      draw();
    });
  }

  function edit({ key, text }, typed) {
    if (typed.trim() === text) edits.delete(key);
    else edits.set(key, typed);
    drawBar();
    return edits.has(key);
  }

  function drawBar() {
    const refused = Object.keys(faults).length > 0;
    const changes = `${edits.size} ${edits.size === 1 ? "change" : "changes"}`;
    const refusal = `Nothing was changed${faults[""] ? `: ${faults[""]}` : ""}.`;
    fill(set(summary, { class: { refused } }), refused ? refusal : changes);
    bar.hidden = !edits.size;
  }

  function shown() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = (group, { key, help }) =>
      words.every((word) => `${key} ${help} ${group.name}`.toLowerCase().includes(word));
    const wanted = (group, row) => {
      if (row.key in faults) return true;
      if (words.length) return found(group, row);
      return chosen === "Yours" ? row.origin === "user" : group.name === chosen;
    };
    return groups
      .map((group) => [group.name, group.settings.filter((row) => wanted(group, row))])
      .filter(([, rows]) => rows.length);
  }

  function draw() {
    if (!groups.length) return;
    const names = [...groups.map((group) => group.name), "Yours"];
    if (!names.includes(chosen)) [chosen] = names;
    const focused = root.contains(document.activeElement) && document.activeElement.id;
    const choose = (name) => () => {
      [chosen, search.value] = [name, ""];
      draw();
    };
    const entry = (name, index) =>
      button(name, choose(name), {
        kind: "quiet",
        id: `group-${index}`,
        "aria-pressed": name === chosen && !search.value,
      });
    const row = (setting) =>
      settingRow(setting, edits.get(setting.key), faults[setting.key], {
        edit,
        reset,
        apply: () => save.click(),
      });
    const cards = shown().map(([name, rows]) =>
      h("section.card.settings-card", h("h2", name), rows.map(row)),
    );
    const none = search.value ? "No setting matches that." : "You have changed no setting yet.";
    fill(menu, names.map(entry));
    fill(list, cards.length ? cards : h("p.card.empty", none));
    drawBar();
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  let known = 0; // The revision that is shown.
  watch(["machine", "link", "connection"], ({ revision }, link, connection) => {
    const now = connection === "open" && link.name ? revision : 0;
    if (now && now !== known) load();
    if (now && !known) send("settings.read"); // Any news changes the revision.
    known = now;
  });
}

function settingRow(setting, edited, fault, { edit, reset, apply }) {
  const { key, form, help, origin, choices, shipped } = setting;
  const id = `setting-${key}`;
  const input = control(setting, edited ?? setting.text);
  set(input, { id, "aria-describedby": `${id}-about`, "aria-invalid": Boolean(fault) });
  const facts = [
    !choices.length && form,
    setting.default && `default\u00a0${brief(setting.default)}`,
    shipped && shipped !== setting.default && `profile\u00a0${brief(shipped)}`,
  ];
  const back = { icon: "undo", kind: "quiet", iconOnly: true };
  const row = h(
    ".setting",
    {
      "data-key": key,
      class: { edited: edited !== undefined, long: setting.text.length > LONG_VALUE },
    },
    h(
      ".setting-name",
      h("label.mono", { for: id }, key),
      ORIGINS[origin] && h("span.badge", ORIGINS[origin]),
    ),
    h(
      ".setting-value",
      origin === "user" && button(`Reset ${key}`, () => reset(key), back),
      input,
      setting.suggestions.length > 0 &&
        h(
          "datalist",
          { id: `${id}-list` },
          setting.suggestions.map((value) => h("option", value)),
        ),
    ),
    h(
      ".setting-about",
      { id: `${id}-about` },
      h("p", help),
      h("small.muted", facts.filter(Boolean).join(" · ")),
      fault && h("p.notice.danger", { role: "alert" }, fault),
    ),
  );
  input.oninput = () => {
    const typed = input.type === "checkbox" ? (input.checked ? "on" : "off") : input.value;
    set(row, { class: { edited: edit(setting, typed) } });
  };
  input.onkeydown = ({ key: pressed }) => {
    if (pressed === "Enter" && row.matches(".edited")) apply();
  };
  return row;
}

function control({ key, choices, suggestions }, value) {
  const word = value.toLowerCase();
  if (choices.join() === "on,off") {
    return h("input.toggle", { type: "checkbox", role: "switch", checked: word === "on" });
  }
  if (choices.length) {
    return h(
      "select",
      choices.map((choice) => h("option", { selected: choice === word }, choice)),
    );
  }
  const list = suggestions.length ? `setting-${key}-list` : null;
  return h("input", {
    value,
    list,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
}

function brief(text) {
  return text.length > LONG_VALUE ? `${text.slice(0, LONG_VALUE)}…` : text;
}
