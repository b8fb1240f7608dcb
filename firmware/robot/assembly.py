"""Puts the robot's parts together from checked settings, which need not be kept afterwards."""

from base.heap import TemporaryImports
from hardware.wiring import gray_changes, i2c, inputs, optional, outputs, settle_us
from table.drops import drop_points
from table.laying import lay

from robot.carrier import Carrier
from robot.scene import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json, Report, Values
    from hardware.sensors import Sensors
    from magnet import Grip
    from motion.gantry import Gantry
    from table.laying import Bounds, Dimensions

    from robot.hand import Hand


def parts(values: Values, state: Json, report: Report) -> tuple[Scene, Carrier]:
    from motion import assembly

    gantry = assembly.build(values, report, state and state.get("gantry"))
    return around(gantry, sensors_of(values, report, gantry.grip), values)


def around(gantry: Gantry, sensors: Sensors | None, values: Values) -> tuple[Scene, Carrier]:
    hand = hand_of(values, sensors) if sensors else None
    dimensions = dimensions_of(values, gantry.bounds)
    carrier = Carrier(gantry, sensors, values["pickup_retries"])
    return Scene(gantry, hand, dimensions, lay(dimensions, "chess")), carrier


def dimensions_of(values: Values, bounds: Bounds) -> Dimensions:
    room = 0 if values["grip"] == "lift" else values["piece_mm"] + values["piece_gap_mm"]
    left, right = values["parking_left"], values["parking_right"]
    first, second = values["feed_first"], values["feed_second"]
    feeds = left if first is None else first, right if second is None else second
    sizes = values["square_mm"], room, values["lag_mm"], values["short_mm"] if room else 0
    beside = (left, right), feeds, tuple(drop_points(values))
    return sizes, bounds, beside, values["spare_queens"], values["sensors"] != "none"


def hand_of(values: Values, sensors: Sensors) -> Hand:
    with TemporaryImports(keep=True):
        from robot.hand import Hand

        kind = Hand
        if getattr(sensors, "coloured", False):
            from robot.colours import ColourHand  # unbudgeted

            kind = ColourHand
    hand = kind(sensors, values["settle_ms"], 1000 * values["promotion_s"])
    if values["confirm_moves"]:
        hand.confirms = True
    return hand


def sensors_of(values: Values, report: Report, grip: Grip | None = None) -> Sensors | None:
    """A machine holds the code of its own wiring only."""
    kind, order = values["sensors"], values["sensor_map"]
    if kind == "none":
        return None
    if values["sensor_analog"]:
        from hardware import analog_wiring

        return analog_wiring.sensors(values, grip)
    with TemporaryImports(keep=True):
        if kind == "mcp23017":
            from hardware.expanders import ExpandedSensors  # unbudgeted

            return ExpandedSensors(i2c(values), values["sensor_expanders"], order, report)
        data, wait = inputs(values["sensor_data_pins"]), settle_us(values)
        if kind.startswith("74"):
            from hardware.registers import ShiftedSensors  # unbudgeted

            clock = outputs(values["sensor_clock_pin"])[0]
            load = optional(outputs([(number, True) for number, _ in values["sensor_load_pin"]]))
            rows = values["sensor_select_pins"] + values["sensor_latch_pin"]
            lines = outputs(rows if "595" in kind else [])
            return ShiftedSensors(clock, load, lines, data, order, wait)
        from hardware.sensors import SelectedSensors

    address = outputs([] if kind == "matrix" else values["sensor_address_pins"])
    select = outputs(values["sensor_select_pins"])
    changes = gray_changes(len(address))
    return SelectedSensors(address, changes, select or (None,), data, order, wait)
