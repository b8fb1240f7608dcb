"""Settings of STEP/DIR drivers whose mode the board sets, by lines or over a UART."""

from config.pins import PLAIN_PIN, PLAIN_PINS
from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from base.types import Values

SETTINGS = (
    ("microsteps", "1", "1|2|4|8|16|32|64|128|256", "set by microstep lines, or over tmc_uart"),
    ("driver_chip", "a4988", "a4988|drv8825|tmc2208|tmc2209", "what the microstep lines go to"),
    ("microstep_a_pins", "none", PLAIN_PINS, "MS1, MS2, MS3 of both drivers, or of A's"),
    ("microstep_b_pins", "none", PLAIN_PINS, "the same of motor B's"),
    ("sleep_pins", "none", PLAIN_PINS, "the drivers' SLEEP: one line, or A's and B's"),
    ("reset_pins", "none", PLAIN_PINS, "their RESET, unless it is tied to SLEEP"),
    ("tmc_uart", "off", "off|0|1|2", "the machine.UART that sets two TMC2209s up"),
    ("tmc_tx_pin", "none", PLAIN_PIN, "to their PDN_UART, through 1k"),
    ("tmc_rx_pin", "none", PLAIN_PIN, "straight to PDN_UART"),
    ("tmc_address_a", "0", (0, 3), "motor A's driver: MS1 + 2 * MS2"),
    ("tmc_address_b", "1", (0, 3), "motor B's"),
    ("tmc_quiet", "on", "on|off", "StealthChop; off is SpreadCycle, which is stronger at speed"),
    ("motor_ma", "600", (50, 2000), "a TMC2209's RMS current while it moves"),
    ("motor_hold", "50", (10, 100), "and at rest, %"),
    ("sense_ohms", "0.11", (0.05, 1.0), "its sense resistors"),
)


def faults(values: Values) -> Iterator[Fault]:
    if not values["gantry"] or values["driver"] != "stepdir":
        return
    if values["tmc_uart"] != "off":
        yield from _uart_faults(values)
    for key in ("microstep_a_pins", "microstep_b_pins"):
        if values[key] and values["tmc_uart"] != "off":
            yield Fault(key, "%s: with tmc_uart, strap MS1 and MS2 to the address" % key)
        elif values[key]:
            from hardware import driver_chips

            choices = driver_chips.microsteps(values["driver_chip"], len(values[key]))
            if int(values["microsteps"]) not in choices:
                listed = ", ".join([str(each) for each in sorted(choices) if each])
                yield Fault(
                    "microsteps",
                    "microsteps: with these %s, the %s makes one of: %s"
                    % (key, values["driver_chip"], listed),
                )
                return


def _uart_faults(values: Values) -> Iterator[Fault]:
    from hardware import driver_chips

    from config import pincheck

    unit, tx, rx = values["tmc_uart"], values["tmc_tx_pin"], values["tmc_rx_pin"]
    if unit == values.get("uart"):
        yield Fault("tmc_uart", "tmc_uart: uart %s is the second link" % unit)
    if tx and rx and tx != rx:  # else the pins' own check speaks
        yield from pincheck.uart_faults("tmc_uart", unit, tx[0][0], rx[0][0])
    if values["tmc_address_a"] == values["tmc_address_b"]:
        yield Fault("tmc_address_b", "tmc_address_a and tmc_address_b must differ")
    most = driver_chips.current(values)[2]
    if values["motor_ma"] > 1.02 * most + 30:  # more than rounding
        yield Fault("motor_ma", "motor_ma: these sense_ohms allow at most %.0f" % most)
