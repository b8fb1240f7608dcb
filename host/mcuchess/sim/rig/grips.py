"""The three ways to hold a piece, and the coils that they heat."""

import math

from rig.bus import bus
from rig.carriage import Carriage
from rig.clock import clock
from rig.hints import Callable, Spec
from rig.pieces import Piece, Pieces

_COOLING_US = 120e6  # a coil's thermal time constant
_PULL_DUTY = 0.9
_HOLD_DUTY = 0.25
_FIELD_US = 50_000  # for an electromagnet to take hold, or to let go
_SOLENOID_US = 120_000  # for its plunger to travel
_SAG_US = 10_000  # a shorter break in its current does not matter
_SERVO_US = 150_000
_GLIMPSE_US = 1000  # nobody sees a shorter flash
_MOST_SEEN = 8

_CAPTURE_MM = 6  # a magnet takes a piece whose centre is this near
_HEAD_RADIUS_MM = 8
_HEAD_PLAY_MM = 1  # a lowered head may shift this much without disturbing a piece under it
_BOUNCE_MM = 2.5  # how far off a piece lands that falls from the lifted head
_DROP_AFTER_MM = 20
_FINE_MM = 1  # between two looks at the path, while a piece could be touched
_COARSE_MM = 50

_DOWN, _MOVING, _UP = "down", "moving", "up"


class OneShot:
    """Calls an action after a while, unless it is given another first."""

    def __init__(self) -> None:
        self._action: Callable[[], None] = lambda: None
        self._fire = self._run

    def start(self, us: int, action: Callable[[], None]) -> None:
        self.cancel()
        self._action = action
        clock.after(us, self._fire)

    def cancel(self) -> None:
        clock.cancel(self._fire)

    def _run(self) -> None:
        bus.flush()
        self._action()


class Indicator:
    """What a person has seen of something that is on or off, since last asked."""

    def __init__(self) -> None:
        self._seen = [False]
        self._since = clock.now()

    def shows(self, on: bool) -> None:
        if on != self._seen[-1]:
            if clock.now() - self._since < _GLIMPSE_US:
                self._seen.pop()
            if self._seen[-1:] != [on]:
                self._seen = self._seen[-_MOST_SEEN:] + [on]
            self._since = clock.now()

    def history(self) -> str:
        seen, self._seen = self._seen, self._seen[-1:]
        self._since = clock.now() - _GLIMPSE_US
        return ",".join("on" if on else "off" for on in seen)


class Coil:
    """Heat is the rise in temperature, where 1 is the rise after full power for ever."""

    def __init__(self, spec: Spec, key: str, changed: Callable[[], None]) -> None:
        self.duty = 0.0
        self.lamp = Indicator()  # its driver's, which needs no coil supply
        self._asked = 0.0  # the duty at the driver
        self._supplied = True
        self.peak = 0.0
        self.longest_us = 0
        self._heat = 0.0
        self._at = self._on_at = clock.now()
        self._changed = changed
        self._pin = pin = spec[key]
        self._pulled_up = spec["wired"] and pin in spec.get("pulled_up_pins", ())
        rests_high = self._pulled_up or pin in spec.get("sunk_pins", ())
        self._inverted = rests_high or pin in spec["inverted_pins"]
        self.on_when_unplugged = self._inverted and pin not in spec.get("sunk_pins", ())
        if spec["wired"]:
            bus.rest_levels[pin] = rests_high
            bus.watch(pin, self._driven)

    def board_powered(self, on: bool) -> None:
        """The coil's own supply stays; a pull-up to the board's rail falls with that rail."""
        if self._pulled_up:
            bus.rest_levels[self._pin] = on
        if self._pin in bus.watchers:
            bus.notify(self._pin)

    def heat(self) -> float:
        now = clock.now()
        self._heat = self.duty + (self._heat - self.duty) * math.exp((self._at - now) / _COOLING_US)
        self._at = now
        self.peak = max(self.peak, self._heat)
        if not self.duty:
            self._on_at = now
        self.longest_us = max(self.longest_us, now - self._on_at)
        return self._heat

    def supply(self, on: bool) -> None:
        self._supplied = on
        self._conduct()

    def _driven(self, duty: float, hz: float) -> None:
        self._asked = 1 - duty if self._inverted else duty
        self.lamp.shows(self._asked > 0)
        self._conduct()

    def _conduct(self) -> None:
        duty = self._asked * self._supplied
        if duty != self.duty:
            self.heat()
            self.duty = duty
            self._changed()


class Grip:
    """What all grips share: a magnet that is engaged or not, and the faults to inject."""

    def __init__(self, spec: Spec, carriage: Carriage, pieces: Pieces) -> None:
        self.coils: dict[str, Coil] = {}
        self.pull = Indicator()  # whether a piece in reach would be held
        self.held: Piece | None = None
        self.failing_picks = 0
        self.drop_after_mm: float | None = None
        self.lag_mm: float = spec["lag_mm"]
        self._carriage = carriage
        self._pieces = pieces
        self._engaged = False
        self._slipped = False  # it has failed this piece, and stays empty until engaged afresh
        self._field = OneShot()
        carriage.moved = self._moved
        self._set_resolution()

    def has_field(self) -> bool:
        """From when the magnet is switched on until it has let go."""
        return self._engaged or ("magnet" in self.coils and self.coils["magnet"].duty > 0)

    def drop_next(self) -> None:
        self.drop_after_mm = _DROP_AFTER_MM
        self._set_resolution()

    def lose(self) -> None:
        """The piece falls where it is, through no choice of the firmware's."""
        if self.held:
            self.held.loose = True
            self._let_go(self.held)
            self._pieces.changed()
            self._slipped = True

    def lose_power(self) -> None:
        if self.coils:
            self.lose()
        elif self.held:
            self.held.loose = True  # a permanent magnet holds on until the board has booted

    def _add_magnet(self, spec: Spec) -> None:
        self.coils["magnet"] = Coil(spec, "magnet_pin", self._magnet_changed)

    def _magnet_changed(self) -> None:
        duty = self.coils["magnet"].duty
        on = duty >= (_HOLD_DUTY if self._engaged else _PULL_DUTY)
        self._field.start(_FIELD_US, lambda: self._engage(on))

    def _engage(self, on: bool) -> None:
        if on == self._engaged:
            return
        self._engaged = on
        self.pull.shows(on)
        self._slipped = on and self.failing_picks > 0
        if self._slipped:
            self.failing_picks -= 1
        if on:
            self._reach()
        elif self.held:
            piece = self.held
            self._let_go(piece)
            self._pieces.released(piece)
        self._set_resolution()

    def _piece_in_reach(self) -> Piece | None:
        if self.held or self._slipped or not self._engaged:
            return None
        # What can drag a piece from some distance can also take hold of it from there.
        reach = max(_CAPTURE_MM, self.lag_mm)
        return self._pieces.nearest(self._carriage.x, self._carriage.y, reach)

    def _carried(self, mm: float) -> None:
        if self.drop_after_mm is not None:
            self.drop_after_mm -= mm
            if self.drop_after_mm <= 0:
                self.drop_after_mm = None
                self.lose()

    def _set_resolution(self) -> None:
        """The path needs following closely only while something could touch a piece."""
        self._carriage.motors.report_every(_FINE_MM if self._touches() else _COARSE_MM)

    def _touches(self) -> bool:
        return self._engaged

    def _reach(self) -> None:
        raise NotImplementedError

    def _let_go(self, piece: Piece) -> None:
        self.held = None

    def _moved(self, x: float, y: float) -> None:
        raise NotImplementedError


class Drag(Grip):
    """A magnet under the board. The piece follows it as if on a leash of `lag_mm`."""

    def _reach(self) -> None:
        self._moved(self._carriage.x, self._carriage.y)

    def _moved(self, x: float, y: float) -> None:
        piece = self.held
        if piece is None:
            self.held = piece = self._piece_in_reach()
            if piece is None:
                return
            self._pieces.taken(piece)
        dx, dy = x - piece.x, y - piece.y
        distance = math.sqrt(dx * dx + dy * dy)
        slide = distance - self.lag_mm
        if slide > 0:
            pieces = self._pieces
            piece.x += dx * slide / distance
            piece.y += dy * slide / distance
            pieces.changes += 1
            pieces.sweep(piece.x, piece.y, pieces.diameter / 2, piece)
            if pieces.has_drops and pieces.falls(piece):
                self.held, self._slipped = None, True
            else:
                self._carried(slide)


class Magnet(Drag):
    """An electromagnet. Without current, its iron core still draws the pieces' magnets."""

    def __init__(self, spec: Spec, carriage: Carriage, pieces: Pieces) -> None:
        self.flipped: list[Piece] = []  # their magnets face the other way, so it repels them
        self._tug_mm = 0.0
        self._tugged: tuple[Piece, float, float] | None = None  # and where it stood
        super().__init__(spec, carriage, pieces)
        self._add_magnet(spec)

    def tug(self, mm: float) -> None:
        """How far a piece follows the unpowered core that passes under it."""
        self._tug_mm, self._tugged = mm, None
        self._set_resolution()

    def _touches(self) -> bool:
        return self._engaged or self._tug_mm > 0

    def _piece_in_reach(self) -> Piece | None:
        piece = super()._piece_in_reach()
        return None if piece in self.flipped else piece

    def _moved(self, x: float, y: float) -> None:
        if self._engaged or not self._tug_mm:
            self._tugged = None
            super()._moved(x, y)
            return
        pieces, last = self._pieces, self._tugged
        piece = pieces.nearest(x, y, _CAPTURE_MM)
        if last and last[0] is not piece:
            pieces.worst_mm = max(pieces.worst_mm, pieces.off_centre(last[0]))
            self._tugged = None
        if piece:
            _, from_x, from_y = self._tugged = self._tugged or (piece, piece.x, piece.y)
            dx, dy = x - from_x, y - from_y
            share = self._tug_mm / max(self._tug_mm, math.sqrt(dx * dx + dy * dy))
            piece.x, piece.y = from_x + share * dx, from_y + share * dy
            pieces.changes += 1


class Servo(Drag):
    """A permanent magnet on a servo's arm, which stays where it is when the pulses stop."""

    def __init__(self, spec: Spec, carriage: Carriage, pieces: Pieces) -> None:
        super().__init__(spec, carriage, pieces)
        self._aim = False
        self._grip_us = spec["servo_grip_us"]
        self._inverted = spec["servo_pin"] in spec["inverted_pins"]
        bus.watch(spec["servo_pin"], self._pulsed)

    def _pulsed(self, duty: float, hz: float) -> None:
        duty = 1 - duty if self._inverted else duty
        if hz and duty:
            aim = self._grip_us[0] <= duty / hz * 1e6 <= self._grip_us[1]
            if aim != self._aim:
                self._aim = aim
                self._field.start(_SERVO_US, lambda: self._engage(aim))


class Lift(Grip):
    """An electromagnet above the board, which a solenoid lifts clear of the pieces."""

    def __init__(self, spec: Spec, carriage: Carriage, pieces: Pieces) -> None:
        self.head = _DOWN
        super().__init__(spec, carriage, pieces)
        self._plunger = OneShot()
        self._lowered_at: tuple[float, float] | None = None
        self._add_magnet(spec)
        self.coils["solenoid"] = Coil(spec, "lift_pin", self._solenoid_changed)

    def _solenoid_changed(self) -> None:
        duty = self.coils["solenoid"].duty
        self._plunger.cancel()
        if self.head == _UP:
            if duty < _HOLD_DUTY:
                self._plunger.start(_SAG_US, self._fall)
        elif duty >= _PULL_DUTY:
            self.head = _MOVING
            self._plunger.start(_SOLENOID_US, lambda: self._arrive(_UP))
        elif self.head == _MOVING:
            self._fall()

    def _fall(self) -> None:
        self._arrive(_MOVING)
        self._plunger.start(_SOLENOID_US, lambda: self._arrive(_DOWN))

    def _arrive(self, head: str) -> None:
        self.head = head
        self._lowered_at = None
        if head == _DOWN:
            if self.held:
                self._pieces.sweep(self.held.x, self.held.y, self._pieces.diameter / 2, None)
            self._reach()
        self._set_resolution()

    def _touches(self) -> bool:
        return self.head != _UP or self.drop_after_mm is not None

    def _reach(self) -> None:
        piece = self._piece_in_reach() if self.head == _DOWN else None
        if piece:  # the pole pulls it to its centre
            self._pieces.remove(piece)
            piece.x, piece.y = self._carriage.x, self._carriage.y
            self.held = piece

    def _let_go(self, piece: Piece) -> None:
        self.held = None
        if self.head != _DOWN:
            piece.x += _BOUNCE_MM
        self._pieces.add(piece)

    def _moved(self, x: float, y: float) -> None:
        piece = self.held
        if piece:
            carried = piece.distance(x, y)
            piece.x, piece.y = x, y
            self._carried(carried)
        if self.head == _UP:
            return
        start = self._lowered_at = self._lowered_at or (x, y)
        if abs(x - start[0]) + abs(y - start[1]) > _HEAD_PLAY_MM:
            radius = self._pieces.diameter / 2 if self.held else _HEAD_RADIUS_MM
            self._pieces.sweep(x, y, radius, None)


GRIPS: "dict[str, type[Grip]]" = {"lift": Lift, "magnet": Magnet, "servo": Servo}
