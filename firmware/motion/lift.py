"""The grip `lift`: an electromagnet on a solenoid above the board."""

from magnet import Grip, pause

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from magnet import Coil, Cooling


class LiftGrip(Grip):
    """The solenoid is down when it is off, so `clear` must come before any travel."""

    drags = False

    def __init__(self, coils: list[Coil], cooling: Cooling) -> None:
        """The solenoid is the second coil."""
        super().__init__(coils, cooling)
        self.solenoid = coils[1]

    def clear(self) -> Task:
        if self.solenoid.duty:
            return
        if not self.holding:
            yield from self.settle()
            yield from self.cool(1)  # the magnet cools on the way
        self.solenoid.on()
        yield from pause(self.travel)
        self.solenoid.hold()

    def pick(self) -> Task:
        # The field builds up as the head lands.
        yield from self._lower(min(self.seconds, 0.4 * self.travel))
        yield from super().pick()

    def release(self) -> Task:
        yield from self._lower()
        yield from super().release()

    def rest(self) -> Task:
        yield from self._lower()
        yield from super().rest()
        self.off()

    def _lower(self, early: float = 0) -> Task:
        if self.solenoid.duty:
            self.solenoid.off()
            if self.holding:
                self.coils[0].hold()  # two pins of an RP2 chip share a counter, which has stopped
            yield from pause(self.travel - early)
