"""A hint in three steps: the idea, the piece, the move."""

from typing import NamedTuple

import chess

from mcuchess.study.lines import Line
from mcuchess.study.material import at_stake, best_exchange, passed, played, worth
from mcuchess.study.mates import mating_line
from mcuchess.study.reasons import NUMBERS, Point, moves_of, of_good_move, piece_on, plain_point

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
    move: str


def hint_for(board: chess.Board, line: Line) -> Hint:
    moves = moves_of(line)
    piece = f"Look at {piece_on(board, moves[0].from_square)}"
    if point := plain_point(board, line):
        return Hint(_attacking_idea(point), piece, str(of_good_move(board, line)))
    shown, san = board.variation_san(moves[:SHOWN_PLIES]), board.san(moves[0])
    idea, does = _quiet_idea(board, moves[0])
    return Hint(idea, piece, f"{san} {does}: {shown}" if does else f"The best line is {shown}")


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
    if square is not None and at_stake(threats, square) and not best_exchange(after):
        piece = piece_on(board, square)
        given_up = square == move.from_square and at_stake(after, move.to_square)
        return (
            f"Y{piece.replace('the', 'our', 1)} is in danger",
            "" if given_up else f"saves {piece}",
        )
    if board.is_castling(move):
        return "Think of your king's safety", ""
    if board.is_capture(move):
        return "Look at your captures", ""
    if after.is_check():
        return "Look at your checks", ""
    if worth(board, move.from_square) == 1:
        return "Look for a useful pawn move", ""
    return "Look for a piece that could stand better", ""
