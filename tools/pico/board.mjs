// The emulator's process: an RP2040 on rp2040js that runs only when board.py asks it to.
// Each line of stdin is a JSON call of one of `operations`; each line of stdout is its result.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import readline from 'node:readline';
import { Profiler } from './profiler.mjs';

const [packagePath, bootromPath, uf2Path, filesystemPath] = process.argv.slice(2);
const { Simulator, USBCDC, GPIOPinState } = createRequire(import.meta.url)(packagePath);

const FLASH_BASE = 0x10000000;
const FILESYSTEM_OFFSET = 0xa0000;
const WATCHDOG = 0x40058;
const CYCLE_NS = 8; // 125 MHz
const USB_FRAME_NS = 1e6;
const LONGEST_NAP_NS = 1e5;
const UART_BITS_PER_BYTE = 10;
const LINE_FEED = 10;

console.warn = () => {}; // rp2040js warns of each access to core 1's registers

const bootrom = new Uint32Array(new Uint8Array(fs.readFileSync(bootromPath)).buffer);
const filesystem = fs.readFileSync(filesystemPath);
const input = { usb: [], uart0: [], uart1: [] };
const levels = Array(30).fill(0);
const driven = new Map(); // pin -> the level that the outside world holds it at
let output, edges, faults, tracing, watched, edgesLeft; // of the current run
let mcu, clock, cdc, connected, resetting, pausing;
let profiler = null;
let earlierNanos = 0; // board time before the last reset

const now = () => Math.round(earlierNanos + clock.nanos);

function boot(loadFlash) {
  ({ rp2040: mcu, clock } = new Simulator());
  const ignore = () => {};
  const error = (_, text) => faults.length < 10 && faults.push(text);
  mcu.logger = { debug: ignore, info: ignore, warn: ignore, error };
  mcu.loadBootrom(bootrom);
  loadFlash(mcu.flash);
  connected = resetting = false;
  mcu.peripherals[WATCHDOG].onWatchdogTrigger = () => {
    mcu.peripherals[WATCHDOG].alarm.enable = false;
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
  mcu.uart.forEach((uart, number) => attachUart(uart, `uart${number}`));
  mcu.core.PC = FLASH_BASE;
}

function reboot() {
  const kept = mcu.flash;
  earlierNanos = now();
  boot((flash) => flash.set(kept));
}

function pinChanged(number) {
  const pin = mcu.gpio[number];
  const level = pin.value === GPIOPinState.High ? 1 : 0;
  const outside = driven.get(number) ?? pin.value === GPIOPinState.InputPullUp;
  pin.setInputValue(Boolean(pin.outputEnable ? level : outside));
  if (level === levels[number]) return;
  levels[number] = level;
  if (tracing) edges.push([now(), number, level]);
  if (watched.includes(number) && --edgesLeft <= 0) pausing = true;
}

// Input reaches a UART at its baud rate, from the moment that the firmware opens it.
function attachUart(uart, link) {
  // rp2040js never lets the transmit interrupt clear, which would hang MicroPython's handler.
  uart.checkInterrupts = () => mcu.setInterrupt(uart.irq, !!(uart.interruptStatus & uart.interruptMask));
  uart.onByte = (byte) => {
    output[link] += String.fromCharCode(byte);
    pausing ||= byte === LINE_FEED;
  };
  const wire = clock.createAlarm(() => {
    const sending = uart.enabled && uart.baudDivider && input[link].length;
    if (sending) uart.feedByte(input[link].shift());
    wire.schedule(sending ? (UART_BITS_PER_BYTE * 1e9) / uart.baudRate : USB_FRAME_NS);
  });
  wire.schedule(USB_FRAME_NS);
}

function romFunction(name) {
  for (let at = mcu.readUint16(0x14); mcu.readUint16(at); at += 4) {
    if (mcu.readUint16(at) === (name.charCodeAt(0) | (name.charCodeAt(1) << 8))) {
      return mcu.readUint16(at + 2) & ~1;
    }
  }
  throw new Error(`no boot ROM function ${name}`);
}

// rp2040js has no writable flash, so stand in for the boot ROM's two routines that write it.
function writeFlash(pc) {
  const [offset, second, third] = mcu.core.registers;
  if (pc === ERASE) mcu.flash.fill(0xff, offset, offset + second);
  else for (let i = 0; i < third; i++) mcu.flash[offset + i] &= mcu.readUint8(second + i);
  mcu.core.PC = mcu.core.LR & ~1;
}

function execute(nanos) {
  const { core } = mcu;
  const timer = clock;
  const counter = profiler;
  for (const end = timer.nanos + nanos; timer.nanos < end && !pausing; ) {
    const pc = core.PC;
    if (core.waiting) {
      timer.tick(Math.min(timer.nanosToNextAlarm || LONGEST_NAP_NS, LONGEST_NAP_NS));
    } else if (pc === ERASE || pc === PROGRAM) {
      writeFlash(pc);
    } else if (counter) {
      const sp = core.SP;
      const cycles = core.executeInstruction();
      counter.count(pc, sp, cycles);
      timer.tick(cycles * CYCLE_NS);
    } else {
      timer.tick(core.executeInstruction() * CYCLE_NS);
    }
  }
}

function beginRun({ trace = false, watch = [], count = 1 }) {
  output = { usb: '', uart0: '', uart1: '' };
  [edges, faults, tracing, watched, edgesLeft, pausing] = [[], [], trace, watch, count, false];
}

const endRun = () => ({ ns: now(), output, edges, faults, levels, edgesLeft });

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
  saveFilesystem() {
    const end = FILESYSTEM_OFFSET + filesystem.length;
    fs.writeFileSync(filesystemPath, mcu.flash.subarray(FILESYSTEM_OFFSET, end));
  },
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
const ERASE = romFunction('RE');
const PROGRAM = romFunction('RP');

process.on('SIGINT', () => {}); // Ctrl-C is for the parent, which then saves the flash
for await (const line of readline.createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  process.stdout.write(`${JSON.stringify(operations[request.operation](request) ?? null)}\n`);
}
