"""Keeps a Pico's machine code from looking like pointers to its garbage collector.

The code lies in the heap, which the collector scans word by word. `movs r0, #0` is 0x2000, the
upper half of an address in the heap's busiest 64 KB, so with the instruction before it, it can keep
a dropped module alive. `movs r0, #1` to `#3` can do the same higher up, and have no equivalent.
"""

import struct

_MOVS_R0_0 = 0x2000
_EORS_R0_R0 = 0x4040  # the same result, flags and cycles
_LDR_LITERAL = 0x4800 >> 11
_HEAP_BLOCK = 16  # the collector follows only a pointer to the start of one


def without_false_pointers(code: bytes) -> bytes:
    """For ARMv6-M, where no second half of an instruction is 0x2000."""
    halves = list(struct.unpack(f"<{len(code) // 2}H", code))
    literals = {
        at // 2 + 1 + (half & 0xFF) for at, half in enumerate(halves) if half >> 11 == _LDR_LITERAL
    }
    for word in set(range(len(halves) // 2)) - literals:
        if halves[2 * word + 1] == _MOVS_R0_0 and halves[2 * word] % _HEAP_BLOCK == 0:
            halves[2 * word + 1] = _EORS_R0_R0
    return struct.pack(f"<{len(halves)}H", *halves)
