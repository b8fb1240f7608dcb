// A player's graphs, results and missed themes. A theme's number is the key for its puzzles.

import { fill, h } from "../lib/dom.js";
import { send } from "../lib/server.js";
import { button } from "../lib/ui.js";
import { chart } from "./chart.js";
import { count, playerChip, unlessOnline } from "./common.js";

function seriesCard({ name, now, points, advice }) {
  const head = h("header.study-figure", h("h2", name), h("strong", now));
  return h("section.card", head, points.length ? chart(name, points) : h("p.empty", advice));
}

function resultsCard(title, results) {
  const part = (kind, games) =>
    games > 0 && h("span", { class: kind, style: { "--games": games } }, games);
  const row = ({ name, won, drawn, lost, percent }) => {
    const named = { role: "img", "aria-label": `${won} won, ${drawn} drawn, ${lost} lost` };
    const bar = h(".study-bar", named, part("won", won), part("drawn", drawn), part("lost", lost));
    return h("li", h("span", name), h("b", `${percent}%`), bar);
  };
  const rows = results.filter(({ games }) => games).map(row);
  const body = rows.length ? h("ul.study-results", rows) : h("p.empty", "Finish a game.");
  return h("section.card.stack", h("h2", title), body);
}

const puzzlesOn = ({ key }) => `#/puzzles/${encodeURIComponent(key)}`;

function themesCard(themes) {
  const row = (theme, at) =>
    h(
      "a.button.study-theme",
      { href: puzzlesOn(theme), "aria-keyshortcuts": at + 1 },
      h("kbd", at + 1),
      h("span.grow", theme.name, h("small.muted", ` missed ${theme.missed} of ${theme.tried}`)),
      h("span", "Practise"),
    );
  const none = h("p.empty", "None yet. Puzzles and reviewed games show them.");
  return h(
    "section.card.stack",
    h("h2", "Themes that you miss"),
    themes.length ? themes.map(row) : none,
  );
}

async function reviewLatest() {
  await send("progress.review");
  location.hash = "#/analysis";
}

export default function (root, { watch, signal }) {
  const body = h(".stack", h("p.empty", "Reading the games…"));
  let themes = [];

  async function load() {
    const found = await send("progress");
    themes = found.themes;
    const waiting = `${count(found.unreviewed, "game")} to review, for accuracy and blunders.`;
    const review = button("Review the latest", reviewLatest);
    const colours = resultsCard("Results by colour", found.colours);
    fill(
      body,
      found.unreviewed > 0 && h(".notice.row", h("span.grow", waiting), review),
      h(".study-halves", found.series.map(seriesCard)),
      h(
        ".study-halves",
        h(".stack", themesCard(themes), colours),
        resultsCard("Results by opening", found.openings),
      ),
    );
  }

  function press({ key, ctrlKey, metaKey, altKey }) {
    if (themes[key - 1] && !(ctrlKey || metaKey || altKey))
      location.hash = puzzlesOn(themes[key - 1]);
  }

  const page = h(".page.stack", h(".study-head", h("h1", "Progress"), playerChip(watch)), body);
  unlessOnline(root, watch, page, load, ["roster", "records"]);
  addEventListener("keydown", press, { signal });
}
