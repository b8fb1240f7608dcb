"""A model of a builder for the wizard, who knows nothing but what the simulated table shows.

The builder reads a ruler to half a millimetre, jogs by tenths, and never sees a setting.
"""

import math
from collections.abc import Callable
from typing import Any

from mcuchess.calibration.dialogue import Question
from mcuchess.calibration.sim_operator import SimOperator
from mcuchess.link import Link

RULER_MM = 0.5
EYE_MM = 0.1
FINGER_MM = 17
MOST_JOGS = 5
MOST_QUESTIONS = 600
_WAYS = {"the h-file": (1, 0), "rank 8": (0, 1), "a1 to h8": (1, 1), "a8 to h1": (1, -1)}
_DRIVER = {"off,on,off": "y", "on,off,on": "o", "off": "n", "on": "a"}


def _ruled(mm: float) -> str:
    return f"{round(mm / RULER_MM) * RULER_MM:g}"


def _yes(truth: bool) -> str:
    return "y" if truth else "n"


class Builder:
    """A face of the wizard. `interrupt(question)` comes before each answer, and may raise."""

    def __init__(
        self, link: Link, faster: bool = True, interrupt: Callable[[Question], None] | None = None
    ) -> None:
        self.operator = SimOperator(link)
        self.told: list[str] = []
        self.asked: list[Question] = []
        self._faster = faster
        self._interrupt = interrupt
        self._jogs = 0
        self._moved_mm = 0.0

    def say(self, text: str) -> None:
        self.told.append(text)
        if text.startswith("Bring"):
            self._jogs = 0

    def ask(self, question: Question) -> str:
        self.asked.append(question)
        if len(self.asked) > MOST_QUESTIONS or question.topic == "mend":
            raise AssertionError(f"the wizard is stuck at: {question.text}")
        observed = self.operator.act(question)
        if self._interrupt:
            self._interrupt(question)
        answer = self._answer(question, observed.facts if observed else {})
        self.told.append(f"{question.text} ({observed.text if observed else ''}) {answer}")
        return answer

    def _answer(self, question: Question, seen: dict[str, Any]) -> str:
        match question.topic:
            case "estop" | "unchanged":
                return "y"
            case "driver":
                return _DRIVER.get(seen["seen"], "r")
            case "effect":
                return _yes(seen["seen"].endswith("off,on,off"))
            case "unplugged":
                return _yes(seen["seen"] == "off")
            case "rating":
                return f"{seen['duty'] or 25:g}"
            case "distance":
                self._moved_mm = seen["mm"]
                return _ruled(seen["mm"])
            case "shorter":
                return _yes(self._moved_mm < FINGER_MM)
            case "heading":
                x, y = next(way for words, way in _WAYS.items() if words in question.text)
                along = (seen["x"] * x + seen["y"] * y) / math.hypot(x, y) / seen["mm"]
                return "y" if along > 0.8 else "o" if along < -0.8 else "c"
            case "light":
                return str(seen["place"])
            case "size":
                return _ruled(seen["mm"])
            case "frame" | "room":
                return _yes(_frame_agrees(question, seen))
            case "jog":
                return self._jog(seen["x"], seen["y"])
            case "faster":
                return _yes(self._faster)
            case "centred":
                return _yes(math.hypot(seen["x"], seen["y"]) <= 1)
            case "queens":
                return _yes({"L1=Q", "R1=q"} <= set(seen["parked"]))
            case "arrived":
                return "n" if not seen else "y" if seen["aside"] <= 2 else "s"
            case "short":
                return _ruled(seen["short"])
        return ""

    def _jog(self, x: float, y: float) -> str:
        self._jogs += 1
        if max(abs(x), abs(y)) <= EYE_MM or self._jogs > MOST_JOGS:
            assert math.hypot(x, y) < RULER_MM, "the magnet cannot be brought there"
            return ""
        return f"{x:.1f} {y:.1f}"


def _frame_agrees(question: Question, seen: dict[str, Any]) -> bool:
    """Whether each limit in the question is within the frame, and home is where it says."""
    spans = {"x": (seen["left"], seen["right"]), "y": (seen["near"], seen["far"])}
    return all(
        abs(mm - seen[key]) <= 2 if key in seen else spans[key[0]][0] < mm < spans[key[0]][1]
        for key, mm in question.figures.items()
    )
