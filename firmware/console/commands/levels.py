"""`calibrate levels` and `calibrate learn`: what analog sensors read, and what that is to mean."""

from base.arguments import integer, is_integer
from base.errors import Refused
from config.settings import Sources, not_saved
from hardware import levels as record
from micropython import const
from motion.survey import Survey

from console.commands.machine import robot_of, trials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task, Values
    from config.current import Settings
    from play.controller import GameController

_CHANNELS = const(64)
_SCANS = const(8)
_IN_A_LINE = const(16)


def measure(controller: GameController, settings: Settings) -> Task:
    from hardware.analog_wiring import inputs

    lines = inputs(_analog_machine(settings))
    totals, least, most = [0] * _CHANNELS, [record.TOP] * _CHANNELS, [0] * _CHANNELS
    for _ in range(_SCANS):
        yield 0
        for channel, level in enumerate(lines.read()):
            count = level >> record.SHIFT
            totals[channel] += count
            least[channel], most[channel] = min(least[channel], count), max(most[channel], count)
    for first in range(0, _CHANNELS, _IN_A_LINE):
        means = [str(round(total / _SCANS)) for total in totals[first : first + _IN_A_LINE]]
        controller.report("levels %d %s" % (first, " ".join(means)))
    controller.report("noise %d" % max([high - low for low, high in zip(least, most)]))


def learn(controller: GameController, settings: Settings, channel: str, text: str) -> None:
    """They gather in the gantry's survey. Outside a trial, the last channel has them stored."""
    robot = robot_of(controller)
    if not robot:
        raise Refused("setting", "this table has no analog sensors: see `get sensor_analog`")
    first = integer(channel, 0, _CHANNELS - 1, "the channel")
    survey = robot.gantry.survey or Survey()
    if first not in (0, len(survey.levels)):
        raise Refused("calibration", "the next channel is %d" % len(survey.levels))
    learnt = survey.levels[:first] + [_pair(each) for each in text.split("/")]
    if len(learnt) > _CHANNELS:
        raise Refused("argument", "there are only %d channels" % _CHANNELS)
    survey.levels, robot.gantry.survey = learnt, survey
    if len(learnt) == _CHANNELS and controller.trial is None:
        store(controller, settings, learnt)


def gathered(controller: GameController) -> list[tuple[int, int]]:
    robot = robot_of(controller)
    survey = robot and robot.gantry.survey
    if not survey or len(survey.levels) < _CHANNELS:
        raise Refused("calibration", "not every channel has its levels; see `calibrate learn`")
    return survey.levels


def store(controller: GameController, settings: Settings, learnt: list[tuple[int, int]]) -> None:
    """And put them in force."""
    robot = robot_of(controller)
    assert robot
    robot.gantry.survey = None
    empty, thresholds = [[pair[index] for pair in learnt] for index in (0, 1)]
    try:
        record.save(controller.profile, _analog_machine(settings), empty, thresholds)
    except OSError as error:
        raise not_saved(error)
    trials().rebuild(settings, [])


def _analog_machine(settings: Settings) -> Values:
    sources = Sources(settings.overrides)
    values = {} if sources.profile() == "none" else sources.machine_values(("wiring", "table"))
    if not values or not values["sensor_analog"] or values["sensors"] == "none":
        raise Refused("setting", "this table has no analog sensors: see `get sensor_analog`")
    return values


def _pair(text: str) -> tuple[int, int]:
    empty, _, threshold = text.partition(",")
    whole = is_integer(empty, 0, record.TOP) and is_integer(threshold, -record.TOP, record.TOP)
    if not (whole and record.is_sound(int(empty), int(threshold))):
        raise Refused(
            "argument",
            "a channel takes its empty level and its threshold, as in 2048,-300; the level and "
            "their sum lie between 0 and %d" % record.TOP,
        )
    return int(empty), int(threshold)
