"""What the engine reports: scores in centipawns for the side to move, and the moves of a line."""

from kernels.node import MATE, MATE_PLIES
from micropython import const

PROMOTED_SHIFT = const(16)  # the moves of a reported line carry their promotion's kind from here
PLAIN_MOVE = const(0xFFFF)  # a reported move without that


def coordinate(move: int) -> str:
    """A move of a reported line as text, made in one go: each new string costs a Pico 0.1 ms."""
    return "%c%d%c%d%s" % (
        97 + (move & 7),
        1 + (move >> 4 & 7),
        97 + (move >> 7 & 7),
        1 + (move >> 11 & 7),
        ("", "", "n", "b", "r", "q")[move >> PROMOTED_SHIFT],
    )


def mate_in(score: int) -> int:
    """Moves until mate: negative if the side to move is mated, 0 for an ordinary score."""
    plies = MATE - abs(score)
    return 0 if plies >= MATE_PLIES else (plies + 1) // 2 if score > 0 else -(plies // 2)


def add_mate_plies(score: int, plies: int) -> int:
    """The same score, with any mate in it so many plies further off."""
    if MATE - abs(score) >= MATE_PLIES - 1:
        return score
    return score - plies if score > 0 else score + plies
