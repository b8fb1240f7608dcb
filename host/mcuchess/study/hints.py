"""A hint in three steps: the idea, the piece, the move."""

from typing import NamedTuple

import chess

from mcuchess.study.lines import Line
from mcuchess.study.material import at_stake, best_exchange, passed, played, worth
from mcuchess.study.mates import mating_line
from mcuchess.study.reasons import (
    NUMBERS,
    Point,
    Reason,
    moves_of,
    of_good_move,
    piece_on,
    plain_point,
)

SHOWN_PLIES = 6
IDEAS = {
    "hangingPiece": "Look for a piece that is undefended",
    "fork": "Look for a fork: one piece that attacks two",
    "skewer": "Look for a skewer: attack a piece that has another behind it",
    "pin": "Look for a pin: a piece that must stay in front of a greater one",
    "discoveredAttack": "Look for a discovered attack: move one piece out of another's way",
    "trappedPiece": "Look for a piece that has nowhere to go",
    "deflection": "Look for a defender that can be drawn away",
    "capturingDefender": "Look for a defender that can be taken",
    "promotion": "Look for a way to promote a pawn",
    "": "You can win material: look at every check and capture",
}


class Hint(NamedTuple):
    idea: str
    piece: str
    move: chess.Move
    reason: Reason


def hint_for(board: chess.Board, line: Line) -> Hint:
    point, moves = plain_point(board, line), moves_of(line)
    move = point.moves[0] if point else moves[0]
    idea, does = (_attacking_idea(point), "") if point else _quiet_idea(board, move)
    shown = board.variation_san(moves[:SHOWN_PLIES])
    alone = Reason(f"{board.san(move)} {does or 'is best'}", shown)
    piece = f"Look at {piece_on(board, move.from_square)}"
    return Hint(idea, piece, move, of_good_move(board, line) or alone)


def _attacking_idea(point: Point) -> str:
    if point.pawns:
        return IDEAS[point.theme]
    return f"You have mate in {NUMBERS[(len(point.moves) + 1) // 2]}"


def _quiet_idea(board: chess.Board, move: chess.Move) -> tuple[str, str]:
    """With what the move does, if that can be shown."""
    if board.is_check():
        return "You are in check: compare every way out", ""
    after, threats = played(board, move), passed(board)
    if mating_line(threats, 1) and not mating_line(after, 1):
        return "You are threatened with mate in one", "stops the mate in one"
    own = chess.SquareSet(board.occupied_co[board.turn] & ~board.kings)
    square = max(own, key=lambda square: at_stake(threats, square), default=None)
    if square is not None and at_stake(threats, square) and _is_calm(board, move):
        piece = piece_on(board, square)
        return f"Your {piece.removeprefix('the ')} is in danger", f"saves {piece}"
    if board.is_castling(move):
        return "Think of your king's safety", ""
    if board.is_capture(move):
        return "Look at your captures", ""
    if after.is_check():
        return "Look at your checks", ""
    if worth(board, move.from_square) == 1:
        return "Look for a useful pawn move", ""
    return "Look for a piece that could stand better", ""


def _is_calm(board: chess.Board, move: chess.Move) -> bool:
    """Whether it leaves nothing to be won, and does not just put the loss off with a check."""
    after = played(board, move)
    return not (board.is_capture(move) or after.is_check() or best_exchange(after))
