// What differs between the two emulated chips, for board.mjs. Only core 0 of either runs.
import fs from 'node:fs';
import { createRequire } from 'node:module';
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

export function rp2040(packagePath, bootromPath) {
  const { Simulator, USBCDC, GPIOPinState } = require(packagePath);
  const bootrom = new Uint32Array(new Uint8Array(fs.readFileSync(bootromPath)).buffer);
  return {
    USBCDC,
    GPIOPinState,
    create(loadFlash, cache) {
      const { rp2040: mcu, clock } = new Simulator();
      cache.watch(mcu);
      mcu.loadBootrom(bootrom);
      loadFlash(mcu.flash);
      mcu.core.PC = FLASH_BASE;
      return { mcu, core: mcu.core, clock, watchdog: mcu.peripherals[0x40058] };
    },
    romFunction: (mcu, name) => mcu.readUint16(romEntry(mcu, name, () => 4) + 2) & ~1,
    requestDma: (mcu, line, on) => (on ? mcu.dma.setDREQ(line) : mcu.dma.clearDREQ(line)),
    arguments: (core) => core.registers,
    leave: (core) => (core.PC = core.LR & ~1),
  };
}

// A soft reset turns core 1 off and on, and waits for the 0 that its boot ROM then sends to core 0.
// rp2350js has no such bit in FRCE_OFF, and here core 1 never runs.
function answerForCore1(mcu) {
  const [FRCE_OFF, PROC1, FIFO_WR] = [0x04, 1 << 24, 0x54];
  const psm = mcu.peripherals[0x40018];
  const write = psm.writeUint32.bind(psm);
  psm.writeUint32 = (offset, value) => {
    if (offset !== FRCE_OFF) return write(offset, value);
    if (psm.frceOff & ~value & PROC1) mcu.sio.writeUint32(FIFO_WR, 0, 1);
    psm.frceOff = value;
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
    create(loadFlash) {
      const mcu = new RP2350({ coreArch: 'arm' });
      loadFlash(mcu.flash);
      mcu.reset();
      answerForCore1(mcu);
      return { mcu, core: mcu.core[0], clock: mcu.clock, watchdog: mcu.watchdog };
    },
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
