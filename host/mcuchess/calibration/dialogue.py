"""What the steps ask of the builder, as data that any face can show."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Protocol

from mcuchess.problems import Problem

_MM_PER_UNIT = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": 25.4, '"': 25.4}
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)) *(\D*)")


@dataclasses.dataclass(frozen=True)
class Question:
    topic: str  # what kind of thing is asked, whatever the words
    text: str
    about: str = ""  # which part, square or dimension
    choices: Mapping[str, str] = dataclasses.field(default_factory=dict)  # by letter
    figures: Mapping[str, float] = dataclasses.field(default_factory=dict)  # those in the text
    waits: bool = False  # for something to be done, so any answer will do
    span: tuple[float, float, str] | None = None  # of a number: the least, the most and the unit


class Face(Protocol):
    def ask(self, question: Question) -> str:
        """The builder's answer as text, or `Aborted`."""

    def say(self, text: str) -> None: ...


class Aborted(Problem):
    """The builder has broken the calibration off."""

    def __init__(self) -> None:
        super().__init__("calibration was left unfinished")


class Dialogue:
    """Asks until the answer is of the kind that is wanted."""

    def __init__(self, face: Face) -> None:
        self._face = face
        self.say = face.say

    def text(self, topic: str, text: str, about: str = "") -> str:
        return self._ask(Question(topic, text, about))

    def wait(self, topic: str, text: str, about: str = "") -> None:
        self._ask(Question(topic, f"{text} Press Enter.", about, waits=True))

    def choose(self, topic: str, text: str, about: str = "", /, **choices: str) -> str:
        return self.pick(Question(topic, text, about, choices))

    def confirm(self, topic: str, text: str, about: str = "") -> bool:
        return self.choose(topic, text, about, y="yes", n="no") == "y"

    def pick(self, question: Question) -> str:
        while True:
            answer = self._ask(question)
            for letter, meaning in question.choices.items():
                if answer in (letter, meaning):
                    return letter

    def number(self, question: Question, least: float, most: float, unit: str = "mm") -> float:
        """A length may also be given in cm or inches."""
        scales = _MM_PER_UNIT if unit == "mm" else {"": 1.0, unit: 1.0}
        while True:
            answer = self._ask(dataclasses.replace(question, span=(least, most, unit)))
            if (found := _NUMBER.fullmatch(answer)) and found[2] in scales:
                value = float(found[1].replace(",", ".")) * scales[found[2]]
                if least <= value <= most:
                    return value
            self.say(f"That takes a number from {least:g} to {most:g} {unit}.")

    def _ask(self, question: Question) -> str:
        return self._face.ask(question).strip().lower()
