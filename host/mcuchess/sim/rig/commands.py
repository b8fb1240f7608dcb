"""The simulator's own lines, `sim ...`: answered from the table, never from the firmware.

Each is a method named after its word. It checks its arguments, then returns its reply, or a task
that yields microseconds to wait, or `IDLE` to wait until the firmware waits for input, or
`POLLED` until it next looks for any. A task may also yield its reply.
"""

from rig.bus import bus
from rig.grips import Magnet
from rig.hand import Hand, SimError
from rig.hints import Callable, Iterator, Task
from rig.leds import PERSISTENCE_US
from rig.noise import Noise
from rig.panel import KEYS
from rig.pieces import LETTERS, PARKING, SQUARES
from rig.table import Table

IDLE = -1
POLLED = -2

_LONGEST_LINE = 200
_HOUR_MS = 3_600_000
_HAND_US = 100_000  # for the hand to lift or put down one piece
_REACTION_US = 4_000_000  # for the board to react to a move
_BETWEEN_PRESSES_US = 400_000
_BETWEEN_KEYS_US = 100_000

_DIMENSIONS = {
    "piece_mm": (5, 60),
    "backlash_mm": (0, 5),
    "lag_mm": (0, 15),
    "scale": (0.8, 1.2),
    "skew_deg": (-5, 5),
    "origin_x": (-20, 20),
    "origin_y": (-20, 20),
}
_SWITCHES = ("x", "y", "limit_1", "limit_2")
_FAULTS = (
    "skip STEPS | stuck x|y open|closed | drop | grip COUNT | bounce MS | noise US | slow US | "
    "drift MV | tug MM | flip PLACE | uart | display | clear"
)

# Each word, what follows it, and the least and most words that this can be.
USAGE = {
    "board": ("", 0, 0),
    "report": ("", 0, 0),
    "parked": ("", 0, 0),
    "carriage": ("", 0, 0),
    "drivers": ("", 0, 0),
    "heat": ("", 0, 0),
    "signals": ("", 0, 0),
    "display": ("", 0, 0),
    "leds": ("", 0, 0),
    "ruler": ("", 0, 0),
    "offset": ("PLACE", 1, 1),
    "coils": ("[on|off]", 0, 1),
    "cut": ("MS", 1, 1),
    "wait": ("MS", 1, 1),
    "after": ("MS LINE", 2, 99),
    "lift": ("PLACE", 1, 1),
    "put": ("PLACE|box [PIECE]", 1, 2),
    "move": ("PLACE PLACE|box", 2, 2),
    "arrange": ("PLACEMENT", 1, 6),
    "obey": ("", 0, 0),
    "clear": ("", 0, 0),
    "mark": ("", 0, 0),
    "push": ("PLACE", 1, 1),
    "switch": ("|".join(_SWITCHES) + " on|off", 2, 2),
    "press": ("button|" + "|".join(KEYS) + " [MS]", 1, 2),
    "estop": ("on|off", 1, 1),
    "supply": ("on|off", 1, 1),
    "fault": (_FAULTS, 1, 3),
    "table": ("|".join(sorted(_DIMENSIONS)) + " VALUE", 2, 2),
    "help": ("", 0, 0),
}


class UnknownCommand(SimError):
    """No such line."""


def _whole(text: str, most: int) -> int:
    if not text or any(digit not in "0123456789" for digit in text) or int(text) > most:
        raise SimError("expected a whole number from 0 to %d" % most)
    return int(text)


def _one_of(text: str, *words: str) -> str:
    if text.lower() not in words:
        raise SimError("expected " + " or ".join(words))
    return text.lower()


def _is_on(text: str) -> bool:
    return _one_of(text, "on", "off") == "on"


def _place(text: str, or_box: bool = False) -> str:
    if text.lower() in SQUARES or (or_box and text.lower() == "box"):
        return text.lower()
    if text.upper() in PARKING:
        return text.upper()
    sides = [[place for place in PARKING if place[0] == side] for side in "LR"]
    runs = " or ".join("%s to %s" % (side[0], side[-1]) for side in sides if side)
    raise SimError("a place is a square" + (runs and ", " + runs))


def _layout(placement: str) -> str:
    for gap in range(1, 9):
        placement = placement.replace(str(gap), "." * gap)
    ranks = placement.split("/")
    layout = "".join(reversed(ranks))
    if [len(rank) for rank in ranks] != [8] * 8 or any(one not in LETTERS + "." for one in layout):
        raise SimError("expected the first field of a FEN")
    return layout


def _parse(line: bytes) -> tuple[str, list[str]]:
    """The word and the arguments of `sim WORD ...`."""
    if len(line) > _LONGEST_LINE or max(line) > 126:
        raise UnknownCommand("a line of the simulator's is ASCII, and has 200 bytes at most")
    words = line.decode().split()
    word = words[1].lower() if len(words) > 1 else ""
    if word not in USAGE:
        raise UnknownCommand("no such line of the simulator's: `sim help` lists them")
    usage, least, most = USAGE[word]
    if not least <= len(words) - 2 <= most:
        raise SimError(("use: sim %s %s" % (word, usage)).strip())
    return word, words[2:]


def is_sim(line: bytes) -> bool:
    return line.lower().split()[:1] == [b"sim"]


def lets_board_act(line: bytes) -> bool:
    """Whether the board may act during this `sim` line, so that it counts as a command."""
    return b"".join(line.lower().split()[1:2]) in (b"move", b"arrange", b"press", b"wait")


class SimCommands:
    def __init__(self, table: Table) -> None:
        self.hand = Hand(table)
        self.cut_us: int | None = None  # these two are orders for the next command
        self.later: list[tuple[int, bytes]] = []
        self._table = table

    def perform(self, line: bytes, say: Callable[[str], None]) -> Task:
        """Carry out one line, or raise `SimError`."""
        word, arguments = _parse(line)
        answer = getattr(self, word)(*arguments)
        for step in [answer] if isinstance(answer, str) else answer or ():
            if isinstance(step, str):
                for part in step.split("\n"):
                    say(("sim %s %s" % (word, part)).strip())
            else:
                yield step

    def help(self) -> str:
        return "\n".join((word + " " + USAGE[word][0]).strip() for word in sorted(USAGE))

    def board(self) -> str:
        return self._table.placement()

    def report(self) -> str:
        return self._table.report()

    def parked(self) -> str:
        return self._table.parked()

    def carriage(self) -> str:
        bus.flush()
        carriage, held = self._table.carriage, self._table.grip.held
        return "x %.3f y %.3f motors %s holding %s" % (
            carriage.x,
            carriage.y,
            "on" if carriage.motors.powered() else "off",
            held.letter if held else "-",
        )

    def drivers(self) -> str:
        return self._table.drivers.describe()

    def heat(self) -> str:
        return " ".join(
            "%s %.3f %s_peak %.3f %s_longest %.1f"
            % (name, coil.heat(), name, coil.peak, name, coil.longest_us / 1e6)
            for name, coil in sorted(self._table.grip.coils.items())
        )

    def signals(self) -> str:
        lit = self._table.lamp_lit()
        return "lamp %s beeps %d" % ("on" if lit else "off", self._table.beeps)

    def display(self) -> Iterator[int | str]:
        if not self._table.panel.display:
            raise SimError("this table has no display")
        yield POLLED  # a board draws after it has answered
        yield "\n".join(self._table.panel.rows())

    def leds(self) -> Iterator[int | str]:
        if not self._table.panel.lights:
            raise SimError("this table has no lights")
        yield POLLED
        if self._table.panel.scanned:
            yield 2 * PERSISTENCE_US
        yield self._table.panel.lit()

    def ruler(self) -> str:
        spec, carriage = self._table.spec, self._table.carriage
        names = "square_mm piece_mm left near right far home_x home_y"
        home = carriage.home(spec["switches"])
        sizes = (spec["square_mm"], spec["piece_mm"]) + carriage.frame() + home
        return " ".join("%s %.2f" % pair for pair in zip(names.split(), sizes))

    def offset(self, place: str) -> str:
        piece, (x, y) = self.hand.find(_place(place)), self._table.pieces.centre(_place(place))
        return "x %.2f y %.2f" % (piece.x - x, piece.y - y)

    def coils(self, state: str = "") -> Iterator[int | str]:
        table = self._table
        if state:
            table.supply_coils(_is_on(state))
            yield _HAND_US
        bus.flush()
        supply = "on" if table.coil_supply else "off"
        words = ["supply", supply, "rating %g" % table.spec["coil_rating"]]
        words += ["pull", table.grip.pull.history()]
        for name, coil in sorted(table.grip.coils.items()):
            unplugged = "on" if coil.on_when_unplugged else "off"
            words += [name, coil.lamp.history(), name + "_unplugged", unplugged]
        yield " ".join(words)

    def cut(self, ms: str) -> None:
        self.cut_us = _whole(ms, _HOUR_MS) * 1000

    def after(self, ms: str, *words: str) -> None:
        line = " ".join(words).encode()
        if is_sim(line):
            _parse(line)
        self.later.append((_whole(ms, _HOUR_MS) * 1000, line))

    def wait(self, ms: str) -> Task:
        yield _whole(ms, _HOUR_MS) * 1000
        yield IDLE

    def lift(self, place: str) -> Task:
        self.hand.lift(_place(place))
        yield _HAND_US

    def put(self, place: str, letter: str | None = None) -> Task:
        if letter and (len(letter) > 1 or letter not in LETTERS):
            raise SimError("a piece is one of the letters " + LETTERS)
        self.hand.put(_place(place, or_box=True), letter)
        yield _HAND_US

    def move(self, source: str, target: str) -> Task:
        source, target = _place(source), _place(target, or_box=True)
        self.hand.find(source)
        if target not in ("box", source) and self.hand.at(target):
            raise SimError(target + " is not free: to capture, `sim lift` the victim first")
        yield from self.lift(source)
        yield from self.put(target)
        yield from self._step_back()

    def arrange(self, placement: str, *other_fen_fields: str) -> Task:
        self.hand.arrange(_layout(placement))
        yield from self._step_back()

    def obey(self) -> None:
        self.hand.obey()

    def mark(self) -> None:
        self._table.grip.lose()
        self._table.carriage.push_to(*self._table.carriage.mark)

    def push(self, place: str) -> None:
        self._table.grip.lose()
        self._table.carriage.push_to(*self._table.pieces.centre(_place(place)))

    def clear(self) -> Task:
        for square in SQUARES:
            while self.hand.at(square):
                self.hand.lift(square)
                self.hand.put("box")
        yield _HAND_US

    def switch(self, name: str, state: str) -> Task:
        spec, at = self._table.spec, _SWITCHES.index(_one_of(name, *_SWITCHES))
        pins = [spec["switch_x_pin"], spec["switch_y_pin"]] if spec["switches"] else [None, None]
        pin = (pins + list(spec["limit_pins"]) + [None, None])[at]
        if pin is None:
            raise SimError("this table has no such switch")
        self._table.contacts.hold(pin, _is_on(state))
        yield _HAND_US

    def press(self, button: str, ms: str = "200") -> Task:
        key = _one_of(button, "button", *KEYS)
        contact = "button_" + key if key in KEYS else key
        held_us = _whole(ms, _HOUR_MS) * 1000
        if self._table.panel.has_knob(key):
            yield from self._table.panel.click(key == "down")
        else:
            self._hold(contact, True)
            yield held_us
            self._hold(contact, False)
        yield _BETWEEN_KEYS_US if key in KEYS else _BETWEEN_PRESSES_US
        yield IDLE

    def estop(self, state: str) -> Task:
        self._hold("estop", _is_on(state))
        yield _HAND_US

    def supply(self, state: str) -> Task:
        self._table.supply(_is_on(state))
        yield _HAND_US * (3 if self._table.drivers.wire else 1)  # for the board to ask them

    def fault(self, kind: str, *details: str) -> None:
        bus.flush()
        table = self._table
        motors = table.carriage.motors
        shape = (kind.lower(), len(details))
        if shape == ("skip", 1):
            motors.skip(_whole(details[0], 100_000))
        elif shape == ("stuck", 2):
            closed = _one_of(details[1], "open", "closed") == "closed"
            table.carriage.stuck[_one_of(details[0], "x", "y")] = closed
        elif shape == ("drop", 0):
            table.grip.drop_next()
        elif shape == ("grip", 1):
            table.grip.failing_picks = _whole(details[0], 1_000_000)
        elif shape == ("bounce", 1):
            table.sensors.look()
            table.sensors.bounce_us = _whole(details[0], _HOUR_MS) * 1000
        elif shape == ("noise", 1):
            self._add_noise(_whole(details[0], 1_000_000))
        elif shape == ("slow", 1):
            table.sensors.slow_down(_whole(details[0], 1_000_000))
        elif shape == ("drift", 1):
            if not table.sensors.hall:
                raise SimError("this table has no analog sensors")
            millivolts = _whole(details[0][details[0][0] == "-" :], 1000)
            table.sensors.hall.drift_to(millivolts / (-1000 if details[0][0] == "-" else 1000))
        elif shape == ("tug", 1):
            self._core().tug(_whole(details[0], 20))
        elif shape == ("flip", 1):
            piece = self.hand.find(_place(details[0]))
            self._core().flipped.append(piece)
        elif shape == ("uart", 0):
            if not table.drivers.wire:
                raise SimError("this table's drivers have no UART")
            table.drivers.wire.broken = True
        elif shape == ("display", 0) and table.panel.display:
            table.panel.plug(False)
        elif shape == ("clear", 0):
            table.panel.plug(True)
            if table.drivers.wire:
                table.drivers.wire.broken = False
            motors.skip(0)
            self._add_noise(0)
            table.sensors.slow_down(0)
            if table.sensors.hall:
                table.sensors.hall.drift_to(0)
            if isinstance(table.grip, Magnet):
                table.grip.tug(0)
                table.grip.flipped.clear()
            table.carriage.stuck.clear()
            table.grip.drop_after_mm = None
            table.grip.failing_picks = table.sensors.bounce_us = 0
        else:
            raise SimError("use: sim fault " + _FAULTS)

    def table(self, key: str, text: str) -> None:
        key = _one_of(key, *sorted(_DIMENSIONS))
        low, high = _DIMENSIONS[key]
        try:
            value = float(text)
        except ValueError:
            value = high + 1
        if not low <= value <= high:
            raise SimError("%s is a number from %s to %s" % (key, low, high))
        self._table.alter(key, value)

    def _add_noise(self, longest_us: int) -> None:
        spec = self._table.spec
        pins = self._table.contacts.pins() + [spec["supply_pin"]]
        motor_pins = list(spec["motor_a_pins"]) + list(spec["motor_b_pins"])
        bus.glitch = Noise(pins, motor_pins, longest_us).flips if longest_us else None

    def _core(self) -> Magnet:
        if not isinstance(self._table.grip, Magnet):
            raise SimError("this table has no electromagnet under its board")
        return self._table.grip

    def _hold(self, contact: str, down: bool) -> None:
        pin = self._table.spec[contact + "_pin"]
        if pin is None:
            raise SimError("this table has no " + " ".join(reversed(contact.split("_"))))
        self._table.contacts.hold(pin, down)

    def _step_back(self) -> Task:
        """Give the board time to notice, and to do whatever it then does."""
        heard = self.hand.lines_heard
        for _ in range(_REACTION_US // _HAND_US):
            if self.hand.lines_heard == heard:
                yield _HAND_US
        yield IDLE
