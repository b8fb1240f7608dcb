"""The sensors under the squares, as switches on MCP23017s.

Four have a switch to ground on each pin, GPA0 first. One alone scans a diode matrix, with its rows
on port A and its columns on port B. Every scan sets a chip up afresh, as it may have lost power.
"""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Report
    from machine import SoftI2C

# Port A's registers, as they lie after power-up (IOCON.BANK = 0); port B's follow each.
_IODIR = const(0x00)  # and then IPOL
_GPPU = const(0x0C)
_GPIO = const(0x12)
_OLAT = const(0x14)

# Scans in a row without an answer, before it is said. The first ones come while a machine is put
# together, when the stack has no room for a report.
_PATIENCE = const(5)


class ExpandedSensors:
    def __init__(self, bus: SoftI2C, addresses: bytes, order: bytes, report: Report) -> None:
        self._bus = bus
        self._addresses = addresses
        self._report = report
        self._levels = bytearray(b"\xff" * 8)  # of eight channels each, as last read
        self._misses = bytearray(len(addresses))
        self.order = order

    def scan(self) -> bytearray:
        """A chip that does not answer is reported once, and its squares stay as last seen."""
        for chip, address in enumerate(self._addresses):
            try:
                levels = self._read(address)
                self._levels[2 * chip : 2 * chip + len(levels)] = levels
                self._misses[chip] = 0
            except OSError:
                self._misses[chip] = min(self._misses[chip], _PATIENCE) + 1
                if self._misses[chip] == _PATIENCE:
                    self._report(
                        "note sensors the MCP23017 at 0x%x is not answering; check its power, "
                        "SDA, SCL and address" % address
                    )
        found = bytearray(len(self.order))
        for channel, square in enumerate(self.order):
            found[square] = ~self._levels[channel >> 3] >> (channel & 7) & 1
        return found

    def _read(self, address: int) -> bytes:
        write, read = self._bus.writeto_mem, self._bus.readfrom_mem
        write(address, _IODIR, b"\xff\xff\x00\x00")
        write(address, _GPPU, b"\xff\xff")
        if len(self._addresses) > 1:
            return bytes(read(address, _GPIO, 2))
        write(address, _OLAT, b"\x00")
        levels = b""
        for row in range(8):  # only one row is an output, so that no two can fight
            write(address, _IODIR, bytes((0xFF ^ 1 << row,)))
            levels += read(address, _GPIO + 1, 1)
        return levels
