"""A trial: changes of the machine that are in force, but stored only once their step has passed.

They are held as `use` holds its values, under a lease. So whatever becomes of the program that
began the trial, the board goes back to what is stored.
"""

from binascii import crc32

from base import storage
from base.arguments import choice
from base.errors import Refused
from base.heap import FOR_SCHEMAS, make_room
from config.settings import Sources, not_saved
from motion import checks

from console.commands.machine import robot_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from base.types import Values
    from config.current import Settings
    from play.controller import GameController

_COILS = "grip magnet_pin lift_pin servo_pin servo_grip_deg servo_free_deg"
_MOTORS = (
    "kinematics driver motor_a_pins motor_b_pins motor_a_reverse motor_b_reverse "
    "steps_per_mm_a steps_per_mm_b microsteps"
)
_PLACES = _MOTORS + " square_mm home_x home_y origin_x origin_y scale_x scale_y skew_x skew_y"
_SPEEDS = "speed acceleration travel_speed travel_acceleration jump_speed tick_hz"

# Each step, and the settings that it tests. Stored checksums cover these lists, in this order.
_TESTED = (
    ("safety", "estop_pin"),
    ("coils", _COILS),
    ("motors", _MOTORS),
    ("switches", "switch_x_pin switch_y_pin limit_pins"),
    ("sensors", "sensors sensor_map sensor_address_pins sensor_select_pins sensor_data_pins"),
    ("lights", "lights lights_pins lights_map"),
    ("sizes", "square_mm piece_mm home_x home_y"),
    ("squares", _PLACES),
    ("speeds", _MOTORS + " " + _SPEEDS),
    ("queens", "spare_queens"),
    ("piece", _PLACES + " " + _COILS + " " + _SPEEDS + " lag_mm magnet_hold magnet_seconds"),
)


def begin(controller: GameController, settings: Settings) -> None:
    if not controller.lease:
        raise Refused("calibration", "a trial lasts as long as a lease; send lease SECONDS first")
    controller.game.demo = 0
    controller.trial = controller.trial or []


def try_staged(controller: GameController, settings: Settings) -> None:
    staged, settings.staged = settings.staged, {}
    _keys(controller)
    profile = staged.get("profile", controller.profile).lower()
    if profile != controller.profile or "magnet_pin" in staged or "lift_pin" in staged:
        _withdraw(profile, "coils")  # before any line is driven by a guess
    change(controller, settings, staged)


def change(controller: GameController, settings: Settings, texts: Mapping[str, str]) -> None:
    """On trial if there is one; else stored."""
    from config import configure

    configure.change(settings, texts, controller.trial is None)
    if controller.trial is not None:
        controller.trial += [key for key in texts if key not in controller.trial]


def keep(controller: GameController, settings: Settings, step: str) -> None:
    """Store what is on trial, and then that the step has passed with it."""
    keys, values, overrides = _keys(controller), _machine(settings), settings.overrides
    step = _step(step, values)
    learnt = None
    if step == "sensors" and values["sensor_analog"]:
        from console.commands import levels

        learnt = levels.gathered(controller)  # a change of settings may build the gantry anew
    if keys:
        from config import configure

        # A value that has ended as it began is not stored, so it still follows the profile.
        rest = {key: overrides[key] for key in overrides if key == "profile" or key not in keys}
        stored = Sources(rest).machine_values()
        tried = [key for key in keys if key in overrides]
        changed = [key for key in tried if key not in stored or values[key] != stored[key]]
        configure.change(settings, {key: overrides[key] for key in changed})
        for key in tried:
            settings.overrides.pop(key, None)
        if "speed" in changed or "acceleration" in changed:  # the profile's travel gives way
            values = _machine(settings)
    assert controller.lease
    for key in keys:
        controller.lease[2].pop(key, None)  # or the lease's end would bring an earlier `use` back
    controller.trial = []
    if learnt:
        levels.store(controller, settings, learnt)
    passed = checks.of(controller.profile)
    passed[step] = _checksum(step, values)
    doubted = step == "coils" and passed.pop(checks.DOUBT, 0)
    _save(controller.profile, passed)
    if doubted:
        rebuild(settings, [])


def forget(controller: GameController, settings: Settings, step: str) -> None:
    if _withdraw(controller.profile, _step(step, _machine(settings))):
        rebuild(settings, [])


def end(controller: GameController, settings: Settings, own: dict[str, str]) -> None:
    """Go back to what is stored. `own` has the `use` values from before the lease."""
    keys, controller.trial = controller.trial, None
    if not keys:
        return
    robot = robot_of(controller)
    if robot and robot.gantry.carriage and set(keys) & set((_PLACES + " " + _SPEEDS).split()):
        alarm = robot.gantry.alarm
        robot.gantry.halt()  # the carriage has been counted in other steps, or may have lost some
        robot.gantry.alarm = alarm
    for key in keys:
        settings.overrides.pop(key, None)
        if key in own:
            settings.overrides[key] = own[key]
    rebuild(settings, keys)


def steps(controller: GameController, settings: Settings) -> None:
    values, passed = _machine(settings), checks.of(controller.profile)
    if values and values["sensor_analog"]:
        from hardware import levels

        if not levels.load(controller.profile, values):
            passed.pop("sensors", None)
    line = "steps"
    for step in _steps(values):
        line += (
            " " + step + (" passed" if passed.get(step) == _checksum(step, values) else " untried")
        )
    controller.report(line)


STEPS = {"begin": begin, "try": try_staged, "keep": keep, "forget": forget, "steps": steps}


def _keys(controller: GameController) -> list[str]:
    if controller.trial is None:
        raise Refused(
            "calibration", "there is no trial: it was never begun, or its lease has ended"
        )
    return controller.trial


def _machine(settings: Settings) -> Values:
    sources = Sources(settings.overrides)
    return {} if sources.profile() == "none" else sources.machine_values()


def _steps(values: Values) -> list[str]:
    """Those that this machine has the parts for."""
    if not values:
        return []
    gantry = values["gantry"]
    has = {
        "switches": gantry and (values["switch_x_pin"] or values["limit_pins"]),
        "sensors": values["sensors"] != "none",
        "lights": values["lights"] != "none",
        "queens": gantry and (values["parking_left"] or values["parking_right"]),
    }
    return [step for step, _ in _TESTED if has.get(step, gantry)]


def _step(word: str, values: Values) -> str:
    return choice(word, "|".join(_steps(values)), "on this machine, the step")


def _checksum(step: str, values: Values) -> int:
    tested = [values[key] for key in dict(_TESTED)[step].split()]
    if step == "sensors" and values["sensor_analog"]:
        tested.append(values["sensor_colours"])
    texts = ["%.5g" % value if isinstance(value, float) else str(value) for value in tested]
    return int(crc32(" ".join(texts).encode()) >> 2)  # a small integer on every chip


def _withdraw(profile: str, step: str) -> bool:
    """Says whether the coils have just come into doubt."""
    passed = checks.of(profile)
    passed.pop(step, None)
    doubts = step == "coils" and checks.DOUBT not in passed
    if doubts:
        passed[checks.DOUBT] = 1
    _save(profile, passed)
    return doubts


def _save(profile: str, passed: dict[str, int]) -> None:
    try:
        checks.save(profile, passed)
    except OSError as error:
        raise not_saved(error)


def rebuild(settings: Settings, keys: list[str]) -> None:
    """As a boot would, which takes a machine that `configure.change` might refuse to go back to."""
    common = settings.values
    values = common | _machine(settings) | {"profile": Sources(settings.overrides).profile()}
    make_room(FOR_SCHEMAS)
    try:
        settings.apply(values, keys, True)
    finally:
        settings.values = {key: settings.values[key] for key in common}
    if values["profile"] == "none":
        storage.remove("pins")
