// The lobby of Lichess. A game that begins is played on the Game screen.

import { fill, h, whenChanged } from "../lib/dom.js";
import { send, state } from "../lib/server.js";
import { button, choices, field, prose } from "../lib/ui.js";

const pairs = (values) => values.map((value) => [value, value[0].toUpperCase() + value.slice(1)]);
const OPPONENTS = Object.entries({ seek: "Anyone", challenge: "A friend", ai: "The computer" });
const CLOCKS = pairs(["10+0", "10+5", "15+10", "30+0", "30+20", "other"]);
const LEVELS = pairs([..."12345678"]);
const say = (...words) => send("run", { lines: [words.filter(Boolean).join(" ")] });

function newGameCard() {
  const terms = { way: "seek", clock: "15+10", level: "3", side: "random", rated: "casual" };
  const ask = (key, legend, options) =>
    choices(legend, options, terms[key], (value) => {
      terms[key] = value;
      showRelevant();
    });
  const name = h("input", { autocapitalize: "off", spellcheck: "false" });
  const ownClock = h("input", { value: "20+10" });
  const shuffled = h("input", { type: "checkbox" });
  const parts = {
    way: ask("way", "Opponent", OPPONENTS),
    name: field("Their name on Lichess", name),
    level: ask("level", "Level", LEVELS),
    clock: ask("clock", "Minutes + seconds a move", CLOCKS),
    ownClock: field("Your own clock", ownClock, "As 20+10, or 3d for three days a move"),
    side: ask("side", "You play", pairs(["white", "random", "black"])),
    rated: ask("rated", "Game", pairs(["casual", "rated"])),
    shuffled: h("label.check", shuffled, "Chess960"),
  };
  function showRelevant() {
    parts.name.hidden = terms.way !== "challenge";
    parts.level.hidden = terms.way !== "ai";
    parts.rated.hidden = terms.way === "ai";
    parts.ownClock.hidden = terms.clock !== "other";
  }
  function start() {
    const { way, level, clock, side, rated } = terms;
    const who = { challenge: name.value.trim() || "@", ai: level }[way];
    const time = clock === "other" ? ownClock.value.replaceAll(" ", "") : clock;
    return say(way, who, time, side, way !== "ai" && rated, shuffled.checked && "chess960");
  }
  showRelevant();
  const play = button("Play", start, { kind: "primary" });
  const advice = h(
    "small.muted",
    "The table sets its pieces first. The engine is off in the game.",
  );
  return h(".card.stack", h("h2", "New game"), Object.values(parts), play, advice);
}

function followCard(channels) {
  const address = h("input", { placeholder: "lichess.org/…", autocapitalize: "off" });
  const channel = ([name, label]) => button(label, () => say("follow", name));
  const follow = button("Follow", () => say("follow", address.value.trim()));
  return h(
    ".card.stack",
    h("h2", "Follow a game"),
    h(
      "p.muted",
      "The table plays a live game as it happens. Choose a top game, or give an address.",
    ),
    h(".lichess-channels", pairs(channels).map(channel)),
    h(".lichess-address", field("A game's address", address), follow),
  );
}

function signInCard(tokenPage) {
  const link = h("a", { href: tokenPage, target: "_blank", rel: "noreferrer" }, "Make a token");
  const steps = h(
    "ol.lichess-steps.notice",
    { hidden: true, role: "alert" },
    h("li", link, prose(" on Lichess, with only `board:play` ticked.")),
    h("li", prose("On the computer that serves this page, run `mcuchess lichess --login`.")),
    h("li", "Press Connect again."),
  );
  const connect = async () => {
    steps.hidden = await send("lichess.connect");
  };
  return h(
    ".card.stack",
    h("h2", "Play on Lichess"),
    h("p.muted", "The table makes your opponent's moves. Your token stays on the computer."),
    steps,
    button("Connect", connect, { kind: "primary" }),
  );
}

function accountCard({ user, searching, challenges, games, onTable }) {
  const row = (text, ...buttons) => h(".lichess-row", h("span.grow", text), buttons);
  const answer = (label, word, identifier, kind) =>
    button(label, () => send("lichess.answer", { word, identifier }), { kind });
  const challenge = ([id, text]) =>
    row(text, answer("Decline", "decline", id), answer("Accept", "accept", id, "primary"));
  const game = ([id, text]) => row(text, answer("Join", "join", id, "primary"));
  const cancel = button("Cancel", () => say("cancel"));
  const leave = button("Disconnect", () => say("lichess off"));
  return h(
    ".card.stack",
    user && row(h("h2", "Connected as ", user), leave),
    onTable && row(onTable, h("a.button.primary", { href: "#/play" }, "Show")),
    searching && h(".notice", { role: "status" }, row(`${searching}…`, cancel)),
    Object.entries(challenges).map(challenge),
    !onTable && Object.entries(games).map(game),
  );
}

export default function (root, { watch }) {
  const { tokenPage, channels } = state.lichess;
  const [signIn, newGame, account] = [signInCard(tokenPage), newGameCard(), h(".lichess-account")];
  const drawAccount = whenChanged((view) => fill(account, accountCard(view)));
  let wasOnTable = state.lichess.onTable;
  root.append(
    h(".lichess.page.stack", account, h(".cards", signIn, newGame, followCard(channels))),
  );
  watch("lichess", (view) => {
    if (view.onTable && view.onTable !== wasOnTable) location.hash = "#/play";
    wasOnTable = view.onTable;
    signIn.hidden = Boolean(view.user);
    newGame.hidden = !view.user;
    account.hidden = !(view.user || view.onTable);
    drawAccount(view);
  });
}
