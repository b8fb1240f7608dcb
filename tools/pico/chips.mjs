// What differs between the two emulated chips, for board.mjs.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { quickThumb } from './m0.mjs';
import { mend } from './m33.mjs';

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

// rp2040js has one core, and its peripherals know it as `mcu.core`. This adds another, with its own
// divider and interpolators, and passes each one's SEV to the other. Only core 0 has the chip's IRQs.
function addCore1(mcu) {
  const [CPUID, DIVIDER, SPINLOCKS] = [0x00, 0x60, 0x100];
  const cores = [mcu.core, new mcu.core.constructor(mcu)];
  const [sio, own] = [mcu.sio, new mcu.sio.constructor(mcu)];
  const { readUint32, writeUint32 } = sio;
  const holder = (offset) => (mcu.currentCore && offset >= DIVIDER && offset < SPINLOCKS ? own : sio);
  sio.readUint32 = (offset) => (offset === CPUID ? mcu.currentCore : readUint32.call(holder(offset), offset));
  sio.writeUint32 = (offset, value) => writeUint32.call(holder(offset), offset, value);
  mcu.setInterrupt = (irq, value) => cores[0].setInterrupt(irq, value);
  mcu.currentCore = 0;
  mcu.logger.info = (_, text) => {
    if (text !== 'SEV') return; // to log it is all that rp2040js does
    const other = cores[1 - mcu.currentCore];
    [other.eventRegistered, other.waiting] = [!other.waiting, false];
  };
  return cores;
}

// Gives `step(number, limit)`, which runs that core for one instruction or for up to `limit` cycles.
function stepM0(mcu, cores, cache, romStops) {
  const quickly = quickThumb(mcu, cache, romStops);
  const registers = cores.map((core) => new Int32Array(core.registers.buffer));
  return (number, limit) => {
    const core = cores[number];
    let cycles = limit && !core.interruptsUpdated ? quickly(core, number, registers[number], limit) : 0;
    if (cycles) return cycles;
    mcu.core = core;
    mcu.currentCore = number;
    cycles = core.executeInstruction() + cache.takeStall();
    mcu.core = cores[0];
    mcu.currentCore = 0;
    return cycles;
  };
}

export function rp2040(packagePath, bootromPath) {
  const { Simulator, USBCDC, GPIOPinState } = require(packagePath);
  const bootrom = new Uint32Array(new Uint8Array(fs.readFileSync(bootromPath)).buffer);
  return {
    USBCDC,
    GPIOPinState,
    create(loadFlash, cache, logger) {
      const { rp2040: mcu, clock } = new Simulator();
      mcu.logger = logger;
      cache.watch(mcu);
      mcu.loadBootrom(bootrom);
      loadFlash(mcu.flash);
      mcu.core.PC = FLASH_BASE;
      const cores = addCore1(mcu);
      const launch = (VTOR, SP, PC, LR) => {
        const { registers, ...fresh } = new mcu.core.constructor(mcu);
        Object.assign(cores[1], fresh, { VTOR, SP, PC, LR });
      };
      const psm = mcu.peripherals[0x40010];
      return {
        mcu,
        clock,
        watchdog: mcu.peripherals[0x40058],
        wiring: { cores, psm, powerBit: 1 << 16, fifoWords: 8, fifoIrqs: [15, 16], launch },
        stepper: (romStops) => stepM0(mcu, cores, cache, romStops),
      };
    },
    sp: (core) => core.SP,
    romFunction: (mcu, name) => mcu.readUint16(romEntry(mcu, name, () => 4) + 2) & ~1,
    requestDma: (mcu, line, on) => (on ? mcu.dma.setDREQ(line) : mcu.dma.clearDREQ(line)),
    arguments: (core) => core.registers,
    leave: (core) => (core.PC = core.LR & ~1),
  };
}

export function rp2350(packagePath) {
  const { RP2350, USBCDC, GPIOPinState } = require(packagePath);
  mend(require(`${packagePath}/dist/cjs/cortex-m33/execute-thumb32.js`));
  const BEFORE_SECURE_ARM = 0b11;
  const bits = (flags) => flags.toString(2).replaceAll('0', '').length;
  return {
    USBCDC,
    GPIOPinState,
    // Its flash cache is left out: there are no real scores here to compare one with.
    create(loadFlash, _, logger) {
      const mcu = new RP2350({ coreArch: 'arm' });
      mcu.logger = logger;
      loadFlash(mcu.flash);
      mcu.reset();
      const cores = mcu.core;
      const fresh = structuredClone(mcu.ppb.coreState[1].nvicEnabled);
      const launch = (vtor, sp, pc, lr) => {
        cores[1].reset(true);
        Object.assign(cores[1].ppb(), { vtor, nvicEnabled: structuredClone(fresh) });
        Object.assign(cores[1].regs, { msp: sp, sp, pc, lr });
      };
      const step = (number) => {
        mcu.currentCore = number;
        const cycles = cores[number].executeInstruction();
        mcu.currentCore = 0;
        return cycles;
      };
      const psm = mcu.peripherals[0x40018];
      return {
        mcu,
        clock: mcu.clock,
        watchdog: mcu.watchdog,
        wiring: { cores, psm, powerBit: 1 << 24, fifoWords: 4, fifoIrqs: [25, 25], launch },
        stepper: () => step,
      };
    },
    sp: (core) => core.regs.sp,
    // After its letters an entry has flags, and then an address for each flag that is set.
    romFunction(mcu, name) {
      const at = romEntry(mcu, name, (entry) => 4 + 2 * bits(mcu.readUint16(entry + 2)));
      return mcu.readUint16(at + 4 + 2 * bits(mcu.readUint16(at + 2) & BEFORE_SECURE_ARM)) & ~1;
    },
    requestDma: (mcu, line, on) => (on ? mcu.dma_setDREQ(line) : mcu.dma_clearDREQ(line)),
    arguments: (core) => core.regs.r,
    leave: (core) => (core.regs.pc = core.regs.lr & ~1),
  };
}
