"""`calibrate STEP`: the steps of a first power-up, which `mcuchess calibrate` strings together."""

from base.arguments import choice, decimal
from base.errors import Locked, Refused
from base.events import POSITION_UNKNOWN
from magnet import pause
from micropython import const
from motion import jogging
from motion.survey import Survey

from console.commands import command
from console.commands.machine import gantry_of, robot_of, sensors_of, trials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from base.types import Task
    from config.current import Settings
    from motion.kinematics import Point
    from play.controller import GameController
    from protocol.links import Links

    Method = TypeVar("Method")

_MOST_POINTS = const(16)
_PULSE_SECONDS = const(1)
_WITHOUT_GANTRY = "wiring unlock channels levels learn sensor light cancel"
_STEPS: list[tuple[str, str, Any]] = []  # usage, help and method


@command("calibrate [STEP]", "the steps of a first power-up; alone, it lists them")
def calibrate(
    controller: GameController, links: Links, settings: Settings, args: str
) -> Task | None:
    words = args.lower().split()
    for usage, meaning, step in _STEPS:
        word = usage.split()[0]
        if not words:
            controller.report("  calibrate %-21s %s" % (usage, meaning))
        elif word == words[0]:
            most = usage.count(" ")
            if not most - usage.count("[") <= len(words) - 1 <= most:
                raise Refused("argument", "use: calibrate " + usage)
            if not step:
                trials().STEPS[word](controller, settings, *words[1:])
                return None
            if word not in _WITHOUT_GANTRY.split():
                gantry_of(controller)
            task: Task | None = step(_Steps(controller, links, settings), *words[1:])
            return task
    if words:
        raise Refused("argument", "there is no such step; `calibrate` alone lists them")
    return None


def _step(usage: str, meaning: str) -> Callable[[Method], Method]:
    """Declares a step. Its usage is its word and what follows that."""

    def declare(method: Method) -> Method:
        _STEPS.append((usage, meaning, method))
        return method

    return declare


class _Steps:
    def __init__(self, controller: GameController, links: Links, settings: Settings) -> None:
        self._controller = controller
        self._links = links
        self._settings = settings
        robot = robot_of(controller)
        self._gantry = robot.gantry if robot else gantry_of(controller)
        self._turned = 63 * bool(robot and robot.scene.table.turned)  # maps are as it was built
        self._report = controller.report

    @_step("inputs", "show the switches, the emergency stop, the supply and the button")
    def inputs(self) -> None:
        gantry = self._gantry
        lines = (gantry.estop, gantry.supply, gantry.signals.button)
        named = zip(("estop", "supply", "button"), lines)
        states = [
            (name, line.on()) for name, line in zip(("switch_x", "switch_y"), gantry.switches)
        ]
        limits = [stop for stop in gantry.stops if stop not in gantry.switches]
        states += [("limit_%d" % at, stop.on()) for at, stop in enumerate(limits, 1)]
        states += [(name, line.on()) for name, line in named if line]
        self._report(
            "inputs" + "".join([" %s %s" % (name, ("off", "on")[on]) for name, on in states])
        )

    @_step("wiring", "list the pins that need a resistor, or a check with the board unplugged")
    def wiring(self) -> None:
        from config import cautions
        from config.settings import Sources

        for _, caution in cautions.find(Sources(self._settings.overrides).machine_values()):
            self._report("wiring " + caution)

    @_step("drivers", "ask each TMC2209 for its address, microsteps and current")
    def drivers(self) -> None:
        from config.settings import Sources
        from hardware import drivers

        values = Sources(self._settings.overrides).machine_values()
        drivers.read_back(self._gantry.drivers, values, self._report)

    @_step("unlock", "clear an alarm, and move nothing")
    def unlock(self) -> None:
        self._gantry.clear()

    @_step("pulse PART", "switch magnet, solenoid, servo, buzzer or lamp on for a second")
    def pulse(self, name: str) -> Task:
        grip, signals = self._gantry.grip, self._gantry.signals
        coils = {coil.name: coil for coil in grip.coils}
        lines = {"buzzer": signals.buzzer, "lamp": signals.light}
        names = (list(coils) or ["servo"]) + [word for word in lines if lines[word]]
        choice(name, "|".join(sorted(names)), "on this machine, the part")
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

    @_step("motor a|b MM", "turn one motor by up to 50 mm of belt, ignoring the limits")
    def motor(self, name: str, distance: str) -> Task:
        motor = "ab".index(choice(name, "a|b", "the motor"))
        mm = decimal(distance, -50, 50, "the distance")
        carriage = self._gantry.carriage
        target = list(carriage.aim)
        target[motor] += mm * carriage.frame.per_mm[motor]
        return jogging.move_blind(self._gantry, (target[0], target[1]))

    @_step("sensor SQUARE", "map the only sensor that is closed to this square")
    def sensor(self, name: str) -> None:
        square, closed = _parse_square(name), self._closed_channels()
        squares = [each ^ self._turned for each in sensors_of(self._controller).order]
        if len(closed) != 1:
            raise Refused(
                "calibration",
                "one piece must stand alone on the board, but %d channels are closed%s"
                % (len(closed), ":" + _listed(closed[:8]) if closed else ""),
            )
        # Swapping keeps every square in the map, so the steps can be taken in any order.
        channel, former = closed[0], squares.index(square)
        if channel != former:
            squares[former], squares[channel] = squares[channel], square
            names = ["abcdefgh"[each % 8] + str(each // 8 + 1) for each in squares]
            self._change({"sensor_map": "".join(names)})
        self._report("sensor %s channel %d" % (name, channel))

    @_step("light N|off [PLACE]", "light that LED alone; with its square or corner, store that")
    def light(self, number: str, place: str = "") -> None:
        from console.commands import lights

        lights.light(self._controller, self._links, self._settings, number, place)

    @_step("square SQUARE [back]", "go there; until `point`, jogs arrive from one side")
    def square(self, name: str, way: str = "") -> Task:
        square, gantry = _parse_square(name), self._gantry
        side = -1 if way and choice(way, "back", "the word after the square") else 1
        yield from gantry.prepare()
        survey = self._survey()
        survey.side = side
        x, y = self._centre(square)
        if survey.last and survey.last[0] == square:  # where it was just found
            x, y = survey.last[1]
        yield from jogging.arrive(gantry, x, y)
        self._report(jogging.position_line(gantry))

    @_step("point SQUARE", "record that the carriage is on this square's centre")
    def point(self, name: str) -> None:
        from motion import calibration

        square, position = _parse_square(name), self._position()
        survey = self._survey()
        new = calibration.sample(self._gantry.carriage, square)
        # A square that is recorded again from the same side replaces its first record.
        kept = [old for old in survey.samples if (old[0], old[1][2:]) != (square, new[1][2:])]
        if len(kept) == _MOST_POINTS:
            raise Refused("limit", "a calibration takes at most %d points" % _MOST_POINTS)
        survey.samples, survey.side, survey.last = kept + [new], 0, (square, position)
        self._report("points %d" % (len(kept) + 1))

    @_step("solve", "work the calibration out from three or more points, and store it")
    def solve(self) -> None:
        from motion import calibration

        self._position()
        carriage, samples = self._gantry.carriage, self._survey().samples
        found, worst = calibration.solve(carriage, samples, self._pitch())
        texts = {key: _rounded(value, 5 if key[0] == "s" else 3) for key, value in found.items()}
        self._change(texts)
        self.cancel()
        listed = " ".join([key + " " + texts[key] for key in sorted(texts)])
        self._report("calibration %s worst_mm %.2f" % (listed, worst))

    @_step("cancel", "forget the points")
    def cancel(self) -> None:
        self._gantry.survey = None

    @_step("channels", "list the sensors' channels that are closed")
    def channels(self) -> None:
        self._report("channels" + _listed(self._closed_channels()))

    @_step("levels", "show each analog channel's level, and the most that one of them wavers")
    def levels(self) -> Task:
        from console.commands import levels

        return levels.measure(self._controller, self._settings)

    @_step("learn CHANNEL LEVELS", "from that channel on, take EMPTY,THRESHOLD/... for each")
    def learn(self, channel: str, text: str) -> None:
        from console.commands import levels

        levels.learn(self._controller, self._settings, channel, text)

    @_step("travel SQUARE SQUARE", "go to the first, and from there to the second at travel speed")
    def travel(self, start: str, end: str) -> Task:
        return jogging.stroke(self._gantry, *self._way(start, end))

    @_step("carry SQUARE SQUARE", "move a piece in a straight line, outside the game")
    def carry(self, start: str, end: str) -> Task:
        from config.settings import Sources

        lag = Sources(self._settings.overrides).machine_values()["lag_mm"]
        return jogging.carry(self._gantry, *self._way(start, end), lag)

    def _way(self, start: str, end: str) -> tuple[Point, Point]:
        return self._centre(_parse_square(start)), self._centre(_parse_square(end))

    def _centre(self, square: int) -> Point:
        return square % 8 * self._pitch(), square // 8 * self._pitch()

    def _closed_channels(self) -> list[int]:
        sensors = sensors_of(self._controller)
        reading = sensors.scan()
        return [channel for channel, square in enumerate(sensors.order) if reading[square]]

    def _change(self, texts: dict[str, str]) -> None:
        trials().change(self._controller, self._settings, texts)

    def _survey(self) -> Survey:
        survey = self._gantry.survey = self._gantry.survey or Survey()
        return survey

    def _pitch(self) -> float:
        robot = robot_of(self._controller)
        assert robot
        return robot.scene.square_mm

    def _position(self) -> Point:
        if position := self._gantry.position:
            return position
        raise Locked("locked", "the carriage's position is unknown; send home", POSITION_UNKNOWN)


# These are trial.py's, which is loaded only for them.
_step("begin", "begin a trial, which lasts as long as the lease")(None)
_step("try", "put the staged settings in force, and do not store them")(None)
_step("keep STEP", "store what is on trial, and that this step of the wizard has passed")(None)
_step("forget STEP", "count this step of the wizard as untried")(None)
_step("steps", "list the wizard's steps, each passed or untried")(None)


def _listed(channels: list[int]) -> str:
    return "".join([" %d" % channel for channel in channels])


def _rounded(value: float, places: int) -> str:
    return "%.*f" % (places, round(value, places) or 0)  # never -0.000


def _parse_square(name: str) -> int:
    if len(name) != 2 or name[0] not in "abcdefgh" or name[1] not in "12345678":
        raise Refused("argument", "a square is a1 to h8")
    return "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)
