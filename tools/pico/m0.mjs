// A quick way through the Cortex-M0+'s everyday instructions, on rp2040js's own registers and with
// its cycle counts. It stops before anything else, such as a peripheral, which is left to rp2040js.
const RAM = 0x20000000;
const RAM_BYTES = 264 * 1024;
const FLASH = 0x10; // an address's top byte
const CPUID = 0xd0000000 | 0;
const ROM_BYTES = 0x4000;
const SP = 13, LR = 14, PC = 15;
// The loads and stores, as their register forms number them; 7 is LDRSH.
const STR = 0, STRH = 1, STRB = 2, LDRSB = 3, LDR = 4, LDRH = 5, LDRB = 6;
const MISALIGNED = new Int32Array([3, 1, 0, 0, 3, 1, 0, 1]); // for each: its bytes, less one

const views = ({ buffer }) => [new Int32Array(buffer), new Uint16Array(buffer), new Uint8Array(buffer)];

// Gives `run(core, number, registers, limit)`, which returns the cycles spent: the limit or a few
// more, or fewer if it has had to stop. It also stops at the ROM's addresses in `romStops`.
// It keeps the core's `lowestSp`, as of its pushes.
export function quickThumb(mcu, cache, romStops) {
  const [ram, flash, rom] = [mcu.sram, mcu.flash, mcu.bootrom].map(views);

  return function run(core, number, r, limit) {
    const ram32 = ram[0], ram16 = ram[1], ram8 = ram[2], flash32 = flash[0], flash16 = flash[1];
    // N is the sign of `n`, Z says that `z` is 0, and V is the sign of `v`.
    let n = core.N ? -1 : 0;
    let z = core.Z ? 0 : 1;
    let c = core.C ? 1 : 0;
    let v = core.V ? -1 : 0;
    let pc = r[PC] & ~1;
    let cycles = 0;
    let line = -1; // of the flash cache: the last one read, which is sure to hit

    running: while (cycles < limit) {
      let op = 0;
      if (pc >= RAM && pc < RAM + RAM_BYTES) {
        op = ram16[(pc - RAM) >> 1];
      } else if (pc >> 24 === FLASH) {
        if (pc >> 3 !== line) cycles += cache.read(pc);
        line = pc >> 3;
        op = flash16[(pc & 0xffffff) >> 1];
      } else if (pc >>> 0 < ROM_BYTES && !romStops.includes(pc)) op = rom[1][pc >> 1];
      else break;

      // An instruction is done in its case, or leaves a sum or a transfer to the code after them.
      let d = op & 7;
      let x = r[(op >> 3) & 7];
      let y = 0;
      let carry = 0;
      let transfer = -1;
      switch (op >> 11) {
        case 0: // LSLS
          y = (op >> 6) & 31;
          if (y) c = (x >>> (32 - y)) & 1;
          r[d] = n = z = x << y;
          pc += 2, cycles += 1;
          continue;
        case 1: // LSRS
        case 2: // ASRS
          y = ((op >> 6) - 1) & 31; // one less than the count
          c = (x >> y) & 1;
          r[d] = n = z = op & 0x800 ? (x >>> y) >>> 1 : (x >> y) >> 1;
          pc += 2, cycles += 1;
          continue;
        case 3: // ADDS, SUBS
          y = op & 0x400 ? (op >> 6) & 7 : r[(op >> 6) & 7];
          if (op & 0x200) (y = ~y), (carry = 1);
          break;
        case 4: // MOVS
          r[(op >> 8) & 7] = n = z = op & 255;
          pc += 2, cycles += 1;
          continue;
        case 5: // CMP
          (x = r[(op >> 8) & 7]), (y = ~(op & 255)), (carry = 1), (d = -1);
          break;
        case 6: // ADDS
          (d = (op >> 8) & 7), (x = r[d]), (y = op & 255);
          break;
        case 7: // SUBS
          (d = (op >> 8) & 7), (x = r[d]), (y = ~(op & 255)), (carry = 1);
          break;
        case 8:
          if (op & 0x400) {
            // Those that reach the high registers
            d |= (op >> 4) & 8;
            const m = (op >> 3) & 15;
            const kind = (op >> 8) & 3;
            if (m === PC) break running;
            y = r[m];
            if (kind === 3 || (kind === 2 && d === PC)) {
              if (y < 0) break running; // the return from an exception
              if (kind === 3 && op & 0x80) r[LR] = (pc + 2) | 1; // BLX
              (pc = y & ~1), (cycles += 2);
              continue;
            }
            if (d === PC) break running;
            if (kind === 1) {
              (x = r[d]), (y = ~y), (carry = 1), (d = -1); // CMP
              break;
            }
            y = kind ? y : (y + r[d]) | 0; // MOV, ADD
            r[d] = d === SP ? y & ~3 : y;
            pc += 2, cycles += 1;
            continue;
          }
          y = x;
          x = r[d];
          switch ((op >> 6) & 15) {
            case 0: r[d] = n = z = x & y; break; // ANDS
            case 1: r[d] = n = z = x ^ y; break; // EORS
            case 2: // LSLS
            case 3: // LSRS
            case 4: // ASRS
              y &= 255;
              if (y > 31) break running;
              if (y) c = (op & 0x140 ? x >> (y - 1) : x >> (32 - y)) & 1;
              r[d] = n = z = op & 0x100 ? x >> y : op & 0x40 ? (x >>> y) | 0 : x << y;
              break;
            case 5: (carry = c), (transfer = -2); break; // ADCS
            case 6: (y = ~y), (carry = c), (transfer = -2); break; // SBCS
            case 8: n = z = x & y; break; // TST
            case 9: (x = 0), (y = ~y), (carry = 1), (transfer = -2); break; // RSBS
            case 10: (y = ~y), (carry = 1), (d = -1), (transfer = -2); break; // CMP
            case 11: (d = -1), (transfer = -2); break; // CMN
            case 12: r[d] = n = z = x | y; break; // ORRS
            case 13: r[d] = n = z = Math.imul(x, y); break; // MULS
            case 14: r[d] = n = z = x & ~y; break; // BICS
            case 15: r[d] = n = z = ~y; break; // MVNS
            default: break running;
          }
          if (transfer === -2) break; // it is a sum
          pc += 2, cycles += 1;
          continue;
        case 9: (d = (op >> 8) & 7), (x = (pc + 4) & ~3), (y = (op & 255) << 2), (transfer = LDR); break;
        case 10:
        case 11: (y = r[(op >> 6) & 7]), (transfer = (op >> 9) & 7); break;
        case 12: (y = (op >> 4) & 0x7c), (transfer = STR); break;
        case 13: (y = (op >> 4) & 0x7c), (transfer = LDR); break;
        case 14: (y = (op >> 6) & 31), (transfer = STRB); break;
        case 15: (y = (op >> 6) & 31), (transfer = LDRB); break;
        case 16: (y = (op >> 5) & 0x3e), (transfer = STRH); break;
        case 17: (y = (op >> 5) & 0x3e), (transfer = LDRH); break;
        case 18: (d = (op >> 8) & 7), (x = r[SP]), (y = (op & 255) << 2), (transfer = STR); break;
        case 19: (d = (op >> 8) & 7), (x = r[SP]), (y = (op & 255) << 2), (transfer = LDR); break;
        case 20: // ADR
        case 21: // ADD from SP
          r[(op >> 8) & 7] = (op & 0x800 ? r[SP] : (pc + 4) & ~3) + ((op & 255) << 2);
          pc += 2, cycles += 1;
          continue;
        case 22:
        case 23:
        case 24:
        case 25: {
          const stack = op < 0xc000;
          if (op >> 8 === 0xb0) {
            r[SP] += op & 0x80 ? -((op & 127) << 2) : (op & 127) << 2;
          } else if (op >> 8 === 0xb2) {
            y = op & 0x40 ? 24 : 16; // SXTH, SXTB, UXTH, UXTB
            r[d] = op & 0x80 ? (x << y) >>> y : (x << y) >> y;
          } else {
            // PUSH, POP, STMIA, LDMIA
            if (stack && (op & 0x600) !== 0x400) break running;
            const base = stack ? SP : (op >> 8) & 7;
            const load = op & 0x800;
            const link = stack ? (op >> 8) & 1 : 0;
            let count = 0;
            for (y = op & 255; y; y &= y - 1) count++;
            const bytes = (count + link) << 2;
            x = (r[base] - RAM - (stack && !load ? bytes : 0)) | 0;
            if (x < 0 || x + bytes > RAM_BYTES || x & 3) break running;
            if (stack && RAM + x < core.lowestSp) core.lowestSp = RAM + x;
            let at = x >> 2;
            if (link && load && ram32[at + count] < 0) break running; // from an exception
            for (y = op & 255; y; y &= y - 1) {
              d = 31 - Math.clz32(y & -y);
              if (load) r[d] = ram32[at++];
              else ram32[at++] = r[d];
            }
            if (stack || !(op & (1 << base))) r[base] = RAM + x + (stack && !load ? 0 : bytes);
            cycles += count;
            if (link && load) (pc = (ram32[at] & ~1) - 2), (cycles += 2);
            else if (link) ram32[at] = r[LR];
          }
          pc += 2, cycles += 1;
          continue;
        }
        case 26:
        case 27: {
          let holds = false;
          switch ((op >> 9) & 7) {
            case 0: holds = z === 0; break;
            case 1: holds = c !== 0; break;
            case 2: holds = n < 0; break;
            case 3: holds = v < 0; break;
            case 4: holds = c !== 0 && z !== 0; break;
            case 5: holds = (n ^ v) >= 0; break;
            case 6: holds = (n ^ v) >= 0 && z !== 0; break;
            default: break running;
          }
          if (holds === !(op & 0x100)) (pc += 4 + ((op << 24) >> 23)), (cycles += 2);
          else (pc += 2), (cycles += 1);
          continue;
        }
        case 28: // B
          (pc += 4 + ((op << 21) >> 20)), (cycles += 2);
          continue;
        case 30: // BL, within 4 MB
          if (pc < ROM_BYTES) break running;
          y = (pc < RAM ? flash16 : ram16)[((pc + 2) & 0xffffff) >> 1];
          if (y >> 11 !== 31) break running;
          if (pc < RAM && (pc + 2) >> 3 !== line) (cycles += cache.read(pc + 2)), line++;
          r[LR] = (pc + 4) | 1;
          (pc += 4 + ((op << 21) >> 9) + ((y & 0x7ff) << 1)), (cycles += 3);
          continue;
        default:
          break running;
      }

      if (transfer < 0) {
        n = z = (x + y + carry) | 0;
        c = ((x & y) | ((x | y) & ~n)) >>> 31;
        v = (x ^ n) & (y ^ n);
        if (d >= 0) r[d] = n;
        pc += 2, cycles += 1;
        continue;
      }

      const address = (x + y) | 0;
      const at = (address - RAM) | 0;
      if (address & MISALIGNED[transfer]) break;
      if (at >= 0 && at < RAM_BYTES) {
        switch (transfer) {
          case 0: ram32[at >> 2] = r[d]; break;
          case 1: ram16[at >> 1] = r[d]; break;
          case 2: ram8[at] = r[d]; break;
          case 3: r[d] = (ram8[at] << 24) >> 24; break;
          case 4: r[d] = ram32[at >> 2]; break;
          case 5: r[d] = ram16[at >> 1]; break;
          case 6: r[d] = ram8[at]; break;
          default: r[d] = (ram16[at >> 1] << 16) >> 16;
        }
      } else {
        if (transfer < LDRSB) break;
        if (address === CPUID && transfer === LDR) {
          r[d] = number; // MicroPython reads it to find its thread's state
          pc += 2, cycles += 1;
          continue;
        }
        if (address >>> 24 === FLASH) {
          cycles += cache.read(address);
          line = address >> 3;
          x = flash32[(address & 0xffffff) >> 2];
        } else if (address >>> 0 < ROM_BYTES) x = rom[0][address >> 2];
        else break;
        y = 24 - 8 * MISALIGNED[transfer]; // the bits of a word that it does not take
        x = (x >> (8 * (address & 3))) << y;
        r[d] = transfer === LDRH || transfer === LDRB ? x >>> y : x >> y;
      }
      pc += 2, cycles += 2;
    }

    r[PC] = pc;
    core.N = n < 0;
    core.Z = z === 0;
    core.C = c !== 0;
    core.V = v < 0;
    return cycles;
  };
}
