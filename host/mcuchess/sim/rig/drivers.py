"""What decides whether a STEP/DIR driver obeys its pulses, and how far each takes the motor."""

from rig.bus import bus
from rig.carriage import Carriage
from rig.hints import Spec
from rig.tmc2209 import SingleWire, Tmc2209

# Microsteps by the levels of MS1, MS2, MS3, as the data sheets list them. An open input is low.
_MODES = {
    "a4988": {"000": 1, "100": 2, "010": 4, "110": 8, "111": 16},
    "drv8825": {"000": 1, "100": 2, "010": 4, "110": 8, "001": 16, "101": 32, "011": 32, "111": 32},
    "tmc2208": {"000": 8, "100": 2, "010": 4, "110": 16},
    "tmc2209": {"000": 8, "100": 32, "010": 64, "110": 16},
}
_WEAKEST = 0.5  # of `motor_ma`: with less current a motor stalls


def _for_each(pins: "list[int | None]") -> "list[int | None]":
    """One line serves both drivers."""
    wired = [pin for pin in pins if pin is not None]
    return [wired[0], wired[-1]] if wired else [None, None]


class Drivers:
    """Both of them. ENABLE, SLEEP and RESET are active low, and pulled so that a driver is off.

    After SLEEP or RESET a driver starts from its home state, and its rotor jumps to match.
    """

    def __init__(self, spec: Spec, carriage: Carriage) -> None:
        self._spec = spec
        self._carriage = carriage
        self._enables = _for_each([spec["enable_pin"], spec["enable_b_pin"]])
        self._wakes = list(zip(_for_each(spec["sleep_pins"]), _for_each(spec["reset_pins"])))
        self._modes = spec["microstep_a_pins"], spec["microstep_b_pins"] or spec["microstep_a_pins"]
        self._forgotten = [False, False]
        self._chips: list[Tmc2209] = []
        self.wire: SingleWire | None = None
        if spec["driver"] != "stepdir" or not spec["wired"]:
            return

        if spec["tmc_tx_pin"] is not None:
            self._chips = [Tmc2209(each, spec["sense_ohms"]) for each in spec["tmc_addresses"]]
            self.wire = SingleWire(self._chips, self._update)
            bus.serial[spec["tmc_tx_pin"], spec["tmc_rx_pin"]] = self.wire
        for motor, enable in enumerate(self._enables):
            if enable is not None:
                bus.rest_levels[enable] = enable not in spec["inverted_pins"]
            for pin in [enable] + list(self._wakes[motor]) + list(self._modes[motor]):
                if pin is not None:
                    bus.follow(pin, lambda level: self._update())
        self._update()

    def supply(self, on: bool) -> None:
        for chip in self._chips:
            chip.supply(on)
            self._update()

    def describe(self) -> str:
        words = []
        for motor, name in enumerate("ab"):
            words.append("%s_microsteps %d" % (name, self._microsteps(motor)))
            if self._chips:
                words.append("%s_ma %.0f" % (name, self._chips[motor].milliamperes()))
        return " ".join(words)

    def _microsteps(self, motor: int) -> int:
        """0 for a setting that the data sheet does not have."""
        if self._chips:
            return self._chips[motor].microsteps()
        if not self._modes[motor]:
            return int(self._spec["microsteps"])  # by straps
        levels = "".join(str(bus.level(pin)) for pin in self._modes[motor]) + "00"
        return _MODES[self._spec["driver_chip"]].get(levels[:3], 0)

    def _update(self) -> None:
        bus.flush()
        spec, carriage = self._spec, self._carriage
        for motor, enable in enumerate(self._enables):
            awake = all(pin is None or bus.level(pin) for pin in self._wakes[motor])
            on = awake and (
                enable is None or bus.level(enable) == (enable in spec["inverted_pins"])
            )
            if self._chips:
                on = on and self._chips[motor].milliamperes() >= _WEAKEST * spec["motor_ma"]
            microsteps = self._microsteps(motor)
            carriage.step_scales[motor] = spec["microsteps"] / (microsteps or 1)
            carriage.motors.switch(motor, on and microsteps > 0)
            if on and self._forgotten[motor]:
                per_mm = (spec["steps_per_mm_b"] if motor else None) or spec["steps_per_mm"]
                carriage.snap(motor, 4 * spec["microsteps"] / per_mm)
            self._forgotten[motor] = not awake or (self._forgotten[motor] and not on)
