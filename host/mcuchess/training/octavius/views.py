"""A board image taken apart, for the page and for `network plot`."""

from collections.abc import Collection
from dataclasses import dataclass

import chess
import numpy as np

from mcuchess.training.octavius.encoding import ATTACKERS, COUNTS_START, KINDS, Encoding
from mcuchess.training.octavius.image import image
from mcuchess.training.octavius.model import Inputs
from mcuchess.training.octavius.positions import seen_by_mover


@dataclass(frozen=True)
class Plane:
    """`values` go by rank and file from a1, or for counts by what is counted and least attacker."""

    piece: str  # its letter, as in a FEN; empty if several are merged
    layer: str  # pieces, moves or counts; empty if the first two are merged
    values: Inputs


def inputs_of(board: chess.Board, encoding: Encoding, noise: float = 0, seed: int = 0) -> Inputs:
    """As the side that has just moved sees the position, with noise as training adds it."""
    inputs: Inputs = image(seen_by_mover(board), encoding)[0]
    return inputs + noise * np.random.default_rng(seed).standard_normal(len(inputs), np.float32)


def out_of_range(values: Inputs) -> list[int]:
    """The indices of the values outside -1 to 1."""
    return [int(index) for index in np.flatnonzero(abs(values) > 1)]


def planes(inputs: Inputs, mover: chess.Color) -> list[Plane]:
    """All the inputs, White's first, and the right way up whoever has moved."""
    sides, found = inputs.reshape(2, -1), []
    for colour in chess.COLORS:
        side = sides[int(colour != mover)]
        squares = side[:COUNTS_START].reshape(2, KINDS, 8, 8)[:, :, :: 1 if mover else -1]
        counts = side[COUNTS_START:].reshape(KINDS, ATTACKERS, 3).transpose(0, 2, 1)
        for layer, kinds in (("pieces", squares[0]), ("moves", squares[1]), ("counts", counts)):
            for kind, values in enumerate(kinds, chess.PAWN):
                found.append(Plane(chess.Piece(kind, colour).symbol(), layer, values))
    return found


def chosen(
    every: list[Plane], pieces: Collection[str], layers: Collection[str], merge: str
) -> list[Plane]:
    """Those planes, or with `merge` as sum or mean, one of the squares and one of the counts."""
    found = [plane for plane in every if plane.piece in pieces and plane.layer in layers]
    if merge not in ("sum", "mean"):
        return found
    merged = []
    for counts in (False, True):
        if group := [plane for plane in found if (plane.layer == "counts") == counts]:
            total = np.sum([plane.values for plane in group], axis=0)
            piece, layer = (
                names.pop() if len(names) == 1 else ""
                for names in ({one.piece for one in group}, {one.layer for one in group})
            )
            merged.append(Plane(piece, layer, total / len(group) if merge == "mean" else total))
    return merged
