// What differs between the two emulated chips, for board.mjs. Only core 0 of either runs.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const FLASH_BASE = 0x10000000;
const ROM_TABLE = 0x14;

// Each entry of a boot ROM's table starts with two letters. `length` gives an entry's bytes.
function romEntry(mcu, name, length) {
  const code = name.charCodeAt(0) | (name.charCodeAt(1) << 8);
  for (let at = mcu.readUint16(ROM_TABLE); mcu.readUint16(at); at += length(at)) {
    if (mcu.readUint16(at) === code) return at;
  }
  throw new Error(`no boot ROM function ${name}`);
}

export function rp2040(packagePath, bootromPath) {
  const { Simulator, USBCDC, GPIOPinState } = require(packagePath);
  const bootrom = new Uint32Array(new Uint8Array(fs.readFileSync(bootromPath)).buffer);
  return {
    USBCDC,
    GPIOPinState,
    create(loadFlash) {
      const { rp2040: mcu, clock } = new Simulator();
      mcu.loadBootrom(bootrom);
      loadFlash(mcu.flash);
      mcu.core.PC = FLASH_BASE;
      return { mcu, core: mcu.core, clock, watchdog: mcu.peripherals[0x40058] };
    },
    romFunction: (mcu, name) => mcu.readUint16(romEntry(mcu, name, () => 4) + 2) & ~1,
    arguments: (core) => core.registers,
    leave: (core) => (core.PC = core.LR & ~1),
  };
}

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

export function rp2350(packagePath) {
  const { RP2350, USBCDC, GPIOPinState } = require(packagePath);
  const thumb32 = require(`${packagePath}/dist/cjs/cortex-m33/execute-thumb32.js`);
  mendWideAdr(thumb32);
  addRounding(thumb32);
  const BEFORE_SECURE_ARM = 0b11;
  const bits = (flags) => flags.toString(2).replaceAll('0', '').length;
  return {
    USBCDC,
    GPIOPinState,
    create(loadFlash) {
      const mcu = new RP2350({ coreArch: 'arm' });
      loadFlash(mcu.flash);
      mcu.reset();
      return { mcu, core: mcu.core[0], clock: mcu.clock, watchdog: mcu.watchdog };
    },
    // After its letters an entry has flags, and then an address for each flag that is set.
    romFunction(mcu, name) {
      const at = romEntry(mcu, name, (entry) => 4 + 2 * bits(mcu.readUint16(entry + 2)));
      return mcu.readUint16(at + 4 + 2 * bits(mcu.readUint16(at + 2) & BEFORE_SECURE_ARM)) & ~1;
    },
    arguments: (core) => core.regs.r,
    leave: (core) => (core.regs.pc = core.regs.lr & ~1),
  };
}
