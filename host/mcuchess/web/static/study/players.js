// Who is playing: choose, add, rename, export or remove a player.

import { fill, h } from "../lib/dom.js";
import { send, state } from "../lib/server.js";
import { button, confirm } from "../lib/ui.js";
import { askText, avatar, count, downloadLink, menu, unlessOnline } from "./common.js";

function askName(title, verb, value, accept) {
  const input = h("input", { value, maxlength: 30, required: true, autocomplete: "off" });
  askText(title, "Name", verb, accept, { input });
}

async function remove({ id, name }) {
  const question = await send("players.ask_to_remove", { player: id });
  if (!(await confirm(`Remove ${name}?`, question, "Remove for good"))) return;
  await send("players.remove", { player: id, question });
}

function offer(player) {
  const rename = (name) => send("players.rename", { player: player.id, name });
  menu(player.name, (item) => [
    item("Rename", "edit", () => askName("Rename", "Rename", player.name, rename)),
    downloadLink("Export everything", "/study/player", { player: player.id }),
    state.roster.everyone.length > 1 && item("Remove", "trash", () => remove(player)),
  ]);
}

function card(player) {
  const playing = player.id === state.roster.current.id;
  const onclick = () => send("players.choose", { player: player.id });
  const text = h(
    "span.study-game-text",
    h("strong", player.name),
    h("span.muted", `${count(player.games, "game")} · rated ${player.rating}`),
  );
  const badge = playing && h("span.badge.good", "playing");
  const more = { icon: "more", iconOnly: true, kind: "quiet" };
  return h(
    "li.card",
    { class: { playing } },
    h("button.study-game", { type: "button", onclick }, avatar(player), text, badge),
    button(`More for ${player.name}`, () => offer(player), more),
  );
}

export default function (root, { watch }) {
  const list = h("ul.study-games.study-players", { "aria-label": "Players" });
  const add = () => askName("Add a player", "Add", "", (name) => send("players.add", { name }));
  const page = h(
    ".page.stack",
    h(
      ".study-head",
      h("h1", "Who is playing?"),
      button("Add a player", add, { icon: "plus", kind: "primary" }),
    ),
    h("p.muted", "Each has their own games, opponent, puzzles and choices. There is no password."),
    list,
  );
  const load = async () => fill(list, (await send("players.list")).map(card));
  unlessOnline(root, watch, page, load, ["roster"]);
}
