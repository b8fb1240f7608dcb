"""Analog sensors: each channel's square, its empty level, and the threshold for a piece."""

import statistics
from typing import NamedTuple

from mcuchess.calibration.machine import Machine
from mcuchess.problems import Problem

CHANNELS = 64

_TOP = 4095
_RAIL = 120  # counts from either end, where no working sensor rests
_FIVE_VOLTS = 0.7 * _TOP  # a sensor rests at half its supply, so on 5 V at 0.76 of the range
_LEAST_SIGNAL = 40
_THRESHOLD = 0.35  # of a piece's signal, so that it may stand off the centre
_HIGHEST_THRESHOLD = 0.6
_RELEASE = 0.75  # of the threshold: below this the board takes a square as empty again
_NEIGHBOURS = 4
_IN_A_LINE = 8


class Reading(NamedTuple):
    levels: list[int]
    noise: int  # the most that one channel wavered


def read(machine: Machine) -> Reading:
    lines = [line.split() for line in machine.command("calibrate levels")]
    levels = [int(word) for words in lines if words[0] == "levels" for word in words[2:]]
    return Reading(levels, next(int(words[1]) for words in lines if words[0] == "noise"))


def learn_lines(empty: list[int], thresholds: list[int]) -> list[str]:
    pairs = [f"{level},{threshold}" for level, threshold in zip(empty, thresholds, strict=True)]
    return [
        f"calibrate learn {first} {'/'.join(pairs[first : first + _IN_A_LINE])}"
        for first in range(0, CHANNELS, _IN_A_LINE)
    ]


class Levels:
    """Starts from the empty board, and is then shown one piece on each square."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._signals: dict[int, int] = {}  # by channel
        self._crosstalk: list[int] = []  # for each square, the most that another felt its piece
        self._own = 0  # the signal of the machine's magnet at rest
        builder, gantry = machine.builder, machine.get("gantry") == "on"
        aside = "Push the carriage to a corner of the squares, as far from a centre as it goes."
        if gantry:
            machine.forget_position()
            builder.wait("aside", aside)
        self._empty, self._noise = read(machine)
        self._check_empty()
        if gantry:
            builder.wait("push", "Push it until its magnet is at the centre of d4.", "d4")
            self._own = max(map(abs, self._changes()))
            builder.wait("aside", "Push it back to that corner.")
        builder.say("Take the white piece that has the weakest magnet.")

    def closed(self) -> list[int]:
        """The channels that show a piece now."""
        changes = self._changes()
        sizes = sorted(map(abs, changes))
        least = max(_LEAST_SIGNAL, 2 * self._noise, sizes[-1] / 2)
        closed = [channel for channel, change in enumerate(changes) if abs(change) >= least]
        if len(closed) == 1:
            self._signals[closed[0]] = changes[closed[0]]
            self._crosstalk.append(sizes[-2])
        return closed

    def find_colours(self, found: dict[int, str]) -> None:
        """Whether a black piece shows the other pole."""
        builder = self._machine.builder
        while True:
            builder.wait("black", "Take it off, and put a black piece on d5.", "d5")
            changes = self._changes()
            (channel,) = (channel for channel, square in found.items() if square == "d5")
            share = changes[channel] / self._signals[channel]
            if abs(share) > _HIGHEST_THRESHOLD:
                break
            builder.say(
                f"It gives {abs(share):.0%} of the white piece's signal. Centre it; or, if its "
                "magnet is the weaker, begin again with a white piece that is as weak."
            )
        if share < 0 and self._machine.get("gantry") == "on":
            raise Problem(
                "the black piece's magnet faces the other way, so the machine's would repel it",
                "Turn the magnets until all face the same way.",
            )
        self._machine.set_temporary({"sensor_colours": "on" if share < 0 else "off"})
        if share < 0:
            builder.say("Black's magnets face the other way, so the board will see colours.")

    def teach(self, found: dict[int, str]) -> None:
        """An empty square must read as empty with all that can disturb it at once."""
        disturbance = self._own + self._noise + _NEIGHBOURS * statistics.median(self._crosstalk)
        thresholds = []
        for channel in range(CHANNELS):
            signal = self._signals[channel]
            threshold = max(_THRESHOLD * abs(signal), disturbance / _RELEASE)
            if threshold > _HIGHEST_THRESHOLD * abs(signal):
                raise Problem(
                    f"a piece on {found[channel]} gives {abs(signal)} counts, too few beside "
                    f"{disturbance:.0f} from noise, neighbours and the machine's magnet "
                    f"({self._own})",
                    "Use stronger magnets in the pieces, bring the sensors nearer to them, or "
                    "keep the machine's magnet further away at rest.",
                )
            thresholds.append(round(threshold if signal > 0 else -threshold))
        for line in learn_lines(self._empty, thresholds):
            self._machine.command(line)
        sizes = [abs(signal) for signal in self._signals.values()]
        self._machine.builder.say(
            f"A piece gives {min(sizes)} to {max(sizes)} counts of {_TOP}, and all that disturbs "
            f"an empty square {disturbance:.0f}."
        )

    def _changes(self) -> list[int]:
        return [
            now - then for now, then in zip(read(self._machine).levels, self._empty, strict=True)
        ]

    def _check_empty(self) -> None:
        if statistics.median(self._empty) > _FIVE_VOLTS:
            raise Problem(
                "the sensors rest at over 2.3 V, as they do on 5 V, and a piece could then drive "
                "the pin past 3.3 V",
                "Switch off. Run them on 3.3 V, or divide each data line and set sensor_divider.",
            )
        if dead := [at for at, level in enumerate(self._empty) if not _RAIL < level < _TOP - _RAIL]:
            raise Problem(
                f"{len(dead)} channels rest at an end of the ADC's range: "
                + " ".join(map(str, dead[:8])),
                "Check their supply and wiring, the polarity of sensor_select_pins, and that "
                "sensor_settle_us lets a row power up.",
            )
