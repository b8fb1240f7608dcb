"""Two TMC2209s on one UART wire, kept set up and watched.

A TMC2209 answers only while its motor has power, and forgets its registers without it. So while
the motors rest each is asked for its status, and set up again when it needs to be.

    write    05, address, register + 80, four bytes from the highest, CRC
    read     05, address, register, CRC;  the reply is like a write to address FF
"""

from time import sleep_us, ticks_diff, ticks_ms

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Task
    from machine import UART

    Registers = list[tuple[int, int]]  # numbers and values, in the order of writing

GCONF = const(0x00)
GSTAT = const(0x01)
_IFCNT = const(0x02)  # counts the writes that arrived whole
NODECONF = const(0x03)
IHOLD_IRUN = const(0x10)
CHOPCONF = const(0x6C)

_WAS_RESET = const(1)  # in GSTAT; its other bits mean that the outputs are shut down
_IHOLD = const(31)  # in IHOLD_IRUN; IRUN is as wide, and a byte higher
_WRITE = const(0x80)
_LOOK_MS = const(200)
_REPLY_MS = const(4)
_IDLE_US = const(200)  # over 12 bit times, after which a confused driver listens again


def datagram(*fields: int) -> bytes:
    """With its sync byte and its CRC: polynomial 07, fed with each byte's lowest bit first."""
    data, crc = bytes((5,) + fields), 0
    for byte in data:
        for bit in range(8):
            crc = (crc << 1 ^ 7 * ((crc >> 7 ^ byte >> bit) & 1)) & 0xFF
    return data + bytes((crc,))


class Tmc2209s:
    def __init__(
        self, uart: UART, addresses: bytes, registers: Registers, running: Callable[[], bool]
    ) -> None:
        self.addresses = addresses
        self._fault = ""
        self._uart = uart
        self._registers = registers
        self._running = running
        self._set_up = [False, False]
        self.look()

    def fault(self) -> str:
        """What is wrong, if anything, in an alarm's words."""
        if not (self._running() or 0 <= ticks_diff(ticks_ms(), self._looked_at) < _LOOK_MS):
            self.look()
        return self._fault

    def tune(self, ms: int) -> Task:
        """StealthChop learns its motor in this wait, at a standstill and at the run current."""
        usual = dict(self._registers)[IHOLD_IRUN]
        try:
            for motor in (0, 1):
                self._write(motor, [(IHOLD_IRUN, usual & ~_IHOLD | usual >> 8 & _IHOLD)])
            yield ms
        finally:
            for motor in (0, 1):
                if not self._write(motor, [(IHOLD_IRUN, usual)]):
                    self._set_up[motor] = False

    def read(self, motor: int, register: int) -> int | None:
        """None if the driver does not answer. Noise may spoil one try."""
        for _ in range(2):
            reply = self._send(datagram(self.addresses[motor], register), 8)[-8:]
            if reply == datagram(0xFF, register, *reply[3:7]):
                return int.from_bytes(reply[3:7], "big")
        return None

    def look(self) -> None:
        """Ask both for their status, and set up one that needs it."""
        self._fault, silent = "", 0
        for motor in (0, 1):
            status = self.read(motor, GSTAT)
            if status and status != _WAS_RESET:
                self._fault = (
                    "a TMC2209 has shut down: it is too hot, a winding is shorted, or the "
                    "supply is too low"
                )
            if status and status & _WAS_RESET and self._set_up[motor]:
                self._fault = "a TMC2209 lost its supply for a moment; send resume"
            if status != 0 or not self._set_up[motor]:
                self._set_up[motor] = status is not None and self._write(motor, self._registers)
            silent |= (not self._set_up[motor]) << motor
        if silent:
            self._fault = (
                "%s not answering; check the motor supply, the UART wire and the address, "
                "then send resume"
                % ("motor A's TMC2209 is", "motor B's TMC2209 is", "the TMC2209s are")[silent - 1]
            )
        self._looked_at = ticks_ms()

    def _write(self, motor: int, registers: Registers) -> bool:
        """Gives whether the driver has counted every write."""
        before = self.read(motor, _IFCNT)
        for register, value in registers:
            data = value.to_bytes(4, "big")
            self._send(datagram(self.addresses[motor], register | _WRITE, *data), 0)
        after = self.read(motor, _IFCNT)
        return before is not None and after == (before + len(registers)) & 0xFF

    def _send(self, data: bytes, reply_bytes: int) -> bytes:
        """Gives what the wire then carried, which starts with the data itself."""
        uart = self._uart
        sleep_us(_IDLE_US)
        uart.read(uart.any())
        uart.write(data)
        started = ticks_ms()
        while uart.any() < len(data) + reply_bytes:
            if ticks_diff(ticks_ms(), started) > _REPLY_MS:
                break
            sleep_us(_IDLE_US)
        return uart.read(uart.any()) or b""
