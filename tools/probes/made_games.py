"""Made-up games for the board's archive, which takes moves without judging them."""

import sys

from base.archive import Archive
from play import kept

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
CHESS960 = "nnrbkqbr/pppppppp/8/8/8/8/PPPPPPPP/NNRBKQBR w HChc - 0 1"


class MadeGame:
    """All that `kept.keep` reads of a controller, of its game and of its mode."""

    name = "chess"
    recalled = str

    def __init__(self, seed: int, plies: int = 80, start: str = USUAL, over: bool = True) -> None:
        self.game = self.mode = self
        self.id, self.start = f"{seed:012x}", start
        self.terms = ["white", 10, 1500, 900, 10]
        self.result = ("1-0", "checkmate") if over else None
        self.moves = []
        for ply in range(plies):
            source, way = (7 * seed + 11 * ply) % 64, 1 + (seed + 5 * ply) % 63
            names = ["abcdefgh"[at % 8] + str(at // 8 % 8 + 1) for at in (source, source + way)]
            self.moves.append("".join(names) + "qrbn"[seed % 4] * (ply == 70))

    def keep(self) -> str:
        controller: Any = self
        return kept.keep(controller)

    def whole(self) -> tuple[str, str, str, list[str]]:
        return self.id, self.start, self.result[0] if self.result else "*", self.moves


def stored() -> list[kept.KeptGame]:
    archive = Archive()
    return [kept.KeptGame(*one) for name in archive.segments for one in archive.records(name)]


def whole(game: kept.KeptGame) -> tuple[str, str, str, list[str]]:
    return game.id, game.start, game.score, list(game.moves())


if __name__ == "__main__":  # keep that many
    for seed in range(1, int(sys.argv[1]) + 1):
        MadeGame(seed).keep()
