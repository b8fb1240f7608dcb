// The instructions that MicroPython uses on an RP2350, and that rp2350js lacks or gets wrong.

// ADR.W counts from the PC rounded down to a word. rp2350js does not round, so `open` crashes.
function mendWideAdr(thumb32) {
  const execute = thumb32.executeThumb32;
  thumb32.executeThumb32 = (core, at, first, second) => {
    const cycles = execute(core, at, first, second);
    const adr = (first & 0xfbff) === 0xf20f || (first & 0xfbff) === 0xf2af;
    if (adr && !(second & 0x8000)) core.regs.r[(second >> 8) & 15] -= at & 2;
    return cycles;
  };
}

const toEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const tiesAway = (x) => Math.sign(x) * Math.round(Math.abs(x));
// VRINT's forms, by both halfwords without their registers. FPSCR's rounding mode stays "nearest".
const ROUNDINGS = new Map([
  [0xeeb60a40, toEven], // R
  [0xeeb60ac0, Math.trunc], // Z
  [0xeeb70a40, toEven], // X
  [0xfeb80a40, tiesAway], // A
  [0xfeb90a40, toEven], // N
  [0xfeba0a40, Math.ceil], // P
  [0xfebb0a40, Math.floor], // M
]);

// rp2350js lacks VRINT, which `round`, `floor` and `ceil` use.
function addRounding(thumb32) {
  const execute = thumb32.executeThumb32;
  thumb32.executeThumb32 = (core, at, first, second) => {
    const round = first >= 0xee00 && ROUNDINGS.get((first & 0xffbf) * 0x10000 + (second & 0x0fd0));
    if (!round) return execute(core, at, first, second);
    const source = ((second & 15) << 1) | ((second >> 5) & 1);
    core.regs.s[((second >> 12) << 1) | ((first >> 6) & 1)] = round(core.regs.s[source]);
    return 1;
  };
}

// rp2350js's double coprocessor is not the chip's, and `Timer(freq=...)` gets a period of 1 µs.
// This knows only the Pico SDK's sequences that turn a float into 64 bits (dcp_canned.inc.S). Each
// writes its operands, and its last read names the operation; the steps between are passed over.
function addDoubles(thumb32) {
  const execute = thumb32.executeThumb32;
  const words = new Uint32Array(2);
  const [single, double] = [new Float32Array(words.buffer), new Float64Array(words.buffer)];
  let x, y;
  const writes = new Map([
    [0x410, () => (x = double[0])], // WXUP
    [0x411, () => (y = double[0])], // WYUP
    [0x412, () => ([x, y] = single)], // WXYU
    [0x460, () => ([x, y] = [words[0], 0])], // WXUC
    [0x480, () => (x = double[0])], // WXDC
  ]);
  const reads = new Map([
    [0x430, () => x - y], // RDDS
    [0x450, () => x * y], // RDDM
    [0x4b0, () => x], // RDDG
  ]);
  const [MCRR, MRRC, RDUC] = [0xec40, 0xec50, 0xee100433];
  // WXMS, WXMO, RXMS, RYMS; ADD0, ADD1, SUB1, NRDD, NTDC
  const between = new Set([0xec400420, 0xec400430, 0xec500404, 0xec500405]);
  for (const step of [0xee000401, 0xee100401, 0xee100421, 0xee800420, 0xee800440]) between.add(step);
  const statuses = [0xee100430, 0xfe100430]; // RCMP and PCMP: rp2350js says "not in use"

  thumb32.executeThumb32 = (core, at, first, second) => {
    const ours = (first & 0xec00) === 0xec00 && (second & 0x0f00) === 0x0400;
    if (!ours) return execute(core, at, first, second);
    const [kind, name] = [first & 0xfff0, second & 0x0fff];
    const whole = kind * 0x10000 + name;
    if (statuses.includes(whole)) return execute(core, at, first, second);
    const [r, low, high] = [core.regs.r, second >> 12, first & 15];
    if (kind === MCRR && writes.has(name)) {
      words.set([r[low], r[high]]);
      writes.get(name)();
    } else if (kind === MRRC && reads.has(name)) {
      double[0] = reads.get(name)();
      [r[low], r[high]] = words;
    } else if (whole === RDUC) {
      r[low] = Math.min(Math.max(Math.trunc(x) || 0, 0), 0xffffffff);
    } else if (!between.has(whole)) {
      throw new Error(`no double coprocessor instruction ${whole.toString(16)}`);
    }
    return 1;
  };
}

export function mend(thumb32) {
  mendWideAdr(thumb32);
  addRounding(thumb32);
  addDoubles(thumb32);
}
