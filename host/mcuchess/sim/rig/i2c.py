"""An I2C bus, and the stand-in for `machine.SoftI2C` through which the firmware masters it."""

from errno import ENODEV

from rig.clock import clock
from rig.hints import Any, Iterable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rig.machine import Pin

# By address. A chip has `write(data)`, called once for each transfer to it, and `read(count)`.
devices: dict[int, Any] = {}
_pins: list[int | None] = []  # SCL and SDA

_BITS_A_BYTE = 9  # with its acknowledgement


def wire(scl: int | None, sda: int | None) -> None:
    """A new bus, with no chip on it."""
    devices.clear()
    _pins[:] = [scl, sda]


class SoftI2C:
    def __init__(self, scl: "Pin", sda: "Pin", *, freq: int = 400_000, timeout: int = 0) -> None:
        self._pins = [scl.number, sda.number]
        self._hz = freq

    def scan(self) -> list[int]:
        return sorted(devices) if self._pins == _pins else []

    def writeto(self, address: int, data: bytes, stop: bool = True) -> int:
        self._transfer(address, len(data)).write(bytes(data))
        return len(data)

    def writevto(self, address: int, parts: Iterable[bytes], stop: bool = True) -> int:
        return self.writeto(address, b"".join(bytes(part) for part in parts))

    def readfrom(self, address: int, count: int, stop: bool = True) -> bytes:
        return bytes(self._transfer(address, count).read(count))

    def writeto_mem(self, address: int, register: int, data: bytes) -> None:
        self.writevto(address, (bytes([register]), data))

    def readfrom_mem(self, address: int, register: int, count: int) -> bytes:
        self.writeto(address, bytes([register]), False)
        return self.readfrom(address, count)

    def _transfer(self, address: int, count: int) -> Any:
        """Let its time pass, and give the chip that acknowledges."""
        device = devices.get(address) if self._pins == _pins else None
        clock.sleep((count + 1 if device else 1) * _BITS_A_BYTE * 1_000_000 // self._hz)
        if not device:
            raise OSError(ENODEV)
        return device
