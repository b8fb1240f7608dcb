// The emulator's process: a chip of chips.mjs that runs only when board.py asks it to.
// Each line of stdin is a JSON call of one of `operations`; each line of stdout is its result.
import fs from 'node:fs';
import readline from 'node:readline';
import * as chips from './chips.mjs';
import { BACK_IN_ROM, Core1 } from './core1.mjs';
import { ERASE_NS_PER_BYTE, FlashCache, PROGRAM_NS_PER_BYTE } from './flash.mjs';
import { I2cListener } from './i2c.mjs';
import { Profiler } from './profiler.mjs';
import { attachUart } from './uart.mjs';

const [uf2Path, filesystemPath, flashBytes, chipName, ...chipFiles] = process.argv.slice(2);
const chip = chips[chipName](...chipFiles);
const { USBCDC, GPIOPinState } = chip;

const FLASH_BASE = 0x10000000;
const CYCLE_NS = 8; // 125 MHz
const USB_FRAME_NS = 1e6;
const LONGEST_NAP_NS = 1e5;
const TURN_CYCLES = 96; // while both cores run, each takes turns this long
// Each core uses the SRAM in about 0.7 of its cycles, so two meet in one of its four banks in 0.7 *
// 0.7 / 4 of them, and then one of the two waits.
const CONTENTION = 1 / 16;
const STACK_TOP = 0x20042000; // core 0's, on an RP2040
const LINE_FEED = 10;
const FIRST_ADC_PIN = 26;

console.warn = () => {}; // of each register that is not emulated

const filesystem = fs.readFileSync(filesystemPath);
const FILESYSTEM_OFFSET = flashBytes - filesystem.length;
const input = { usb: [], uart0: [], uart1: [] };
const levels = Array(30).fill(0);
const driven = new Map(); // pin -> the level that the outside world holds it at
let contacts = []; // each [from, to]: while the board holds `from` low, `to` is low too
let i2c = null;
let multiplexer = null; // before an ADC pin: its address pins, and the count for each address
let output, edges, faults, tracing, watched, edgesLeft; // of the current run
let ERASE, PROGRAM; // the boot ROM's routines
let core1Lag = 0; // the cycles that it has still to run, to catch up with core 0
let mcu, core, core1, step, clock, cache, cdc, connected, resetting, pausing;
let flashBusyUntil; // on `clock`; null unless the flash is being written
let profiler = null;
let earlierNanos = 0; // board time before the last reset

const now = () => Math.round(earlierNanos + clock.nanos);

function boot(loadFlash) {
  let watchdog, wiring, stepper;
  [cache, flashBusyUntil] = [new FlashCache(), null];
  const ignore = () => {};
  const error = (_, text) => faults.length < 10 && faults.push(text);
  const logger = { debug: ignore, info: ignore, warn: ignore, error };
  ({ mcu, clock, watchdog, wiring, stepper } = chip.create(loadFlash, cache, logger));
  [core, core1] = [wiring.cores[0], new Core1(mcu, wiring, core1?.counts)];
  core.lowestSp = STACK_TOP;
  [ERASE, PROGRAM] = ['RE', 'RP'].map((name) => chip.romFunction(mcu, name));
  step = stepper([ERASE, PROGRAM, BACK_IN_ROM]);
  connected = resetting = false;
  watchdog.onWatchdogTrigger = () => {
    watchdog.alarm.enable = false;
    resetting = pausing = true;
  };
  mcu.gpio.forEach((pin, number) => {
    pin.addListener(() => pinChanged(number));
    pinChanged(number);
  });
  cdc = new USBCDC(mcu.usbCtrl);
  cdc.onDeviceConnected = () => (connected = true);
  cdc.onSerialData = (bytes) => {
    output.usb += Buffer.from(bytes).toString('latin1');
    pausing = true;
  };
  mcu.uart.forEach((uart, number) => {
    const link = `uart${number}`;
    attachUart(mcu, clock, uart, input[link], (on) => chip.requestDma(mcu, uart.dreq.rx, on));
    uart.onByte = (byte) => {
      output[link] += String.fromCharCode(byte);
      pausing ||= byte <= LINE_FEED; // a line's end, or a binary datagram's start
    };
  });
}

function reboot() {
  const kept = mcu.flash;
  earlierNanos = now();
  boot((flash) => flash.set(kept));
}

const isLow = (number) => mcu.gpio[number].value === GPIOPinState.Low;

function pinChanged(number) {
  const pin = mcu.gpio[number];
  const level = pin.value === GPIOPinState.High ? 1 : 0;
  const pulled = contacts.some(([from, to]) => to === number && isLow(from));
  const outside = !pulled && (driven.get(number) ?? pin.value === GPIOPinState.InputPullUp);
  pin.setInputValue(Boolean(pin.outputEnable ? level : outside));
  for (const [from, to] of contacts) if (from === number) pinChanged(to);
  if (i2c?.pins.includes(number)) i2c.look(...i2c.pins.map((each) => !isLow(each)));
  if (level === levels[number]) return;
  levels[number] = level;
  if (multiplexer) switchAnalog();
  if (tracing) edges.push([now(), number, level]);
  if (watched.includes(number) && --edgesLeft <= 0) pausing = true;
}

function switchAnalog() {
  const address = multiplexer.address.reduce((sum, pin, bit) => sum | (levels[pin] << bit), 0);
  mcu.adc.channelValues[multiplexer.pin - FIRST_ADC_PIN] = multiplexer.counts[address];
}

// Neither emulator has writable flash, so stand in for the boot ROM's two routines that write it.
// MicroPython calls them with interrupts off: the core does nothing else, while the wires go on.
function writeFlash(pc, sliceEnd) {
  const [offset, second, third] = chip.arguments(core);
  const nanos = pc === ERASE ? second * ERASE_NS_PER_BYTE : third * PROGRAM_NS_PER_BYTE;
  if (flashBusyUntil === null && core1.running) {
    core1.counts.flashWrites++;
    if (core1.cpu.PC >>> 28 === FLASH_BASE >>> 28) faults.push('core 1 runs from flash that is being written');
  }
  flashBusyUntil ??= clock.nanos + nanos;
  const done = flashBusyUntil <= sliceEnd;
  clock.tick(Math.min(flashBusyUntil, sliceEnd) - clock.nanos);
  if (!done) return;
  flashBusyUntil = null;
  cache.flush();
  if (pc === ERASE) mcu.flash.fill(0xff, offset, offset + second);
  else for (let i = 0; i < third; i++) mcu.flash[offset + i] &= mcu.readUint8(second + i);
  chip.leave(core);
}

function runCore1(cycles) {
  const { cpu } = core1;
  let spent = 0;
  for (core1Lag += cycles; spent < core1Lag && core1.running && !cpu.waiting; ) {
    if (cpu.PC === BACK_IN_ROM) core1.running = false;
    else spent += step(1, core1Lag - spent);
  }
  core1Lag = Math.min(core1Lag - spent, 0);
  core1.count(spent, chip.sp(cpu));
}

function execute(nanos) {
  const cpu = core;
  const timer = clock;
  const counter = profiler;
  for (const end = timer.nanos + nanos; timer.nanos < end && !pausing; ) {
    const pc = cpu.PC;
    const both = core1.running && !core1.cpu.waiting;
    const quiet = timer.nanosToNextAlarm || LONGEST_NAP_NS;
    if (cpu.waiting && !both) {
      timer.tick(Math.min(quiet, LONGEST_NAP_NS));
      continue;
    }
    if (pc === ERASE || pc === PROGRAM) {
      writeFlash(pc, end);
      continue;
    }
    const turn = both ? TURN_CYCLES * CYCLE_NS : Infinity;
    let cycles = Math.ceil(Math.min(quiet, end - timer.nanos, turn) / CYCLE_NS) | 0;
    const slowing = both && !cpu.waiting ? 1 + CONTENTION : 1;
    if (counter && !cpu.waiting) {
      const sp = chip.sp(cpu);
      cycles = step(0, 0);
      counter.count(pc, sp, cycles);
    } else if (!cpu.waiting) {
      cycles = step(0, cycles);
    }
    if (both) runCore1(cycles);
    timer.tick(cycles * CYCLE_NS * slowing);
  }
}

function beginRun({ trace = false, watch = [], count = 1 }) {
  output = { usb: '', uart0: '', uart1: '' };
  [edges, faults, tracing, watched, edgesLeft, pausing] = [[], [], trace, watch, count, false];
}

function endRun() {
  const stack = STACK_TOP - core.lowestSp;
  core.lowestSp = STACK_TOP;
  return { ns: now(), output, edges, faults, levels, edgesLeft, stack };
}

const operations = {
  // Runs until the board's clock reads `until`, or it prints, or the watched pins make their edges.
  run(request) {
    beginRun(request);
    while (now() < request.until && !pausing) {
      let sent = 0;
      while (connected && sent < input.usb.length && !cdc.txFIFO.full) {
        cdc.sendSerialByte(input.usb[sent++]);
      }
      input.usb.splice(0, sent);
      execute(Math.min(request.until - now(), USB_FRAME_NS));
    }
    if (resetting) reboot();
    return endRun();
  },
  reset(request) {
    beginRun(request);
    for (const waiting of Object.values(input)) waiting.length = 0;
    reboot();
    return endRun();
  },
  send({ link, data }) {
    for (const byte of Buffer.from(data, 'latin1')) input[link].push(byte);
  },
  drive({ pin, level }) {
    driven.set(pin, level);
    pinChanged(pin);
  },
  connect({ pairs }) {
    const before = contacts;
    contacts = pairs;
    for (const [, to] of [...before, ...pairs]) pinChanged(to);
  },
  analog(request) {
    multiplexer = request;
    switchAnalog();
  },
  attachI2c({ scl, sda, address }) {
    i2c = new I2cListener([scl, sda], address, now, (level) => operations.drive({ pin: sda, level }));
    for (const pin of i2c.pins) operations.drive({ pin, level: 1 });
  },
  takeTransfers: () => i2c.transfers.splice(0),
  saveFilesystem() {
    const end = FILESYSTEM_OFFSET + filesystem.length;
    fs.writeFileSync(filesystemPath, mcu.flash.subarray(FILESYSTEM_OFFSET, end));
  },
  secondCore: () => [core1.running, ...Object.values(core1.counts)],
  readRam: () => Buffer.from(mcu.sram).toString('base64'),
  startProfile({ ranges }) {
    profiler = new Profiler(ranges, mcu.sram.length);
  },
  endProfile() {
    const counts = profiler.counts();
    profiler = null;
    return counts;
  },
};

beginRun({});
boot((flash) => {
  const uf2 = fs.readFileSync(uf2Path);
  for (let at = 0; at < uf2.length; at += 512) {
    const size = uf2.readUInt32LE(at + 16);
    flash.set(uf2.subarray(at + 32, at + 32 + size), uf2.readUInt32LE(at + 12) - FLASH_BASE);
  }
  flash.set(filesystem, FILESYSTEM_OFFSET);
});

process.on('SIGINT', () => {}); // Ctrl-C is for the parent, which then saves the flash
for await (const line of readline.createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  process.stdout.write(`${JSON.stringify(operations[request.operation](request) ?? null)}\n`);
}
