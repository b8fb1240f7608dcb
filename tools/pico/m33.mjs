// The instructions that MicroPython uses on an RP2350, and that rp2350js lacks or gets wrong.
import { addPairedHalfwords } from './dsp.mjs';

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

// VLDR and VSTR of a D register move two words. rp2350js moves one, so the SDK's cancelled alarms
// are never freed, and soon no Timer can start.
function mendWideTransfers(thumb32) {
  const execute = thumb32.executeThumb32;
  thumb32.executeThumb32 = (core, at, first, second) => {
    const wide = (first & 0xff20) === 0xed00 && (second & 0x0f00) === 0x0b00;
    if (!wide) return execute(core, at, first, second);
    const base = (first & 15) === 15 ? (at + 4) & ~3 : core.regs.r[first & 15];
    const address = base + (first & 0x80 ? 4 : -4) * (second & 0xff);
    const words = new Uint32Array(core.regs.s.buffer, 8 * (second >> 12), 2);
    for (const half of [0, 1]) {
      if (first & 0x10) words[half] = core.chip.readUint32(address + 4 * half);
      else core.chip.writeUint32(address + 4 * half, words[half]);
    }
    return 3;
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

// Nor is its GPIO coprocessor the chip's, so no pin moves. This one follows the SDK's gpio_coproc.h,
// by way of the SIO's registers. A Pico 2 has no pins in the high words, which read as 0.
function addPins(thumb32) {
  const execute = thumb32.executeThumb32;
  const REGISTERS = { 0: 0xd0000010, 4: 0xd0000030, 8: 0xd0000004 }; // OUT, OE and IN, by CRm
  const [PUT, XOR, SET, CLEAR] = [0x00, 0x18, 0x08, 0x10]; // from OUT or OE to its aliases
  const ALIASES = [PUT, XOR, SET, CLEAR]; // by the operation's low two bits

  thumb32.executeThumb32 = (core, at, first, second) => {
    const ours = (first & 0xfc00) === 0xec00 && (second & 0x0f00) === 0;
    if (!ours) return execute(core, at, first, second);
    const [r, one, other] = [core.regs.r, second >> 12, first & 15];
    const twoWords = (first & 0xffe0) === 0xec40;
    const operation = twoWords ? (second >> 4) & 15 : (first >> 5) & 7;
    const register = REGISTERS[second & 15];
    const write = (alias, bits) => register && core.chip.writeUint32(register + alias, bits >>> 0);
    const [alias, bit] = [ALIASES[operation & 3], r[one] < 32 ? 1 << r[one] : 0];
    if (first & 0x10) {
      r[one] = register ? core.chip.readUint32(register) : 0;
      if (twoWords) r[other] = 0;
    } else if (operation < 4 || (operation >= 8 && r[other] === 0)) {
      write(alias, r[one]); // a whole word: from 8 on, the one with that index
    } else if (operation === 4) {
      write(r[other] & 1 ? SET : CLEAR, bit);
    } else if (operation < 8 && (!twoWords || r[other] & 1)) {
      write(alias, bit);
    }
    return 1;
  };
}

// rp2350js lets every exclusive store succeed, so both cores could take one of the SDK's spin locks.
function addMonitor(thumb32) {
  const execute = thumb32.executeThumb32;
  thumb32.executeThumb32 = (core, at, first, second) => {
    const word = (first & 0xffe0) === 0xe840; // LDREX or STREX; else their other forms
    if (!word && ((first & 0xffe0) !== 0xe8c0 || !(second & 0x40))) return execute(core, at, first, second);
    if (word && !(first & 0x10) && second >> 12 === 15) return execute(core, at, first, second); // TT
    const address = core.regs.r[first & 15];
    if (first & 0x10) {
      core.reserved = address;
    } else if (core.reserved !== address) {
      core.regs.r[word ? (second >> 8) & 15 : second & 15] = 1;
      return 2;
    } else {
      for (const each of core.chip.core) if (each.reserved === address) each.reserved = null;
    }
    return execute(core, at, first, second);
  };
}

export function mend(thumb32) {
  addMonitor(thumb32);
  mendWideAdr(thumb32);
  mendWideTransfers(thumb32);
  addRounding(thumb32);
  addDoubles(thumb32);
  addPins(thumb32);
  addPairedHalfwords(thumb32);
}
