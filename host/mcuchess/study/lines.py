"""An engine's opinion of a position."""

import math
from typing import NamedTuple

import chess

DECIDED_CP = 1000
# The chances and the accuracy are on the curves that Lichess publishes, so that figures compare.
CHANCES_PER_CP = 0.00368208


class Line(NamedTuple):
    """The score is White's. Once mated, `mate` is 0 and `cp` tells who has won."""

    cp: int
    mate: int | None = None
    moves: tuple[str, ...] = ()
    depth: int = 0

    def chances(self, side: chess.Color = chess.WHITE) -> float:
        """That side's expected share of the point, in percent."""
        cp = min(max(self.cp if side else -self.cp, -DECIDED_CP), DECIDED_CP)
        return 100 / (1 + math.exp(-CHANCES_PER_CP * cp))

    def mate_for(self, side: chess.Color) -> int | None:
        """In how many moves that side mates, if it does."""
        return abs(self.mate) if self.mate is not None and (self.cp > 0) == side else None

    def __str__(self) -> str:
        if self.mate is None:
            return f"{self.cp / 100:+.2f}"
        return f"#{self.mate}" if self.mate else "mate"
