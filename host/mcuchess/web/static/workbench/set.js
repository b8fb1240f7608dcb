// The form of a training set, and the sets that are kept.

import { fill, h, set, whenChanged } from "../lib/dom.js";
import { request, send } from "../lib/server.js";
import { button, confirm, dialog, toast } from "../lib/ui.js";
import { askText, count, downloadLink } from "../study/common.js";
import { uploadDialog } from "../study/upload.js";
import { control, group, pickFile } from "./common.js";

const FIRST = ["player", "epochs"];
const GROUPS = {
  "Other moves": /^(alternatives|every_move|alternate)$/,
  "Targets and tests": /ranking|target|test|salience/,
  Learning: /./, // All the rest.
};

/** What was typed for each network, so that it outlasts a look at another screen. */
const drafts = new Map();

/** `start(draft)` gets `{ games, settings }`. */
export function setCard(network, start) {
  let lists;
  const sources = h(".bench-sources", { role: "group", "aria-label": "Games" });
  const names = h("datalist", { id: "bench-players" });
  const settings = h(".stack");
  const draft = () => drafts.get(network);

  function drawNames() {
    const chosen = lists.sources.filter(({ id }) => draft().games.includes(id));
    const players = new Set(chosen.flatMap((source) => source.players));
    fill(
      names,
      [...players].map((value) => h("option", { value })),
    );
  }

  const drawSources = whenChanged((listed, games) => {
    const row = ({ id, title, count: number }) => {
      const onchange = ({ target }) => {
        draft().games = draft().games.filter((one) => one !== id);
        if (target.checked) draft().games.push(id);
        drawNames();
      };
      const box = h("input", { type: "checkbox", checked: games.includes(id), onchange });
      set(box, { disabled: !number });
      return h("label.check", box, h("span.grow", title), h("small.muted", count(number, "game")));
    };
    fill(sources, listed.map(row));
    drawNames();
  });

  function drawSettings() {
    const own = lists.settings.filter((one) => !one.ofNetwork);
    const groupOf = (name) =>
      FIRST.includes(name) ? "" : Object.keys(GROUPS).find((title) => GROUPS[title].test(name));
    const controls = (title) =>
      own
        .filter(({ name }) => groupOf(name) === title)
        .map((one) => control(one, draft().settings));
    const groups = Object.keys(GROUPS).map((title) => group(title, controls(title)));
    fill(settings, h(".bench-fields", controls("")), h("div", groups));
    set(settings.querySelector("[name=player]"), { list: names.id, placeholder: "Everyone" });
  }

  /** Gives the number of its files that are no longer there. */
  function take({ games, settings: values }) {
    const there = games.filter((id) => lists.sources.some((source) => source.id === id));
    drafts.set(network, { games: there, settings: { ...values } });
    drawSources(lists.sources, there, Date.now());
    drawSettings();
    return games.length - there.length;
  }

  async function upload() {
    const added = await uploadDialog(lists.uploadLimits);
    if (!added) return;
    lists = await send("workbench.list");
    const lost = take({ ...draft(), games: [...draft().games, added.id] });
    if (lost) toast("That file has positions, and training needs games.", "error");
  }

  function keep() {
    async function accept(name) {
      const same = (one) => one.name.toLowerCase() === name.trim().toLowerCase();
      const replace = lists.sets.some(same);
      const text = "A training set has that name already.";
      if (replace && !(await confirm(`Replace ${name}?`, text, "Replace"))) return;
      await send("workbench.keep_set", { name, network, replace, ...draft() });
      toast("The training set is kept.");
    }
    const input = h("input", { maxlength: 40 });
    askText("Keep this training set", "Name", "Keep it", accept, { input });
  }

  async function loadFile() {
    const body = await pickFile();
    if (!body) return;
    const found = await (await request("/workbench/set", { method: "POST", body })).json();
    take(found);
    if (found.missing.length) toast(`Upload its games too: ${found.missing.join(", ")}`, "chat");
  }

  function load() {
    dialog("Training sets", (close) => {
      const row = (kept) => {
        const use = () => {
          close();
          const lost = take(kept);
          if (lost) toast(`Your uploads lack ${count(lost, "file")} of this set.`, "error");
        };
        async function remove() {
          if (!(await confirm(`Delete ${kept.name}?`, "Its games stay.", "Delete"))) return;
          await send("workbench.delete_set", { kept: kept.id });
          line.remove();
        }
        const file = downloadLink("", "/workbench/set", { kept: kept.id, network });
        const line = h(
          ".bench-kept",
          button(kept.name, use),
          set(file, { "aria-label": `Download ${kept.name}`, class: "icon-only quiet" }),
          button(`Delete ${kept.name}`, remove, { icon: "trash", iconOnly: true, kind: "quiet" }),
        );
        file.lastChild.remove();
        return line;
      };
      const fromFile = () => {
        close();
        loadFile();
      };
      return [
        lists.sets.length ? lists.sets.map(row) : h("p.empty", "None is kept yet."),
        h(".actions", button("From a TOML file", fromFile, { icon: "upload" })),
      ];
    });
  }

  const begin = button("Start training", () => start(draft()), { icon: "start", kind: "primary" });
  const element = h(
    "section.card.stack.bench-set",
    h("header.row", h("h2.grow", "Training set"), button("Load", load), button("Keep", keep)),
    h("div", sources, button("Upload games", upload, { icon: "plus", kind: "quiet bench-add" })),
    names,
    settings,
    begin,
  );

  /** `last` is the set that the network was last trained with. */
  function draw(found, last) {
    lists = found;
    if (!settings.firstChild) take(draft() ?? last ?? { games: [], settings: {} });
    draft().games = draft().games.filter((id) => lists.sources.some((one) => one.id === id));
    drawSources(lists.sources, draft().games);
  }

  return { element, draw, allow: (free) => set(begin, { disabled: !free }) };
}
