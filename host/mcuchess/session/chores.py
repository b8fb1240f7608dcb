"""The board's request, taken apart: the squares that it is about, and the lines that answer it."""

import re
from typing import NamedTuple

from mcuchess.session.state import State

PUT = re.compile(r"put \w+ \w+ on (\S+)(?: from (\S+))?")
TAKE = re.compile(r"take \w+ \w+ off (\S+)")
CORRECTION = re.compile(r"\b([a-h][1-8]) (?:(must be empty)|needs the)")
PROMOTION = re.compile(r"\b[a-h][27][a-h][18][qrbn]\b")
PROMOTIONS = {"q": "Queen", "r": "Rook", "b": "Bishop", "n": "Knight"}


class Transfer(NamedTuple):
    """From one place to another. An empty name is the person's hand."""

    source: str
    target: str


def is_chore(line: str) -> bool:
    """Whether a line is one of the notes that come before a request."""
    word, _, text = line.partition(" ")
    return word == "note" and bool(PUT.fullmatch(text) or TAKE.fullmatch(text))


def transfers(state: State) -> list[Transfer]:
    found = []
    for chore in state.chores:
        if put := PUT.fullmatch(chore):
            found.append(Transfer(put[2] or "", put[1]))
        elif take := TAKE.fullmatch(chore):
            found.append(Transfer(take[1], ""))
    corrections = CORRECTION.findall(state.ask)
    return found or [Transfer(at, "") if empty else Transfer("", at) for at, empty in corrections]


def answers(state: State) -> dict[str, str]:
    """Labels by line, the usual answer first."""
    if state.alarm:
        return {"resume": "Resume"}
    if moves := PROMOTION.findall(state.ask):
        return {move: PROMOTIONS[move[-1]] for move in moves}
    done = {"placed": "Done"} if state.ask else {}
    return done | ({"resume": "Resume"} if "send resume" in state.ask else {})
