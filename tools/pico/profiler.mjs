// Counts every cycle by its address, and by the native function that is running or calling.
const FLASH_BASE = 0x10000000;
const FLASH_CODE_BYTES = 0xa0000;
const RAM_BASE = 0x20000000;
const ROM_BYTES = 0x4000;
const NOBODY = -1;

export class Profiler {
  // `ranges` holds [start, end) in RAM for each function.
  constructor(ranges, ramBytes) {
    this.rom = new Float64Array(ROM_BYTES / 2);
    this.flash = new Float64Array(FLASH_CODE_BYTES / 2);
    this.ram = new Float64Array(ramBytes / 2);
    this.owners = new Int16Array(ramBytes / 2).fill(NOBODY);
    ranges.forEach(([start, end], owner) =>
      this.owners.fill(owner, (start - RAM_BASE) >> 1, (end - RAM_BASE) >> 1),
    );
    this.functions = ranges.map(([start]) => ({ start, calls: 0, own: 0, runtime: 0 }));
    this.frames = []; // the native functions under way, each with the stack pointer at its entry
  }

  count(pc, sp, cycles) {
    let owner = NOBODY;
    if (pc >= RAM_BASE) {
      this.ram[(pc - RAM_BASE) >> 1] += cycles;
      owner = this.owners[(pc - RAM_BASE) >> 1];
    } else if (pc >= FLASH_BASE) this.flash[(pc - FLASH_BASE) >> 1] += cycles;
    else this.rom[pc >> 1] += cycles;

    const { frames } = this;
    if (owner !== NOBODY) {
      const running = this.functions[owner];
      running.own += cycles;
      if (pc === running.start) {
        running.calls++;
        frames.push({ running, sp });
      }
    } else if (frames.length) {
      const top = frames[frames.length - 1];
      if (sp >= top.sp) frames.pop();
      top.running.runtime += cycles;
    }
  }

  counts() {
    const addresses = [];
    for (const [base, region] of [[0, this.rom], [FLASH_BASE, this.flash], [RAM_BASE, this.ram]]) {
      region.forEach((cycles, index) => cycles && addresses.push([base + 2 * index, cycles]));
    }
    return { addresses, functions: this.functions };
  }
}
