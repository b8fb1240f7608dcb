// A board reports its carriage at most ten times in a run. This plays the reports back a little
// late, so that there is always a next one to glide toward.

const DELAY_MS = 400;

export class Playback {
  #show;
  #signal;
  #frames = []; // `{ time, frame }`: the one that was reached last, then those to come.
  #request = 0;

  /** `show` gets frames `{ carriage, … }`, with the carriage between two reports. */
  constructor(show, signal) {
    this.#show = show;
    this.#signal = signal;
  }

  add(frame) {
    const time = performance.now();
    const still = document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (still || !this.#frames.length) {
      this.#frames = [{ time, frame }];
      this.#show(frame);
      return;
    }
    if (this.#frames.length === 1) {
      this.#frames[0].time = Math.max(this.#frames[0].time, time - DELAY_MS); // It was at rest.
    }
    this.#frames.push({ time, frame });
    this.#request ||= requestAnimationFrame(this.#draw);
  }

  #draw = () => {
    const now = performance.now() - DELAY_MS;
    const frames = this.#frames;
    while (frames.length > 1 && frames[1].time <= now) frames.shift();
    const [from, to] = frames;
    const share = to ? Math.max(0, now - from.time) / (to.time - from.time || 1) : 0;
    this.#show({
      ...from.frame,
      carriage: between(from.frame.carriage, to?.frame.carriage, share),
    });
    this.#request = to && !this.#signal.aborted ? requestAnimationFrame(this.#draw) : 0;
  };
}

function between(from, to, share) {
  if (!(from && to)) return from;
  const along = (axis) => from[axis] + (to[axis] - from[axis]) * share;
  return { ...from, file: along("file"), rank: along("rank") };
}
