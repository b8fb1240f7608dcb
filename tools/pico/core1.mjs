// Core 1's power, the FIFOs between the cores, and a stand-in for the boot ROM that launches it
// (RP2040 datasheet 2.3.1.4 and 2.8.2; the RP2350's are alike). It also keeps a few counts.
const [FRCE_OFF, FIFO_ST, FIFO_WR, FIFO_RD] = [0x04, 0x50, 0x54, 0x58];
const [VLD, RDY] = [1, 2];
const LAUNCH = [0, 0, 1]; // then the vector table, the stack pointer and the entry point
export const BACK_IN_ROM = 0x3ff0; // where the entry point returns to

export class Core1 {
  running = false; // from its launch, until it returns or is reset
  counts = { launches: 0, busyCycles: 0, flashWrites: 0, stackBytes: 0 };
  #inboxes = [[], []];
  #received = [];
  #stackTop = 0;

  // `wiring` is what chips.mjs knows of this chip.
  constructor(mcu, wiring, counts) {
    Object.assign(this, { wiring, cpu: wiring.cores[1] }, counts && { counts });
    const { psm, powerBit } = wiring;
    const writePsm = psm.writeUint32.bind(psm);
    psm.writeUint32 = (offset, value) => {
      if (offset !== FRCE_OFF) return writePsm(offset, value);
      if (value & powerBit) this.running = false;
      else if (psm.frceOff & powerBit) this.#boot();
      psm.frceOff = value;
    };

    const { sio } = mcu;
    const [read, write] = [sio.readUint32.bind(sio), sio.writeUint32.bind(sio)];
    sio.readUint32 = (offset, ...rest) => {
      if (offset === FIFO_ST) return this.#status(mcu.currentCore);
      return offset === FIFO_RD ? this.#pop(mcu.currentCore) : read(offset, ...rest);
    };
    sio.writeUint32 = (offset, value, ...rest) => {
      if (offset === FIFO_WR) this.#push(1 - mcu.currentCore, value >>> 0);
      else if (offset !== FIFO_ST) write(offset, value, ...rest);
    };
  }

  #status(own) {
    const room = this.#inboxes[1 - own].length < this.wiring.fifoWords;
    return (this.#inboxes[own].length ? VLD : 0) | (room ? RDY : 0);
  }

  #pop(own) {
    const word = this.#inboxes[own].shift() ?? 0;
    this.#signal(own);
    return word;
  }

  #push(to, word) {
    if (to === 1 && !this.running) return this.#answer(word);
    if (this.#inboxes[to].length < this.wiring.fifoWords) this.#inboxes[to].push(word);
    this.#signal(to);
  }

  #signal(own) {
    this.wiring.cores[own].setInterrupt(this.wiring.fifoIrqs[own], this.#inboxes[own].length > 0);
  }

  #boot() {
    this.#inboxes[1] = [];
    this.#received = [];
    this.#push(0, 0);
  }

  // The ROM echoes each word, and starts again at any that is out of turn.
  #answer(word) {
    const words = this.#received;
    words.push(word);
    while (!words.slice(0, LAUNCH.length).every((each, at) => each === LAUNCH[at])) words.shift();
    this.#push(0, word);
    if (words.length < LAUNCH.length + 3) return;
    const [vectors, stack, entry] = words.splice(0).slice(LAUNCH.length);
    this.wiring.launch(vectors, stack, entry & ~1, BACK_IN_ROM | 1);
    this.#stackTop = stack;
    this.running = true;
    this.counts.launches++;
  }

  /** It has run for that long, and its stack pointer is now there. */
  count(cycles, sp) {
    this.counts.busyCycles += cycles;
    this.counts.stackBytes = Math.max(this.counts.stackBytes, this.#stackTop - sp);
  }
}
