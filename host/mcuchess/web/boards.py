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
        "moves": (_targets(game.board()) if game.is_chess else _drops(game)) if movable else {},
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


def _targets(board: chess.Board) -> dict[str, dict[str, list[str]]]:
    """The moves by source and target: one, or four promotions. A king castles onto its rook too."""
    targets: dict[str, dict[str, list[str]]] = {}
    for move in board.legal_moves:
        squares = {move.to_square}
        if board.is_castling(move):
            squares.add(chess.parse_square(board.uci(move, chess960=True)[2:4]))
        for name in names(squares):
            source = targets.setdefault(chess.square_name(move.from_square), {})
            source.setdefault(name, []).append(move.uci())
    return targets


def _drops(game: Game) -> dict[str, str]:
    """The square where a disc would land, for each column that has room."""
    heights = {column: game.positions[-1].count(str(column + 1)) for column in range(COLUMNS)}
    return {
        str(column + 1): chess.square_name(chess.square(column, height))
        for column, height in heights.items()
        if height < ROWS
    }
