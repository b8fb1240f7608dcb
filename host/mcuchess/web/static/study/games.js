// The saved games and the uploads: search, open, download.

import { fill, h, set } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { send, state } from "../lib/server.js";
import { button, confirm, toast } from "../lib/ui.js";
import { count, downloadLink, menu, playerChip, unlessOnline } from "./common.js";
import { drawPicture } from "./picture.js";
import { uploadDialog } from "./upload.js";

const TYPING_MS = 150;
const OUTCOMES = { won: "good", lost: "danger" };

export default function (root, { args, watch, signal }) {
  const upload = args[0] ?? "";
  const list = h("ul.study-games", { "aria-label": "Games" }, h("li.empty", "Reading the games…"));
  const total = h("span.muted.grow", { role: "status" });
  const tools = h(".row");
  const more = button("Show more", () => load(list.children.length), { hidden: true });
  const shelf = h("select", { "aria-label": "Which games", hidden: true, onchange: turn });
  const search = h("input", {
    type: "search",
    placeholder: upload ? "Name, opening, date…" : "Name, opening, won, lost…",
    "aria-label": "Search the games",
    maxlength: 200,
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(load, TYPING_MS);
    },
  });
  let typing;
  let asked = 0;
  let limits = "";
  let owner = null;

  function turn() {
    location.hash = `#/games/${shelf.value}`;
  }

  async function load(skip = 0) {
    owner ??= state.roster.current.id;
    if (upload && owner !== state.roster.current.id) return location.replace("#/games");
    const mine = ++asked;
    const query = search.value;
    const found = await send("games.list", { upload, query, skip }).catch((refusal) => {
      if (upload) location.replace("#/games");
      throw refusal;
    });
    if (mine !== asked || signal.aborted) return;
    const pictures = new Map(found.rows.map((row) => [row, h(".study-picture")]));
    const rows = found.rows.map((row) => gameRow(row, pictures.get(row)));
    fill(list, skip ? [...list.children] : [], rows, !found.total && nothing(query));
    drawHead(found, query);
    more.hidden = list.children.length >= found.total;
    const fens = upload ? {} : await send("games.pictures", { games: found.rows.map((r) => r.id) });
    for (const [row, picture] of pictures)
      drawPicture(picture, fens[row.id] ?? row.fen, row.flipped);
  }

  function drawHead(found, query) {
    limits = found.limits;
    const option = ({ id, name }) => h("option", { value: id, selected: id === upload }, name);
    const shelves = [{ id: "", name: "Your games" }, ...found.uploads];
    set(fill(shelf, shelves.map(option)), { hidden: shelves.length === 1 });
    fill(total, count(found.total, "game"), query && " found");
    const { name } = shelves.find(({ id }) => id === upload);
    const download = downloadLink("Download", "/study/games", upload ? { upload } : { query });
    const remove = button("Remove this upload", () => removeUpload(name), {
      icon: "trash",
      iconOnly: true,
    });
    fill(tools, found.total > 0 && download, upload && remove);
  }

  async function removeUpload(name) {
    if (!(await confirm("Remove this upload?", `${name} is deleted from the PC.`, "Remove")))
      return;
    await send("games.remove_upload", { upload });
    location.replace("#/games");
  }

  async function add() {
    const added = await uploadDialog(limits);
    if (!added) return;
    if (added.count === 1) await send("games.explore", { upload: added.id, game: "1" });
    location.hash = added.count === 1 ? "#/analysis" : `#/games/${added.id}`;
  }

  async function explore(row, review) {
    await send("games.explore", { upload, game: row.id });
    if (review) await send("explore.review", { on: true });
    location.hash = "#/analysis";
  }

  function toTable(row) {
    send("games.to_table", { upload, game: row.id });
    location.hash = "#/play";
  }

  async function give(row, name) {
    await send("games.give", { game: row.id, name });
    toast(`The game is now ${name}'s.`);
    await load();
  }

  function offer(row) {
    const { current, everyone } = state.roster;
    const others = row.givable ? everyone.filter(({ id }) => id !== current.id) : [];
    const table = row.unfinished ? "Go on with it" : "Play it on the table";
    const file = (label, more) => downloadLink(label, "/study/games", { game: row.id, ...more });
    menu(row.title, (item) => [
      row.chess && item("Analyse", "search", () => explore(row)),
      row.chess && item("Review", "hint", () => explore(row, true)),
      row.chess && item("Show it to Octavius", "study", () => inspect(row)),
      item(table, "start", () => toTable(row)),
      !upload && file("Download the PGN"),
      row.reviewed && file("Download the review", { review: 1 }),
      others.map(({ name }) => item(`Give it to ${name}`, "play", () => give(row, name))),
    ]);
  }

  function inspect({ id }) {
    location.hash = `#/workbench/inspect//${id}/${upload}`;
  }

  function gameRow(row, picture) {
    const badges = h(
      "span.row",
      row.result &&
        h("span.badge", { class: OUTCOMES[row.outcome] }, `${row.result} ${row.outcome ?? ""}`),
      row.unfinished && h("span.badge.warning", "unfinished"),
      row.accuracy != null && h("span.badge", `${row.accuracy}% accuracy`),
    );
    const text = h(
      "span.study-game-text",
      h("strong", row.title),
      row.fault ? h("span.study-fault", row.fault) : row.opening && h("span", row.opening),
      h("span.muted", row.details.join(" · ")),
      badges,
    );
    const onclick = () => (row.chess ? explore(row) : offer(row));
    const label = `More for ${row.title}`;
    return h(
      "li.card",
      h(
        "button.study-game",
        { type: "button", onclick, disabled: Boolean(row.fault) },
        picture,
        text,
      ),
      !row.fault &&
        button(label, () => offer(row), { icon: "more", iconOnly: true, kind: "quiet" }),
    );
  }

  const page = h(
    ".page.stack",
    h(
      ".study-head",
      h("h1", "Games"),
      playerChip(watch),
      button("Upload", add, { icon: "upload" }),
    ),
    h(".study-filter", h("label.study-search", icon("search"), search), shelf),
    h(".row", total, tools),
    list,
    more,
  );
  signal.addEventListener("abort", () => clearTimeout(typing));
  unlessOnline(root, watch, page, load, ["roster", "records"]);
}

function nothing(query) {
  if (query) return h("li.card.empty", "No game fits that.");
  const play = h("a", { href: "#/play" }, "Play one");
  return h(
    "li.card.empty",
    h("p", "Every game is saved here by itself. ", play, ", or upload some."),
  );
}
