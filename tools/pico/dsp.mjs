// The Cortex-M33's instructions on pairs of halfwords that the kernels use, and rp2350js lacks.
// Each takes a cycle. The Q and GE flags are left out, since nothing reads them.

const low = (word) => (word << 16) >> 16;
const high = (word) => word >> 16;
const pair = (bottom, top) => (bottom & 0xffff) | (top << 16);

function usat16(n, _m, _a, second) {
  const clamp = (value) => Math.min(Math.max(value, 0), (1 << (second & 15)) - 1);
  return pair(clamp(low(n)), clamp(high(n)));
}

function pkhbt(n, m, _a, second) {
  const shift = ((second >> 12) << 2) | ((second >> 6) & 3);
  return pair(n, high(m << shift));
}

function uxtab16(n, m, _a, second) {
  const rotation = (second >> 1) & 24;
  const bytes = ((m >>> rotation) | (m << (32 - rotation))) & 0x00ff00ff;
  return pair(low(n) + low(bytes), high(n) + high(bytes));
}

const ssub16 = (n, m) => pair(low(n) - low(m), high(n) - high(m));
const smlad = (n, m, a) => low(n) * low(m) + high(n) * high(m) + a;

// By the first halfword without Rn: the second's fixed bits, their value, and the result for Rd.
const INSTRUCTIONS = new Map([
  [0xf3a0, [0xf0f0, 0x0000, usat16]],
  [0xeac0, [0x8030, 0x0000, pkhbt]],
  [0xfa30, [0xf0c0, 0xf080, uxtab16]], // UXTB16, if Rn is 15
  [0xfad0, [0xf0f0, 0xf000, ssub16]],
  [0xfb20, [0x00f0, 0x0000, smlad]], // SMUAD, if Ra is 15
]);

export function addPairedHalfwords(thumb32) {
  const execute = thumb32.executeThumb32;
  thumb32.executeThumb32 = (core, at, first, second) => {
    const found = INSTRUCTIONS.get(first & 0xfff0);
    if (!found || (second & found[0]) !== found[1]) return execute(core, at, first, second);
    const r = core.regs.r;
    const [n, a] = [first & 15, second >> 12].map((number) => (number === 15 ? 0 : r[number]));
    r[(second >> 8) & 15] = found[2](n, r[second & 15], a, second) >>> 0;
    return 1;
  };
}
