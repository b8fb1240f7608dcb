"""TMC2209s on one UART wire, from the data sheet's chapters on the interface and the registers."""

from rig.clock import clock
from rig.hints import Callable

_GCONF, _GSTAT, _IFCNT, _NODECONF, _IHOLD_IRUN, _CHOPCONF = 0x00, 0x01, 0x02, 0x03, 0x10, 0x6C
_AT_POWER_UP = {_GCONF: 0x101, _GSTAT: 1, _IFCNT: 0, _NODECONF: 0}
_AT_POWER_UP.update({_IHOLD_IRUN: 0x11F10, _CHOPCONF: 0x10000053})
_WRITE_ONLY = (_NODECONF, _IHOLD_IRUN)
_BY_STRAPS = (8, 32, 64, 16)  # microsteps; MS1 and MS2 are the address too
_TRIMMER = 0.5  # of the current, while GCONF lets VREF scale it
_BYTE_US = 87  # at 115,200 baud


def _crc(data: bytes) -> int:
    """The remainder of division by x^8 + x^2 + x + 1, of the bits in their order on the wire."""
    remainder = 0
    for bit in [byte >> at & 1 for byte in data for at in range(8)] + [0] * 8:
        remainder = remainder << 1 | bit
        if remainder & 0x100:
            remainder ^= 0x107
    return remainder


class Tmc2209:
    def __init__(self, address: int, sense_ohms: float) -> None:
        self.address = address
        self._sense_ohms = sense_ohms
        self._registers: dict[int, int] = {}  # none without a motor supply

    def supply(self, on: bool) -> None:
        if on != bool(self._registers):
            self._registers = dict(_AT_POWER_UP) if on else {}

    def microsteps(self) -> int:
        if self._registers.get(_GCONF, 0) & 0x80:  # mstep_reg_select
            return 256 >> (self._registers[_CHOPCONF] >> 24 & 15)
        return _BY_STRAPS[self.address]

    def milliamperes(self) -> float:
        """RMS, while it moves. With TOFF at 0 the driver is off."""
        registers = self._registers
        if not registers.get(_CHOPCONF, 0) & 15:
            return 0
        millivolts = 180 if registers[_CHOPCONF] >> 17 & 1 else 325
        share = ((registers[_IHOLD_IRUN] >> 8 & 31) + 1) / 32
        share *= _TRIMMER if registers[_GCONF] & 1 else 1
        return float(share * millivolts / (self._sense_ohms + 0.02) / 2**0.5)

    def receive(self, data: bytes) -> bytes:
        """Take one datagram, and give the reply if it has one."""
        registers = self._registers
        valid = len(data) > 3 and data[0] & 15 == 5 and data[-1] == _crc(data[:-1])
        if not (registers and valid and data[1] == self.address):
            return b""
        register = data[2] & 0x7F
        if data[2] & 0x80 and len(data) == 8:
            value = int.from_bytes(data[3:7], "big")
            registers[register] = registers[_GSTAT] & ~value if register == _GSTAT else value
            registers[_IFCNT] = (registers[_IFCNT] + 1) & 0xFF
        elif not data[2] & 0x80 and len(data) == 4:
            value = 0 if register in _WRITE_ONLY else registers.get(register, 0)
            reply = bytes([5, 0xFF, register]) + value.to_bytes(4, "big")
            return reply + bytes([_crc(reply)])
        return b""


class SingleWire:
    """It has the interface of a `Wire` for `machine.UART`, which hears its own bytes come back."""

    def __init__(self, drivers: list[Tmc2209], changed: Callable[[], None]) -> None:
        self.received = b""
        self.broken = False  # beyond the resistor that joins TX to RX
        self._drivers = drivers
        self._changed = changed

    def send(self, data: bytes) -> None:
        replies = [] if self.broken else [driver.receive(data) for driver in self._drivers]
        self._arrive(len(data), data)
        for reply in replies:
            if reply:
                self._arrive(len(data) + 3 + len(reply), reply)
        if len(data) > 4:
            self._changed()

    def take(self, count: int) -> bytes:
        data, self.received = self.received[:count], self.received[count:]
        return data

    def _arrive(self, after_bytes: int, data: bytes) -> None:
        def arrive() -> None:
            self.received += data

        clock.after(after_bytes * _BYTE_US, arrive)
