"""The words for the steps of `calibrate`."""

from motion.facts import (
    BAD_BELT_DISTANCE,
    BAD_CHECK,
    BAD_MOTOR,
    BAD_PART,
    BAD_SQUARE,
    BAD_WAY,
    CALIBRATED,
    CHANNELS,
    CHECKS,
    FIT_ABSURD,
    INPUTS,
    NO_SUCH_STEP,
    NO_TRIAL,
    NOT_HOMED,
    NOT_ONE_SENSOR,
    POINTS,
    POINTS_DISAGREE,
    POINTS_TOO_CLOSE,
    SENSOR_MAPPED,
    STEP_HELP,
    STEP_USAGE,
    TOO_MANY_POINTS,
    TRIAL_NEEDS_LEASE,
)

_STEPS = {
    "inputs": "show the switches, the emergency stop, the supply and the button",
    "wiring": "list the pins that need a resistor, or a check with the board unplugged",
    "drivers": "ask each TMC2209 for its address, microsteps and current",
    "unlock": "clear an alarm, and move nothing",
    "pulse": "switch magnet, solenoid, servo, buzzer or lamp on for a second",
    "motor": "turn one motor by up to 50 mm of belt, ignoring the limits",
    "sensor": "map the only sensor that is closed to this square",
    "light": "light that LED alone; with its square or corner, store that",
    "square": "go there; until `point`, jogs arrive from one side",
    "point": "record that the carriage is on this square's centre",
    "solve": "work the calibration out from three or more points, and store it",
    "cancel": "forget the points",
    "channels": "list the sensors' channels that are closed",
    "travel": "go to the first, and from there to the second at travel speed",
    "carry": "move a piece in a straight line, outside the game",
    "begin": "begin a trial, which lasts as long as the lease",
    "try": "put the staged settings in force, and do not store them",
    "keep": "store what is on trial, and that this step of the wizard has passed",
    "forget": "count this step of the wizard as untried",
    "steps": "list the wizard's steps, each passed or untried",
}


def _help(word: str, usage: str) -> str:
    return "  calibrate %-21s %s" % (word + " " + usage, _STEPS[word])


def _usage(word: str, usage: str) -> str:
    return ("argument use: calibrate %s %s" % (word, usage)).strip()


def _inputs(states: list[tuple[str, bool]]) -> str:
    return " ".join(["inputs"] + [name + (" on" if on else " off") for name, on in states])


def _channels(closed: list[int]) -> str:
    return "channels" + "".join([" %d" % channel for channel in closed])


def _checks(steps: list[tuple[str, bool]]) -> str:
    return "steps" + "".join([" %s %s" % (step, ("untried", "passed")[ok]) for step, ok in steps])


def _not_one_sensor(closed: list[int]) -> str:
    listed = "".join([" %d" % channel for channel in closed[:8]])
    text = "calibration one piece must stand alone on the board, but %d channels are closed%s"
    return text % (len(closed), listed and ":" + listed)


def _calibrated(texts: dict[str, str], worst: float) -> str:
    listed = " ".join([key + " " + texts[key] for key in sorted(texts)])
    return "calibration %s worst_mm %.2f" % (listed, worst)


SENTENCES = {
    STEP_HELP: _help,
    STEP_USAGE: _usage,
    NO_SUCH_STEP: "argument there is no such step; `calibrate` alone lists them",
    INPUTS: _inputs,
    BAD_PART: "argument on this machine, the part must be one of: %s",
    BAD_MOTOR: "argument the motor must be one of: %s",
    BAD_WAY: "argument the word after the square must be one of: %s",
    BAD_BELT_DISTANCE: "argument the distance must be a number from %g to %g",
    BAD_SQUARE: "argument a square is a1 to h8",
    NOT_ONE_SENSOR: _not_one_sensor,
    SENSOR_MAPPED: "sensor %s channel %d",
    NOT_HOMED: "locked the carriage's position is unknown; send home",
    POINTS: "points %d",
    TOO_MANY_POINTS: "limit a calibration takes at most %d points",
    POINTS_TOO_CLOSE: "calibration it takes three squares far apart, such as a1, h1 and e8",
    POINTS_DISAGREE: "calibration the squares disagree by %.1f mm: one was misnamed, or steps "
    "were lost",
    FIT_ABSURD: "calibration %s comes out with scale %.2f and skew %.2f: check steps_per_mm, "
    "square_mm and the squares' names",
    CALIBRATED: _calibrated,
    CHANNELS: _channels,
    CHECKS: _checks,
    BAD_CHECK: "argument on this machine, the step must be one of: %s",
    NO_TRIAL: "calibration there is no trial: it was never begun, or its lease has ended",
    TRIAL_NEEDS_LEASE: "calibration a trial lasts as long as a lease; send lease SECONDS first",
}
