// What surrounds every screen: the navigation, Halt, the state of the link, and the banner.

import { pieceImage } from "./lib/board.js";
import { fill, h, set } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { connect, on, Refusal, request, run, send, state, watch } from "./lib/server.js";
import { button, haltButton, prose, toast, toasts } from "./lib/ui.js";

const SECTIONS = { play: "Play", study: "Study", machine: "Machine" };
const OFFLINE = {
  lost: "The server cannot be reached. Is `mcuchess web` running? Reconnecting…",
  refused: "The token has changed. Open the address that `mcuchess web` printed.",
};

const sections = h("nav.sections", { "aria-label": "Sections" });
const tabs = h("nav.tabs", { "aria-label": "Screens" });
const linkState = h(".link-state");
const progress = h("progress", { hidden: true });
const banner = h(".banner", { role: "alert", hidden: true });
const main = h("main");
const styles = new Map();
let leaving = new AbortController();
let current = {}; // The module of the screen that is shown.

/** By both ways at once: the socket may be dead without anyone knowing yet. */
function halt() {
  Promise.any([send("halt"), request("/halt", { method: "POST" })]).catch(() =>
    toast("Halt did not reach the board. Switch the machine's power off.", "error"),
  );
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (dataset.theme || usual) === "dark" ? "light" : "dark";
  dataset.theme = wanted === usual ? "" : wanted;
  localStorage.theme = dataset.theme;
}

function loadStyle(path) {
  const link = h("link", { rel: "stylesheet", href: `/static/${path}` });
  const load = (resolve) => document.head.append(set(link, { onload: resolve, onerror: resolve }));
  if (!styles.has(path)) styles.set(path, new Promise(load));
  return styles.get(path);
}

function drawNavigation(screen) {
  const listed = (section) => state.screens.filter((s) => s.listed && s.section === section);
  const link = ({ name }, isCurrent, ...label) =>
    h("a", { href: `#/${name}`, "aria-current": isCurrent ? "page" : null }, label);
  const section = ([name, title]) =>
    listed(name).length > 0 && link(listed(name)[0], name === screen.section, icon(name), title);
  const tab = (other) => link(other, other.name === screen.name, other.title);
  fill(sections, Object.entries(SECTIONS).map(section));
  fill(tabs, listed(screen.section).map(tab));
  tabs.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  document.title = `${screen.title} · MCU Chess`;
}

/**
 * A screen's module exports `default function (root, { args, signal, watch, on })`. If it shows the
 * board's requests or notes itself, it also exports `answersRequests` or `showsNotes`.
 */
async function navigate() {
  if (!state.screens) return;
  const [name, ...args] = location.hash.slice(2).split("/").map(decodeURIComponent);
  const named = (wanted) => state.screens.find((screen) => screen.name === wanted);
  const screen = named(name) ?? named("play");
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  for (const open of document.querySelectorAll("dialog")) open.close();
  drawNavigation(screen);
  const loading = [import(`./${screen.module}`), ...screen.styles.map(loadStyle)];
  const [module] = await Promise.all(loading);
  if (signal.aborted) return;
  const root = h("section.screen", { "aria-label": screen.title, "data-screen": screen.name });
  fill(main, root);
  scrollTo(0, 0);
  current = module;
  drawBanner();
  await module.default(root, {
    args,
    signal,
    watch: (topics, draw) => watch(topics, draw, signal),
    on: (event, hear) => on(event, hear, signal),
  });
}

function drawBanner() {
  const fault = OFFLINE[state.connection] ?? state.link?.error;
  const asked = !(fault || current.answersRequests) && state.request;
  const answer = ([line, label], index) =>
    button(label, () => run(line), { kind: index ? "" : "primary" });
  set(banner, { hidden: !(fault || asked), class: { alarm: fault || asked?.alarm } });
  if (fault) fill(banner, icon("warning"), h("div", prose(fault)));
  if (!asked) return;
  const chores = asked.chores.map((chore) => h("li", chore));
  const text = h("div", h("p", prose(asked.text)), chores.length > 0 && h("ul", chores));
  fill(banner, icon("warning"), text, h(".answers", asked.answers.map(answer)));
}

/** The notes with which the board started, which no screen was there to hear. */
function greet({ greeting }) {
  if (!greeting.length || sessionStorage.greeted === greeting.join()) return;
  sessionStorage.greeted = greeting.join();
  for (const note of greeting) toast(note);
}

function drawLink() {
  const { connection, link } = state;
  const name = connection === "open" && link.name;
  const text = name ? (link.simulated ? "Simulator" : name) : "Not connected";
  fill(set(linkState, { class: { up: name }, title: text }), h("span", text));
  set(document.body, { class: { offline: connection in OFFLINE }, "data-connection": connection });
}

history.replaceState(null, "", `/${location.hash}`); // The cookie has the token now.
document.documentElement.dataset.theme = localStorage.theme ?? "";
const brand = h("a.brand", { href: "#/play", "aria-label": "MCU Chess" }, pieceImage("N", ""));
brand.append(h("span", "MCU Chess"));
const theme = button("Light or dark", toggleTheme, {
  icon: "theme",
  kind: "quiet theme",
  iconOnly: true,
});
const bar = h("header.bar", brand, sections, tabs, linkState, theme, haltButton(), progress);
document.body.append(bar, banner, main, toasts);

addEventListener("halt", halt);
addEventListener("hashchange", navigate);
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "error");
});
on("say", ({ text, kind }) => (kind === "note" && current.showsNotes) || toast(text, kind));
watch("link", greet);
watch("screens", () => main.firstChild || navigate());
watch(["connection", "link", "request"], drawBanner);
watch(["connection", "link"], drawLink);
watch("progress", (work) => {
  set(progress, { hidden: !work, value: work ? work.done / work.total : 0 });
  progress.ariaLabel = work?.text;
});
connect();
