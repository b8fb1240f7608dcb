"""An ESP32's outputs, from QEMU's log of what the CPU does to the chip's registers.

The log has no board time, but it shows each reading of the chip's clock, and MicroPython reads that
all the time while it waits. The sequencer also does just before each step.
"""

import re
from pathlib import Path
from typing import NamedTuple

from tools.pico.emulated import Edge

_ACCESS = re.compile(rb"memory_region_ops_\w+ .* addr 0x(\w+) value 0x(\w+)")
_LEAST_NS = 2000  # between two writes with no reading between: a call of a Pin takes longer


class _Registers(NamedTuple):
    gpio: int
    clock: int  # the low word of what `ticks_us` reads
    ticks_per_us: int


_CHIPS = {
    "esp32": _Registers(0x3FF44000, 0x3FF5F078, 2),
    "esp32c3": _Registers(0x60004000, 0x60023044, 16),
}
# By offset from `gpio`: the pin of bit 0, and the level that a set bit gives.
_WRITES = {0x08: (0, 1), 0x0C: (0, 0), 0x14: (32, 1), 0x18: (32, 0)}


class PinLog:
    def __init__(self, chip: str, path: Path) -> None:
        self.options = ("-D", str(path), "-trace", "memory_region_ops_*")
        self._registers = _CHIPS[chip]
        self._path = path
        self._read_bytes = 0
        self._ticks = self._ns = 0
        self._high: set[int] = set()

    def edges(self) -> list[Edge]:
        found = []
        with self._path.open("rb") as log:
            log.seek(self._read_bytes)
            for line in log:
                if not line.endswith(b"\n"):
                    break
                self._read_bytes += len(line)
                if access := _ACCESS.search(line):
                    found += self._follow(int(access[1], 16), int(access[2], 16))
        return found

    def _follow(self, address: int, value: int) -> list[Edge]:
        gpio, clock, ticks_per_us = self._registers
        if address == clock:
            self._ticks += (value - self._ticks) % (1 << 32)
        if address - gpio not in _WRITES:
            return []
        first, level = _WRITES[address - gpio]
        self._ns = max(self._ticks * 1000 // ticks_per_us, self._ns + _LEAST_NS)
        pins = {first + bit for bit in range(32) if value >> bit & 1}
        changed = pins - self._high if level else pins & self._high
        self._high ^= changed
        return [Edge(self._ns, pin, level) for pin in sorted(changed)]
