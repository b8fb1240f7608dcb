"""A test of a position's score: an operator and a value, such as `>= 9`."""

import math
import re

from mcuchess.formats.textfile import PLAIN

Bounds = tuple[float, float]  # the least and the greatest score that pass

NODE_ONE = 32768  # an output node's 1.0 in the firmware
_SPELLINGS = {"=>": ">=", "=<": "<=", "≥": ">=", "≤": "<=", "==": "="}
_TEST = re.compile(r"([<>]=?|=[<>=]?|[≤≥])\s*([0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)")


def bounds(text: str, mode: str, outputs: int) -> Bounds:
    """`=` passes from its value up to the next whole number; a count of nodes must equal it."""
    if not (match := _TEST.fullmatch(text.translate(PLAIN).strip())):
        raise ValueError(f"must be <, <=, =, >= or > and a number, such as >= 9, not {text!r}")
    operator, value = _SPELLINGS.get(match[1], match[1]), float(match[2])
    unit = 1 if mode == "threshold" else NODE_ONE  # scores are whole numbers of its parts
    below, above = math.floor(value * unit), math.ceil(value * unit)
    most = outputs * unit
    low, high = {
        "<": (0, above - 1),
        "<=": (0, below),
        "=": (above, (math.floor(value) + 1) * unit - 1),
        ">=": (above, most),
        ">": (below + 1, most),
    }[operator]
    high = min(high, most)
    # A node only ever nears 0 and 1, so just a count can be held to a single value.
    if low > high or (low == high and mode != "threshold"):
        raise ValueError(f"{text} can never pass: output {mode} scores from 0 to {outputs}")
    return low / unit, high / unit
