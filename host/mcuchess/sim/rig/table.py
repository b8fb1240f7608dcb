"""The whole table, wired to the bus. It learns of the firmware only by pins and time."""

from rig import i2c
from rig.bus import bus
from rig.carriage import Carriage
from rig.clock import clock
from rig.contacts import Contacts
from rig.drivers import Drivers
from rig.grips import GRIPS
from rig.hints import Any, Spec
from rig.machine import Chip
from rig.panel import Panel
from rig.pieces import PARKING, Piece, Pieces
from rig.sensors import Sensors


class Table:
    """`spec` is a blueprint; `saved` is an earlier `state()`, or None for a new table."""

    def __init__(self, spec: Spec, saved: dict[str, Any] | None = None) -> None:
        bus.unwire()
        i2c.wire(spec["i2c_scl_pin"], spec["i2c_sda_pin"])
        self.spec = spec
        Chip.name = spec["chip"]
        self.pieces = Pieces(spec)
        self.carriage = Carriage(spec, self.pieces.collide)
        self.drivers = Drivers(spec, self.carriage)
        self.grip = GRIPS[spec["grip"]](spec, self.carriage, self.pieces)
        self.sensors = Sensors(spec, self.pieces, self.carriage, self.grip)
        self.beeps = 0
        self._started_at = clock.now()
        self._buzzing = False
        if spec["buzzer_pin"] is not None and spec["buzzer_pin"] not in bus.watchers:
            bus.watch(spec["buzzer_pin"], self._buzzed)
        self.contacts = Contacts(spec)
        for pin, pressed in self.carriage.switches(spec):
            self.contacts.attach(pin, pressed)
        self.contacts.attach(spec["estop_pin"])
        self.contacts.attach(spec["button_pin"])
        self.panel = Panel(spec, self.contacts)
        self.supply(True)
        self.supply_coils(saved.get("coil_supply", True) if saved else True)
        if saved:
            for letter, x, y, loose in saved["pieces"]:
                self.pieces.add(Piece(letter, x, y))
                self.pieces.standing[-1].loose = loose
            self.carriage.push_to(*saved["carriage"])
        else:
            self.pieces.set_up(spec["spare_queens"])
            self.carriage.push_to(*self.carriage.mark)

    def state(self) -> dict[str, Any]:
        """As it would be found if the power went now."""
        bus.flush()
        held = self.grip.held
        standing = self.pieces.standing
        every = standing + ([held] if held and held not in standing else [])
        return {
            "pieces": [(one.letter, one.x, one.y, one.loose or one is held) for one in every],
            "carriage": (self.carriage.x, self.carriage.y),
            "coil_supply": self.coil_supply,
        }

    def alter(self, key: str, value: float) -> None:
        """Change a dimension of the table as it stands."""
        bus.flush()
        self.spec[key] = value
        if key == "backlash_mm":
            self.spec["backlash_b_mm"] = None
        self.pieces.measure(self.spec)
        self.carriage.measure(self.spec)
        self.grip.lag_mm = self.spec["lag_mm"]

    def start_counting(self) -> None:
        bus.flush()
        self._started_at = clock.now()
        self.pieces.count_strays()
        self.pieces.collisions = self.beeps = 0
        self.pieces.worst_mm = 0
        self.carriage.motors.count_from(0)

    def lose_power(self) -> None:
        """The lines fall to rest, and nothing that comes of it is the firmware's doing."""
        bus.flush()
        self.pieces.forget_strays()
        self.grip.lose_power()
        self.panel.lose_power()
        lost = self.carriage.motors.lost_steps()
        bus.release_all()
        bus.flush()
        self.carriage.motors.count_from(lost)
        for coil in self.grip.coils.values():
            coil.board_powered(False)

    def regain_power(self) -> None:
        """The board has its supply, but as in a reset it drives no pin yet."""
        for coil in self.grip.coils.values():
            coil.board_powered(True)

    def supply(self, on: bool) -> None:
        """Switch the motors' supply."""
        bus.flush()
        pin = self.spec["supply_pin"]
        if pin is not None and not bus.sources[pin]:
            bus.fed[pin] = int(on != (pin in self.spec["inverted_pins"]))
        self.carriage.motors.supply(on)
        self.drivers.supply(on)

    def supply_coils(self, on: bool) -> None:
        bus.flush()
        self.coil_supply = on
        for coil in self.grip.coils.values():
            coil.supply(on)

    def lamp_lit(self) -> bool:
        pin = self.spec["lamp_pin"]
        if pin is None or not bus.outputs[pin]:
            return False
        return bus.level(pin) != (pin in self.spec["inverted_pins"])

    def coils_on(self) -> bool:
        return any(coil.duty for coil in self.grip.coils.values())

    def placement(self) -> str:
        """The first field of a FEN."""
        bus.flush()
        letters = self.pieces.by_place()
        text = "/".join(
            "".join(letters.get(file + rank, "1") for file in "abcdefgh") for rank in "87654321"
        )
        for gap in range(8, 1, -1):
            text = text.replace("1" * gap, str(gap))
        return text

    def parked(self) -> str:
        bus.flush()
        letters = self.pieces.by_place()
        return " ".join(place + "=" + letters[place] for place in PARKING if place in letters)

    def report(self) -> str:
        bus.flush()
        return "collisions %d lost_steps %d worst_mm %.2f seconds %.3f coils %s" % (
            self.pieces.collisions,
            self.carriage.motors.lost_steps(),
            self.pieces.worst_mm,
            (clock.now() - self._started_at) / 1e6,
            "on" if self.coils_on() else "off",
        )

    def _buzzed(self, duty: float, hz: float) -> None:
        if self.spec["buzzer_pin"] in self.spec["inverted_pins"]:
            duty = 1 - duty
        if duty and not self._buzzing:
            self.beeps += 1
        self._buzzing = duty > 0
