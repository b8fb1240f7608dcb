"""A position as the board component takes it (static/lib/board.js), so that it needs no rule."""

from collections.abc import Iterable

import chess

from mcuchess.game import COLUMNS, ROWS, Game
from mcuchess.web.feature import Json


def board_view(game: Game, movable: bool = True) -> dict[str, Json]:
    """The last position of `game`. Without `movable` it offers no move."""
    return {
        "fen": game.positions[-1],
        "turn": game.turn,
        "discs": not game.is_chess,
        "pieces": {chess.square_name(square): letter for square, letter in game.pieces().items()},
        "moves": (_targets(game) if game.is_chess else _drops(game)) if movable else {},
        "marks": {
            "last": names(game.last_squares()),
            "check" if game.is_chess else "won": names(game.decisive_squares()),
        },
    }


def names(squares: Iterable[int]) -> list[str]:
    return [chess.square_name(square) for square in sorted(squares)]


def arrow(move: str, kind: str = "best", weight: float = 1) -> dict[str, Json]:
    """For a move in coordinates. `kind` is best, other, hint or bad; `weight` is up to 1."""
    return {"from": move[:2], "to": move[2:4], "kind": kind, "weight": weight}


def _targets(game: Game) -> dict[str, dict[str, list[str]]]:
    name = chess.square_name
    return {
        name(source): {name(end): moves for end, moves in ends.items()}
        for source, ends in game.targets().items()
    }


def _drops(game: Game) -> dict[str, str]:
    """The square where a disc would land, for each column that has room."""
    heights = {column: game.positions[-1].count(str(column + 1)) for column in range(COLUMNS)}
    return {
        str(column + 1): chess.square_name(chess.square(column, height))
        for column, height in heights.items()
        if height < ROWS
    }
