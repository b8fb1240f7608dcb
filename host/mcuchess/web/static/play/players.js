// The two players: name, captured pieces and clock.

import { pieceImage, pieceName } from "../lib/board.js";
import { fill, h, set, whenChanged } from "../lib/dom.js";
import { serverSeconds, state } from "../lib/server.js";

const TICK_MS = 100;
const SHORT_SECONDS = 20;

function face(seconds) {
  if (seconds < 10) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

function playerBar(place) {
  const who = h(".play-who");
  const clock = h(".play-clock", { role: "timer" });
  const element = h(".play-player", { class: place }, h(".play-side"), who, clock);
  let side = "white";
  const drawWho = whenChanged((name, taken, lead) => {
    const label = `Captured: ${[...taken].map(pieceName).join(", ")}`;
    const images = [...taken].map((letter) => pieceImage(letter, ""));
    const pieces = taken && h("span.play-taken", { role: "img", "aria-label": label }, images);
    fill(who, h("strong", name), h(".play-material", pieces, lead > 0 && `+${lead}`));
  });
  function tick() {
    clock.hidden = !state.clock;
    if (!state.clock) return;
    const { ms, running, readAt } = state.clock;
    const left = Math.max(0, ms[side] / 1000 - (running === side ? serverSeconds() - readAt : 0));
    if (clock.textContent !== face(left)) clock.textContent = face(left);
    set(clock, { class: { running: running === side, short: left < SHORT_SECONDS } });
  }
  function show(view, shown) {
    side = shown;
    const { names, toMove } = state.sides;
    set(element, { "data-side": side, class: { "to-move": toMove === side } });
    clock.ariaLabel = `Clock of ${names[side]}`;
    drawWho(names[side], view.captured?.[side] ?? "", view.lead?.[side]);
    tick();
  }
  return { element, show, tick };
}

export function playerBars({ watch, signal }) {
  const bars = [playerBar("top"), playerBar("bottom")];
  let last = null;
  function show(view, flipped) {
    last = [view, flipped];
    bars[0].show(view, flipped ? "white" : "black");
    bars[1].show(view, flipped ? "black" : "white");
  }
  const timer = setInterval(() => state.clock && bars.map((bar) => bar.tick()), TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  watch(["sides", "clock"], () => last && show(...last));
  return { top: bars[0].element, bottom: bars[1].element, show };
}
