"""The terms of a game, as a person types them, and those that the Board API allows."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from mcuchess.problems import Problem

# The site classes a clock by its seconds and forty increments.
BLITZ_SECONDS, RAPID_SECONDS, USUAL_MOVES = 180, 480, 40
MOST_MINUTES = 180
MOST_INCREMENT = {"seek": 180, "challenge": 60}
ODD_LIMITS = (0, 15, 30, 45, 90)  # A challenge's other limits are whole minutes.
DAYS = (1, 2, 3, 5, 7, 10, 14)
FORMS = "a clock such as 15+10 or 3d; rated or casual; white, black or random; chess960"


@dataclass(frozen=True)
class Terms:
    seconds: int = 900
    increment: int = 10
    days: int = 0  # For a move, in place of the clock.
    rated: bool = False
    colour: Literal["white", "black", "random"] = "random"
    variant: Literal["standard", "chess960"] = "standard"
    ratings: str = ""  # A seek's range of opponents.

    def __str__(self) -> str:
        kind = " Chess960" * (self.variant == "chess960")
        return f"{'rated' if self.rated else 'casual'} {self.clock}{kind}"

    @property
    def clock(self) -> str:
        return f"{self.days}d" if self.days else f"{self.seconds / 60:g}+{self.increment}"


def read_terms(words: list[str], kind: Literal["seek", "challenge"]) -> Terms:
    terms = Terms()
    for word in map(str.lower, words):
        if clock := re.fullmatch(r"(\d{1,4}(?:\.\d{1,2})?)(?:\+(\d{1,4}))?", word):
            seconds = round(60 * float(clock[1]))
            terms = replace(terms, seconds=seconds, increment=int(clock[2] or 0), days=0)
        elif days := re.fullmatch(r"([1-9]\d{0,3})d", word):
            terms = replace(terms, days=int(days[1]))
        elif word in ("rated", "casual"):
            terms = replace(terms, rated=word == "rated")
        elif word in ("white", "black", "random"):
            terms = replace(terms, colour=word)  # type: ignore[arg-type]
        elif word in ("chess960", "960"):
            terms = replace(terms, variant="chess960")
        elif kind == "seek" and re.fullmatch(r"\d{3,4}-\d{3,4}", word):
            terms = replace(terms, ratings=word)
        else:
            raise Problem(f"{word[:20]!r} is not one of a game's terms: {FORMS}")
    _check(terms, kind)
    return terms


def _check(terms: Terms, kind: str) -> None:
    if terms.days:
        if terms.days not in DAYS:
            raise Problem(f"the days for a move are one of {', '.join(map(str, DAYS))}")
        return
    if terms.seconds > 60 * MOST_MINUTES or terms.increment > MOST_INCREMENT[kind]:
        raise Problem(f"the longest clock for a {kind} is {MOST_MINUTES}+{MOST_INCREMENT[kind]}")
    length = terms.seconds + USUAL_MOVES * terms.increment
    if kind == "seek" and length < RAPID_SECONDS:
        raise Problem(
            f"Lichess pairs boards only for rapid or slower: 8+0 or 5+5, not {terms.clock}"
        )
    if length < BLITZ_SECONDS:
        raise Problem(f"Lichess lets boards play only blitz or slower: 3+0, not {terms.clock}")
    if terms.seconds % 60 and terms.seconds not in ODD_LIMITS:
        raise Problem("a clock has whole minutes, or 0.25, 0.5, 0.75 or 1.5")
