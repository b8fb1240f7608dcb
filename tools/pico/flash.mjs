// The time that a Pico's flash takes: to read, through the chip's cache, and to write.
const SETS = 1024; // the RP2040's cache is 16 KB, in two ways of 8-byte lines
const MISS_CYCLES = 54; // an estimate; docs/measurements.md compares the result with a real Pico
const CACHED_FLASH = 0x10; // an address's top byte

// A W25Q16's typical times. Its datasheet allows 400 ms and 3 ms.
export const ERASE_NS_PER_BYTE = 45e6 / 4096;
export const PROGRAM_NS_PER_BYTE = 0.4e6 / 256;

export class FlashCache {
  #tags = new Int32Array(2 * SETS).fill(-1);
  #older = new Uint8Array(SETS); // of each set's two ways
  #stall = 0;

  /** See every read that this chip makes. */
  watch(mcu) {
    const { readUint32, readUint16, readUint8 } = mcu;
    mcu.readUint32 = (address) => readUint32.call(mcu, this.#touch(address));
    mcu.readUint16 = (address) => readUint16.call(mcu, this.#touch(address));
    mcu.readUint8 = (address) => readUint8.call(mcu, this.#touch(address));
  }

  #touch(address) {
    if (address >>> 24 === CACHED_FLASH) this.#stall += this.read(address);
    return address;
  }

  /** The cycles that either core loses by reading this address of the flash. */
  read(address) {
    const line = (address & 0xffffff) >>> 3;
    const set = line % SETS;
    let way = this.#tags[2 * set] === line ? 0 : 1;
    const missed = this.#tags[2 * set + way] !== line;
    if (missed) {
      way = this.#older[set];
      this.#tags[2 * set + way] = line;
    }
    this.#older[set] = way ^ 1;
    return missed ? MISS_CYCLES : 0;
  }

  flush() {
    this.#tags.fill(-1);
  }

  /** The cycles lost to misses since the last call. */
  takeStall() {
    const stall = this.#stall;
    this.#stall = 0;
    return stall;
  }
}
