"""Why a move is good or bad, in plain words.

A reason is read off the engine's line, and says only what that line shows on the board. Where it
shows no mate and wins no material, there is none.
"""

import functools
import itertools
from collections import Counter
from typing import NamedTuple

import chess

from mcuchess.formats.fen import board_of
from mcuchess.study.lines import DECIDED_CP, Line
from mcuchess.study.material import (
    MOST,
    Moves,
    balance,
    best_exchange,
    exchange,
    gain,
    immediate,
    keeps,
    passed,
    played,
    positions,
    taken,
    worth,
)
from mcuchess.study.mates import mating_line
from mcuchess.study.review import Review
from mcuchess.study.tactics import Motif, motifs
from mcuchess.study.themes import of_motif

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
QUICK_MATE = 2  # Up to so many moves are searched here, to shorten a mate or to finish its line.
SURE_PLIES = 3  # Of an engine's line.
PAWN_CP, SLACK_CP = (60, 140), 150  # The least and most that a pawn scores, and what position adds.
LEAST_FALL_CP = 50  # Material that the score does not miss was given up by choice.
CP_PER_PAWN = 400  # A loss of one pawn explains a fall of the score by this much at most.


class Reason(NamedTuple):
    text: str
    line: str = ""  # The moves that show it.
    theme: str = ""

    def __str__(self) -> str:
        return f"{self.text}: {self.line}" if self.line else self.text


class Point(NamedTuple):
    """What the first move of a line achieves."""

    does: str
    moves: Moves
    theme: str = ""
    pawns: int = 0  # None are counted for a mate.


def moves_of(line: Line) -> list[chess.Move]:
    return [chess.Move.from_uci(move) for move in line.moves]


def piece_on(board: chess.Board, square: chess.Square) -> str:
    kind = board.piece_type_at(square) or chess.PAWN
    place = "" if kind == chess.KING else f" on {chess.square_name(square)}"
    return f"the {chess.piece_name(kind)}{place}"


def point_of(board: chess.Board, line: Line) -> Point | None:
    """For the side to move."""
    if mate := _mate(board, line):
        count = (len(mate) + 1) // 2
        does = "is checkmate" if count == 1 else f"mates in {NUMBERS[count]}"
        return Point(does, mate, f"mateIn{count}")
    moves = moves_of(line)
    if not (won := gain(board, moves)):
        return None
    shown = moves[: won.plies]
    if line.depth and won.plies > SURE_PLIES and not _is_forced(board, line, shown):
        return None
    wins = _winnings(board, shown)
    for motif in motifs(board, shown):
        if motif.theme == "hangingPiece" and len(shown) > 1:
            continue
        before = played(board, *shown[: motif.ply])
        does = _motif_in_words(motif, before, shown[motif.ply])
        if motif.ply:
            does = f"{wins}, because {before.san(shown[motif.ply])} then {does}"
        return Point(does, shown, of_motif(motif.theme), won.pawns)
    theme = "promotion" if any(move.promotion for move in shown[::2]) else ""
    return Point(wins, shown, theme, won.pawns)


def plain_point(board: chess.Board, line: Line) -> Point | None:
    """Not a pawn that falls some moves after a quiet one: it may have been given up by choice."""
    point = point_of(board, line)
    quiet = point and not (board.is_capture(point.moves[0]) or board.gives_check(point.moves[0]))
    return None if point and quiet and point.pawns == 1 and not point.theme else point


def of_good_move(board: chess.Board, line: Line) -> Reason | None:
    if not (point := plain_point(board, line)):
        return None
    shown = board.variation_san(point.moves) if len(point.moves) > 1 else ""
    return Reason(f"{board.san(point.moves[0])} {point.does}", shown, point.theme)


def of_bad_move(
    board: chess.Board, move: chess.Move, best: Line, answer: Line, tell_best: bool = True
) -> Reason | None:
    """`answer` is the line after the move. Without `tell_best`, nothing of `best` is told."""
    after, side = played(board, move), board.turn
    if after.is_stalemate():
        return Reason("This is stalemate, a draw")
    allowed, missed = point_of(after, answer), point_of(board, best)
    if allowed and not allowed.pawns and best.mate_for(not side) is None:
        mate = f"This allows mate in {NUMBERS[(len(allowed.moves) + 1) // 2]}"
        return Reason(mate, after.variation_san(allowed.moves), allowed.theme)
    if missed and not missed.pawns and tell_best:
        mate = f"mate in {NUMBERS[(len(missed.moves) + 1) // 2]}"
        text = f"{chess.COLOR_NAMES[side].title()} had {mate}"
        return Reason(text, board.variation_san(missed.moves), missed.theme)
    took, could = immediate(board, move), missed.pawns if missed else 0
    lost = allowed.pawns - took if allowed and allowed.pawns else -took
    scores = [min(max(line.cp, -DECIDED_CP), DECIDED_CP) for line in (best, answer)]
    if not LEAST_FALL_CP <= abs(scores[0] - scores[1]) <= (could + lost) * CP_PER_PAWN:
        return None
    if allowed and allowed.pawns:
        retaken = took and allowed.moves[0].to_square == move.to_square
        if (lost > 0 and (lost >= could or not tell_best)) or (took >= could > 0 and not retaken):
            text = f"This allows {after.san(allowed.moves[0])}, which {allowed.does}"
            tactic = Reason(text, after.variation_san(allowed.moves), allowed.theme)
            return _left_to_be_taken(board, move, allowed) or tactic
    if missed and could and tell_best:
        text = f"This misses {board.san(missed.moves[0])}, which {missed.does}"
        return Reason(text, board.variation_san(missed.moves), missed.theme)
    return None


@functools.lru_cache(maxsize=4096)
def _of_position(fen: str, move: str, best: Line, answer: Line) -> Reason | None:
    board = board_of(fen)
    return of_bad_move(board, board.parse_uci(move), best, answer)


def of_review(review: Review, ply: int) -> Reason | None:
    """Why that move is marked, if it is."""
    if not review.judgement(ply):
        return None
    return _of_position(review.positions[ply], review.moves[ply], *review.lines[ply : ply + 2])


def _is_forced(board: chess.Board, line: Line, moves: Moves) -> bool:
    """The end of an engine's line may hold moves that it never meant, and a gain that is a gift.

    So the score must bear the gain out, the other side must offer nothing unasked, and each move
    after the first must press it.
    """
    boards = positions(board, moves)
    pawns, cp = balance(boards[-1], board.turn), line.cp if board.turn else -line.cp
    if cp < min(pawns * each for each in PAWN_CP) - SLACK_CP:
        return False
    for before, move in zip(boards[1::2], moves[1::2], strict=False):
        pressed = before.is_check() or immediate(before, move) or _threatens(before)
        if exchange(before, move) < -1 and not pressed:
            return False
    return all(
        immediate(before, move) or after.is_check() or before.is_check() or _threatens(after)
        for before, move, after in zip(boards[2::2], moves[2::2], boards[3::2], strict=False)
    )


def _threatens(after: chess.Board) -> bool:
    return bool(best_exchange(passed(after)) or mating_line(passed(after), 1))


def _mate(board: chess.Board, line: Line) -> Moves | None:
    """The engine has proved the mate, but its line may be cut short, or not be the quickest."""
    if not (count := line.mate_for(board.turn)) or count >= len(NUMBERS):
        return None
    moves, plies = moves_of(line), 2 * count - 1
    if count > 1 and (quicker := mating_line(board, min(count - 1, QUICK_MATE))):
        return quicker
    if len(moves) < plies:
        moves = moves[: len(moves) // 2 * 2]
        left = count - len(moves) // 2
        if left <= QUICK_MATE:
            moves += mating_line(played(board, *moves), left) or []
    return moves if len(moves) == plies and played(board, *moves).is_checkmate() else None


def _left_to_be_taken(board: chess.Board, move: chess.Move, allowed: Point) -> Reason | None:
    """The plain case, in which the exchange that the reply starts is most of the loss."""
    after, reply = played(board, move), allowed.moves[0]
    square, side = reply.to_square, after.turn
    moves = list(itertools.takewhile(lambda later: later.to_square == square, allowed.moves))
    retakes = square == move.to_square and board.is_capture(move)
    end, first = played(after, *moves), balance(board if retakes else after, side)
    whole = balance(played(after, *allowed.moves), side) - first
    if not after.piece_at(square) or any(one.promotion for one in (move, *moves)):
        return None
    if balance(end, side) - first < MOST * whole or not keeps(end, side, first + 1):
        return None
    victim, defenders = piece_on(after, square), after.attackers(not side, square)
    if retakes:
        lost, won = _traded(board, [move, *moves], side)
        text = f"This gives up {lost} for {won}" if lost and won else ""
    elif not (defenders or played(after, reply).attackers(not side, square)):
        text = f"This leaves {victim} undefended"
    elif worth(after, reply.from_square) < worth(after, square):
        text = f"This leaves {victim} to {piece_on(after, reply.from_square)}"
    else:
        outnumbered = len(after.attackers(side, square)) > len(defenders)
        text = f"This leaves {victim} with too few defenders" * outnumbered
    return Reason(text, after.variation_san(moves), "hangingPiece") if text else None


def _winnings(board: chess.Board, line: Moves) -> str:
    if any(move.promotion for move in line[::2]):
        return "gets a pawn promoted"
    won, lost = _traded(board, line, board.turn)
    if any(move.promotion for move in line) or not won:
        return "wins material"
    return f"wins {won} for {lost}" if lost else f"wins {won}"


def _traded(board: chess.Board, line: Moves, side: chess.Color) -> tuple[str, str]:
    """What that side takes in the line, and what it loses, without the even trades."""
    takes = {colour: Counter[chess.PieceType]() for colour in chess.COLORS}
    for before, move in zip(positions(board, line), line, strict=False):
        if victim := taken(before, move):
            takes[before.turn][victim] += 1
    won, lost = takes[side] - takes[not side], takes[not side] - takes[side]
    for one, other in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
        even = min(won[one], lost[other])
        won, lost = won - Counter({one: even}), lost - Counter({other: even})
    return _pieces(won), _pieces(lost)


def _pieces(counts: Counter[chess.PieceType]) -> str:
    names = ((chess.piece_name(kind), counts[kind]) for kind in sorted(counts, reverse=True))
    return _listed([f"a {name}" if n == 1 else f"{NUMBERS[n]} {name}s" for name, n in names])


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def _motif_in_words(motif: Motif, before: chess.Board, move: chess.Move) -> str:
    after = played(before, move)
    first, *others = names = [piece_on(after, square) for square in motif.squares]
    last = chess.square_name(motif.squares[-1])
    match motif.theme:
        case "fork":
            return f"forks {_listed(names)}"
        case "skewer":
            return f"skewers {first}, with {others[0]} behind it"
        case "pin" if motif.squares[0] in chess.SquareSet(
            chess.between(move.to_square, motif.squares[1])
        ):
            return f"pins {first} to {others[0]}"
        case "pin":
            return f"attacks {first}, pinned to {others[0]}"
        case "pinnedDefender":
            return f"exploits the pin of {first} to the king"
        case "discoveredAttack":
            return f"uncovers an attack by {first} against {others[0]}"
        case "trappedPiece":
            return f"traps {first}"
        case "deflection":
            return f"draws {first} away from guarding {last}"
        case "capturingDefender":
            return f"removes {piece_on(before, move.to_square)}, the guard of {last}"
    return f"takes the undefended {piece_on(before, move.to_square).removeprefix('the ')}"
