"""A gantry on the stand-in pins, and a loop that runs its tasks as the console does."""

import time

from hardware import watchdog
from machines import values
from motion import assembly, jogging
from rig.bus import bus

NO_SWITCHES = {"switch_x_pin": "none", "switch_y_pin": "none", "home_x": 0, "home_y": 0}


def assemble(settings, saved=None):
    """A gantry whose `said` collects its lines."""
    said = []
    gantry = assembly.build(settings, lambda line, *event: said.append(line), saved)
    gantry.said, gantry.settings = said, settings
    return gantry


def build(profile, **changes):
    """A homed gantry without switches."""
    gantry = assemble(values(profile, **dict(NO_SWITCHES, **changes)))
    run(gantry, jogging.home(gantry))
    return gantry


def run(gantry, task, for_ms=None):
    """To the task's end, or for that long; returns the ms taken."""
    started = time.ticks_ms()
    for ms in task:
        time.sleep_ms(ms)
        watchdog.feed()
        gantry.service()
        if for_ms and time.ticks_diff(time.ticks_ms(), started) >= for_ms:
            break
    return time.ticks_diff(time.ticks_ms(), started)


def idle(gantry, ms, step=10):
    for _ in range(ms // step):
        time.sleep_ms(step)
        watchdog.feed()
        gantry.service()


class Probe:
    """Records (us, pin, level) for every edge on some pins."""

    def __init__(self, pins):
        self._edges = []
        bus.log(list(pins), self._read)

    def _read(self, words):
        for at in range(0, len(words), 2):
            self._edges.append((words[at], words[at + 1] >> 1, words[at + 1] & 1))

    def take(self):
        bus.flush()
        edges, self._edges = self._edges, []
        return edges
