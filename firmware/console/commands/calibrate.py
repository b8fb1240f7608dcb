"""`calibrate STEP`: the steps of a first power-up, which `mcuchess calibrate` strings together."""

from base.arguments import choice, decimal
from base.errors import Locked, Refused
from config.facts import WIRING
from magnet import pause
from micropython import const
from motion import jogging
from motion.facts import (
    BAD_BELT_DISTANCE,
    BAD_MOTOR,
    BAD_PART,
    BAD_SQUARE,
    BAD_WAY,
    CALIBRATED,
    CHANNELS,
    INPUTS,
    NO_SUCH_STEP,
    NOT_HOMED,
    NOT_ONE_SENSOR,
    POINTS,
    POSITION,
    SENSOR_MAPPED,
    STEP_HELP,
    STEP_USAGE,
    TOO_MANY_POINTS,
)
from motion.survey import Survey

from console.commands.machine import gantry_of, robot_of, sensors_of, trials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Task
    from config.current import Settings
    from motion.kinematics import Point
    from play.turns import Turns
    from protocol.links import Links

_MOST_POINTS = const(16)
_PULSE_SECONDS = const(1)
_WITHOUT_GANTRY = "wiring unlock channels sensor light cancel"


def calibrate(turns: Turns, links: Links, settings: Settings, args: str) -> Task | None:
    words = args.lower().split()
    for word, usage, step in _STEPS:
        if not words:
            turns.report(STEP_HELP, word, usage)
        elif word == words[0]:
            most = len(usage.split())
            if not most - usage.count("[") <= len(words) - 1 <= most:
                raise Refused(STEP_USAGE, word, usage)
            if isinstance(step, str):
                getattr(trials(), step)(turns, settings, *words[1:])
                return None
            if word not in _WITHOUT_GANTRY.split():
                gantry_of(turns)
            return step(_Steps(turns, links, settings), *words[1:])
    if words:
        raise Refused(NO_SUCH_STEP)
    return None


class _Steps:
    def __init__(self, turns: Turns, links: Links, settings: Settings) -> None:
        self._turns = turns
        self._links = links
        self._settings = settings
        robot = robot_of(turns)
        self._gantry = robot.gantry if robot else gantry_of(turns)
        self._turned = 63 * bool(robot and robot.scene.table.turned)  # maps are as it was built
        self._report = turns.report

    def inputs(self) -> None:
        gantry = self._gantry
        lines = (gantry.estop, gantry.supply, gantry.signals.button)
        named = zip(("estop", "supply", "button"), lines)
        states = [
            (name, line.on()) for name, line in zip(("switch_x", "switch_y"), gantry.switches)
        ]
        limits = [stop for stop in gantry.stops if stop not in gantry.switches]
        states += [("limit_%d" % at, stop.on()) for at, stop in enumerate(limits, 1)]
        self._report(INPUTS, states + [(name, line.on()) for name, line in named if line])

    def wiring(self) -> None:
        from config import cautions
        from config.settings import Sources

        for caution in cautions.find(Sources(self._settings.overrides).machine_values()):
            self._report(WIRING, Refused(*caution))

    def drivers(self) -> None:
        from config.settings import Sources
        from hardware import drivers

        values = Sources(self._settings.overrides).machine_values()
        drivers.read_back(self._gantry.drivers, values, self._report)

    def unlock(self) -> None:
        self._gantry.clear()

    def pulse(self, name: str) -> Task:
        grip, signals = self._gantry.grip, self._gantry.signals
        coils = {coil.name: coil for coil in grip.coils}
        lines = {"buzzer": signals.buzzer, "lamp": signals.light}
        names = (list(coils) or ["servo"]) + [word for word in lines if lines[word]]
        choice(name, "|".join(sorted(names)), BAD_PART)
        if self._gantry.alarm != "supply":  # polarity is checked before the supply is first on
            jogging.check_unlocked(self._gantry)
        if line := lines.get(name):
            try:
                line.set(True)
                yield from pause(_PULSE_SECONDS)
            finally:
                line.set(False)
            return
        try:
            if coil := coils.get(name):
                yield from grip.cool()
                coil.on()
            else:
                yield from grip.pick()
            yield from pause(
                min(_PULSE_SECONDS, coil.deadline_ms / 2000) if coil else _PULSE_SECONDS
            )
        finally:
            grip.off()
        yield from pause(max(grip.seconds, grip.travel))

    def motor(self, name: str, distance: str) -> Task:
        motor = "ab".index(choice(name, "a|b", BAD_MOTOR))
        mm = decimal(distance, -50, 50, BAD_BELT_DISTANCE)
        carriage = self._gantry.carriage
        target = list(carriage.aim)
        target[motor] += mm * carriage.frame.per_mm[motor]
        return jogging.move_blind(self._gantry, (target[0], target[1]))

    def channels(self) -> None:
        self._report(CHANNELS, self._closed_channels())

    def sensor(self, name: str) -> None:
        square, closed = _parse_square(name), self._closed_channels()
        squares = [each ^ self._turned for each in sensors_of(self._turns).order]
        if len(closed) != 1:
            raise Refused(NOT_ONE_SENSOR, closed)
        # Swapping keeps every square in the map, so the steps can be taken in any order.
        channel, former = closed[0], squares.index(square)
        if channel != former:
            squares[former], squares[channel] = squares[channel], square
            names = ["abcdefgh"[each % 8] + str(each // 8 + 1) for each in squares]
            self._change({"sensor_map": "".join(names)})
        self._report(SENSOR_MAPPED, name, channel)

    def light(self, number: str, place: str = "") -> None:
        from console.commands import lights

        lights.light(self._turns, self._links, self._settings, number, place)

    def square(self, name: str, way: str = "") -> Task:
        square, gantry = _parse_square(name), self._gantry
        side = -1 if way and choice(way, "back", BAD_WAY) else 1
        yield from gantry.prepare()
        survey = self._survey()
        survey.side = side
        x, y = self._centre(square)
        if survey.last and survey.last[0] == square:  # where it was just found
            x, y = survey.last[1]
        yield from jogging.arrive(gantry, x, y)
        self._report(POSITION, gantry.position)

    def point(self, name: str) -> None:
        from motion import calibration

        square, position = _parse_square(name), self._position()
        survey = self._survey()
        new = calibration.sighting(self._gantry.carriage, square)
        # A square that is recorded again from the same side replaces its first record.
        kept = [old for old in survey.sightings if (old[0], old[1][2:]) != (square, new[1][2:])]
        if len(kept) == _MOST_POINTS:
            raise Refused(TOO_MANY_POINTS, _MOST_POINTS)
        survey.sightings, survey.side, survey.last = kept + [new], 0, (square, position)
        self._report(POINTS, len(kept) + 1)

    def solve(self) -> None:
        from motion import calibration

        self._position()
        carriage, sightings = self._gantry.carriage, self._survey().sightings
        found, worst = calibration.solve(carriage, sightings, self._pitch())
        texts = {key: _rounded(value, 5 if key[0] == "s" else 3) for key, value in found.items()}
        self._change(texts)
        self.cancel()
        self._report(CALIBRATED, texts, worst)

    def cancel(self) -> None:
        self._gantry.survey = None

    def travel(self, start: str, end: str) -> Task:
        return jogging.stroke(self._gantry, *self._way(start, end))

    def carry(self, start: str, end: str) -> Task:
        from config.settings import Sources

        lag = Sources(self._settings.overrides).machine_values()["lag_mm"]
        return jogging.carry(self._gantry, *self._way(start, end), lag)

    def _way(self, start: str, end: str) -> tuple[Point, Point]:
        return self._centre(_parse_square(start)), self._centre(_parse_square(end))

    def _centre(self, square: int) -> Point:
        return square % 8 * self._pitch(), square // 8 * self._pitch()

    def _closed_channels(self) -> list[int]:
        sensors = sensors_of(self._turns)
        reading = sensors.scan()
        return [channel for channel, square in enumerate(sensors.order) if reading[square]]

    def _change(self, texts: dict[str, str]) -> None:
        trials().change(self._turns, self._settings, texts)

    def _survey(self) -> Survey:
        survey = self._gantry.survey = self._gantry.survey or Survey()
        return survey

    def _pitch(self) -> float:
        robot = robot_of(self._turns)
        assert robot
        return robot.scene.square_mm

    def _position(self) -> Point:
        if position := self._gantry.position:
            return position
        raise Locked(NOT_HOMED)


# Each step's word, what follows it, and its method or the name of its function in trial.py.
_STEPS: tuple[tuple[str, str, Callable[..., Task | None] | str], ...] = (
    ("inputs", "", _Steps.inputs),
    ("wiring", "", _Steps.wiring),
    ("drivers", "", _Steps.drivers),
    ("unlock", "", _Steps.unlock),
    ("pulse", "PART", _Steps.pulse),
    ("motor", "a|b MM", _Steps.motor),
    ("sensor", "SQUARE", _Steps.sensor),
    ("light", "N|off [PLACE]", _Steps.light),
    ("square", "SQUARE [back]", _Steps.square),
    ("point", "SQUARE", _Steps.point),
    ("solve", "", _Steps.solve),
    ("cancel", "", _Steps.cancel),
    ("channels", "", _Steps.channels),
    ("travel", "SQUARE SQUARE", _Steps.travel),
    ("carry", "SQUARE SQUARE", _Steps.carry),
    ("begin", "", "begin"),
    ("try", "", "try_staged"),
    ("keep", "STEP", "keep"),
    ("forget", "STEP", "forget"),
    ("steps", "", "steps"),
)


def _rounded(value: float, places: int) -> str:
    return "%.*f" % (places, round(value, places) or 0)  # never -0.000


def _parse_square(name: str) -> int:
    if len(name) != 2 or name[0] not in "abcdefgh" or name[1] not in "12345678":
        raise Refused(BAD_SQUARE)
    return "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)
