"""A gantry's switches and buttons, filtered against the spikes that motor cables put on them.

An input that reads otherwise than before is put to a vote: it is sampled until it has spent
VOTE_US at one level, which wins. So a shorter glitch neither counts nor hides a real change. All
inputs are sampled in the same vote, so however noisy the others are, none waits for its turn.

A board has one gantry, so the inputs belong to the module. Nothing here allocates.
"""

from time import sleep_us, ticks_diff, ticks_us

from micropython import const

from hardware.pins import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

VOTE_US = const(5000)
_SAMPLE_US = const(100)  # between samples; less than a tick, since a sleep holds the timer up
_WEIGHT_US = const(1300)  # the most that one sample counts for, when the CPU is busy

_inputs: list["Filtered"] = []
_running: Callable[[], bool] = bool


class Filtered(Line):
    def __init__(self, line: Line) -> None:
        super().__init__(line.number, line.inverted, line.pin)
        self.level = line.pin()
        self.against_us = 0  # of the vote under way, spent at the other level
        _inputs.append(self)

    def on(self) -> bool:
        """While the motors run, as `refresh` last found it."""
        if self.pin() != self.level and not _running():
            _vote()
        return self.level != self.inverted


def begin(running: Callable[[], bool]) -> None:
    """Forget the last gantry's inputs. `running` tells when this one's motors run."""
    global _running
    _running = running
    _inputs.clear()


def refresh() -> None:
    """Look at every input. It takes twice VOTE_US at most, and no time if none has changed."""
    for line in _inputs:
        if line.pin() != line.level:
            _vote()
            return


def _vote() -> None:
    spent, last, undecided = 0, ticks_us(), True
    while undecided:
        sleep_us(_SAMPLE_US)
        now = ticks_us()
        weight, last, undecided = min(ticks_diff(now, last), _WEIGHT_US), now, False
        spent += weight
        for line in _inputs:
            if line.pin() != line.level:
                line.against_us += weight
            if line.against_us <= VOTE_US and spent - line.against_us <= VOTE_US:
                undecided = True
    for line in _inputs:
        line.level ^= 2 * line.against_us > spent
        line.against_us = 0
