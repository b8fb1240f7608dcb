"""A board image taken apart, for the page and for `network plot`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import product

import chess
import numpy as np

from mcuchess.training.octavius.encoding import (
    ATTACKERS,
    COUNTS_START,
    KINDS,
    PLANES,
    TACTICS_START,
    Encoding,
)
from mcuchess.training.octavius.image import image
from mcuchess.training.octavius.model import Inputs
from mcuchess.training.octavius.positions import seen_by_mover


@dataclass(frozen=True)
class Plane:
    """`values` go by rank and file from a1, or for counts by what is counted and least attacker."""

    piece: str  # its letter, as in a FEN; empty if several are merged
    layer: str  # pieces, moves, counts or tactics; empty if the first two are merged
    values: Inputs
    title: str = ""  # of tactics, which belong to no piece and are a plain list
    names: tuple[str, ...] = ()  # of those values


def inputs_of(board: chess.Board, encoding: Encoding, noise: float = 0, seed: int = 0) -> Inputs:
    """As the side that has just moved sees the position, with noise as training adds it."""
    inputs: Inputs = image(seen_by_mover(board), encoding)[0]
    return inputs + noise * np.random.default_rng(seed).standard_normal(len(inputs), np.float32)


def out_of_range(values: Inputs) -> list[int]:
    """The indices of the values outside -1 to 1."""
    return [int(index) for index in np.flatnonzero(abs(values) > 1)]


def planes(board: chess.Board, encoding: Encoding, inputs: Inputs) -> list[Plane]:
    """All of the position's `inputs`, White's first, and the right way up whoever has moved.

    Where the move planes are summed, each kind is shown with its own part and a sixth of the noise.
    """
    sides, mover, found = inputs.reshape(2, -1).copy(), not board.turn, []
    if encoding.tactics:
        found = _tactics(sides[:, TACTICS_START:COUNTS_START].copy(), mover)
        apart = inputs_of(board, encoding._replace(tactics=False)).reshape(2, -1)
        moves = apart[:, PLANES:COUNTS_START].reshape(2, KINDS, 64)
        noise = sides[:, None, PLANES:TACTICS_START] - moves.sum(1, keepdims=True)
        sides[:, PLANES:COUNTS_START] = (moves + noise / KINDS).reshape(2, PLANES)
    for colour in chess.COLORS:
        side = sides[int(colour != mover)]
        squares = side[:COUNTS_START].reshape(2, KINDS, 8, 8)[:, :, :: 1 if mover else -1]
        counts = side[COUNTS_START:].reshape(KINDS, ATTACKERS, 3).transpose(0, 2, 1)
        for layer, kinds in (("pieces", squares[0]), ("moves", squares[1]), ("counts", counts)):
            for kind, values in enumerate(kinds, chess.PAWN):
                found.append(Plane(chess.Piece(kind, colour).symbol(), layer, values))
    return found


def _tactics(sides: Inputs, mover: chess.Color) -> list[Plane]:
    """Each side's, then the move's. The names are in the order of tactics.py."""
    kinds, yes = chess.PIECE_NAMES[1:], ("no", "yes")
    balances = ("-5 or less", *(f"{pawns:+}" for pawns in range(-4, 5)), "+5 or more")
    of_side = (
        *_names("hanging {}s", kinds[:5]),
        "isolated pawns",
        *_names("worst exchange loses {}", (*range(7), "7 or more")),
        *_names(
            "{} X-rays through {} to a {}",
            kinds[2:5],
            ("its own pawn", "its own piece", "an enemy pawn", "an enemy piece"),
            kinds[3:],
        ),
        *_names(
            "squares by the king, attackers {}, guarded {}, own piece {}",
            (0, 1, "2 or more"),
            yes,
            yes,
        ),
        *_names("enemy {} checks that {}", kinds[1:5], ("are safe", "lose it")),
        *_names("{}s with pawns ahead: enemy beside {}, enemy {}, own {}", kinds, yes, yes, yes),
        *_names("passed pawns on their rank {}", range(1, 9)),
    )
    squares = [chess.SQUARE_NAMES[square ^ (0 if mover else 56)] for square in chess.SQUARES]
    states = ("loose", "guarded", "attacked but safe", "lost")
    to, origin = (
        (
            *_names(word + " {}", squares),
            *_names("{} " + word + " a square where it is {}", kinds, states),
            *_names("{} " + word + " a square {} away from the enemy king", kinds, range(1, 8)),
        )
        for word in ("to", "from")
    )
    of_move = (
        *to,
        *_names("{} takes {}", kinds, ("nothing", *kinds[:5])),
        *_names("exchange {}", balances),
        *_names("gain less the worst loss {}", balances),
        *_names("threatens a {}", kinds),
        *origin,
        *_names("{} attacks a {}", kinds, kinds),
        *_names("guards pieces that are {}", ("not attacked", "attacked")),
        *_names("{} goes {}", kinds, ("back", "sideways", "forward")),
        *_names("length {}", range(8)),
    )
    own, move = np.split(sides, [len(of_side)], axis=1)
    return [
        Plane("", "tactics", own[int(not mover)], "White's tactics", of_side),
        Plane("", "tactics", own[int(mover)], "Black's tactics", of_side),
        Plane("", "tactics", move.ravel(), "The move", of_move),
    ]


def _names(text: str, *choices: Iterable[object]) -> list[str]:
    return [text.format(*words) for words in product(*choices)]


def chosen(
    every: list[Plane], pieces: Collection[str], layers: Collection[str], merge: str
) -> list[Plane]:
    """Those planes, or with `merge` as sum or mean, one of the squares and one of the counts.

    The tactics stay as they are.
    """
    listed = [plane for plane in every if plane.names and plane.layer in layers]
    found = [one for one in every if one.piece and one.piece in pieces and one.layer in layers]
    if merge not in ("sum", "mean"):
        return found + listed
    merged = []
    for counts in (False, True):
        if group := [plane for plane in found if (plane.layer == "counts") == counts]:
            total = np.sum([plane.values for plane in group], axis=0)
            piece, layer = (
                names.pop() if len(names) == 1 else ""
                for names in ({one.piece for one in group}, {one.layer for one in group})
            )
            merged.append(Plane(piece, layer, total / len(group) if merge == "mean" else total))
    return merged + listed
