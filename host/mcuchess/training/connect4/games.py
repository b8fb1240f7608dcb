"""Many Connect Four games at once, as arrays of bitboards, and the two fixed opponents.

A bitboard has a byte for each column, with the bottom row in its lowest bit.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

COLUMNS, ROWS = 7, 6

Bits = NDArray[np.uint64]
Columns = NDArray[np.int64]
Flags = NDArray[np.bool_]

COLUMN_CELLS = np.array([0x3F << 8 * column for column in range(COLUMNS)], np.uint64)
ALL_CELLS = np.bitwise_or.reduce(COLUMN_CELLS)
BOTTOM_ROW = np.uint64(0x01010101010101)
LINE_STEPS = (1, 7, 8, 9)


class Games(NamedTuple):
    """Positions seen from the side to move."""

    own: Bits
    other: Bits

    @classmethod
    def new(cls, count: int) -> "Games":
        return cls(np.zeros(count, np.uint64), np.zeros(count, np.uint64))

    def select(self, which: Flags | Columns) -> "Games":
        return Games(self.own[which], self.other[which])

    def landing(self) -> Bits:
        """The cell where a disc would land in each column that has room."""
        landing: Bits = ((self.own | self.other) + BOTTOM_ROW) & ALL_CELLS
        return landing

    def legal(self) -> Flags:
        legal: Flags = self.landing()[:, None] & COLUMN_CELLS != 0
        return legal

    def play(self, columns: Columns) -> "Games":
        return Games(self.other, self.own | self.landing() & COLUMN_CELLS[columns])

    def lost(self) -> Flags:
        """Whether the move just played made four."""
        fours = np.zeros_like(self.other)
        for step in LINE_STEPS:
            pairs = self.other & self.other >> step
            fours |= pairs & pairs >> 2 * step
        lost: Flags = fours != 0
        return lost

    def over(self) -> Flags:
        over: Flags = self.lost() | (self.landing() == 0)
        return over

    def mirrored(self, which: Flags) -> "Games":
        return Games(*(np.where(which, bits.byteswap() >> 8, bits) for bits in self))


Player = Callable[[Games, np.random.Generator], Columns]


def random_player(games: Games, rng: np.random.Generator) -> Columns:
    return _best(np.zeros((len(games.own), COLUMNS)), games, rng)


def two_ply_player(games: Games, rng: np.random.Generator) -> Columns:
    """Wins if it can, else avoids every move that lets the other side win at once."""
    values = np.zeros((len(games.own), COLUMNS))
    for column in range(COLUMNS):
        after = games.play(np.full(len(games.own), column))
        for reply in range(COLUMNS):
            values[after.play(np.full(len(games.own), reply)).lost(), column] = -1
        values[after.lost(), column] = 1
    return _best(values, games, rng)


def _best(values: NDArray[np.float64], games: Games, rng: np.random.Generator) -> Columns:
    """The legal column of the highest whole-number value, with ties broken at random."""
    columns: Columns = np.where(games.legal(), values + rng.random(values.shape), -9).argmax(axis=1)
    return columns


class Tally(NamedTuple):
    wins: int
    draws: int
    losses: int

    @property
    def win_rate(self) -> float:
        return self.wins / sum(self)

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / sum(self)


def match(player: Player, opponent: Player, count: int, rng: np.random.Generator) -> Tally:
    """`player`'s results in `count` games, of which it starts half."""
    lost = [0, 0]
    for starter, share in enumerate((count - count // 2, count // 2)):
        games, turn = Games.new(share), starter
        while len(games.own):
            games = games.play((player, opponent)[turn](games, rng))
            turn ^= 1
            lost[turn] += int(games.lost().sum())
            games = games.select(~games.over())
    return Tally(lost[1], count - sum(lost), lost[0])
