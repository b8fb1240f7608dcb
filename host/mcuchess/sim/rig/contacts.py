"""Switches and buttons. Several may share an input, which is then active if any is pressed.

A contact closes to ground; on one of the `inverted_pins` it opens instead.
"""

from rig.bus import bus
from rig.hints import Callable, Spec


def open_level(spec: Spec, pin: int) -> int | None:
    """What an input has on it while nothing pulls it down."""
    return 1 if pin in spec["pulled_up_pins"] else None


class Contacts:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._switches: dict[int, list[Callable[[], bool]]] = {}
        self._held: set[int] = set()

    def attach(self, pin: int | None, pressed: Callable[[], bool] | None = None) -> None:
        """A contact that the machine presses when `pressed` says so, or one for `hold`."""
        if pin is None or (bus.sources[pin] and pin not in self._switches):
            return  # the table has no such contact, or has other uses for its usual pin
        if pin not in self._switches:
            self._switches[pin] = []
            bus.sources[pin] = self._reader(pin)
        if pressed:
            self._switches[pin].append(pressed)

    def pins(self) -> list[int]:
        return sorted(self._switches)

    def hold(self, pin: int, down: bool) -> None:
        """A finger presses the contact on this pin, or lets it go."""
        (self._held.add if down else self._held.discard)(pin)

    def _reader(self, pin: int) -> Callable[[], int | None]:
        switches, held = self._switches[pin], self._held
        opens, opened = pin in self._spec["inverted_pins"], open_level(self._spec, pin)

        def level() -> int | None:
            pressed = pin in held
            for switch in switches:
                pressed = pressed or switch()
            return opened if pressed == opens else 0

        return level
