"""Finds the tactical motifs in a line. A shape on the board counts only if the line profits by it.

Each detector looks at one move of the side that starts the line, with the reply and what follows.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from mcuchess.study.material import (
    Moves,
    at_stake,
    exchange,
    immediate,
    passed,
    played,
    positions,
    worth,
)

Squares = tuple[chess.Square, ...]


class Motif(NamedTuple):
    """`squares` are as they stand after the move at `ply`; each detector says which they are."""

    theme: str
    ply: int
    squares: Squares


class Turn:
    """A move of the line, from the view of the side that makes it."""

    def __init__(self, boards: list[chess.Board], line: Moves) -> None:
        self.boards, self.line = boards, line
        self.before, self.after = boards[:2]
        self.move, self.side = line[0], boards[0].turn
        self.square = self.move.to_square
        self.reply = line[1] if len(line) > 1 else None
        self.follow_up = line[2] if len(line) > 2 else None

    def enemies(self, squares: chess.SquareSet) -> list[chess.Square]:
        """The dearest first."""
        found = squares & self.after.occupied_co[not self.side]
        return sorted(found, key=lambda square: -worth(self.after, square))

    def takes_next(self, piece: chess.Square) -> bool:
        """Whether the follow-up takes the piece that stands there, wherever the reply puts it."""
        if not (self.reply and self.follow_up):
            return False
        now = self.reply.to_square if self.reply.from_square == piece else piece
        return self.follow_up.to_square == now

    def taker(self, piece: chess.Square) -> chess.Square | None:
        """Where the piece stands now that takes that one, perhaps after in-between moves."""
        origins: dict[chess.Square, chess.Square] = {}
        for ply in range(1, len(self.line) - 1, 2):
            reply, own = self.line[ply : ply + 2]
            piece = reply.to_square if reply.from_square == piece else piece
            origins[own.to_square] = origins.get(own.from_square, own.from_square)
            if own.to_square == piece:
                return origins[own.to_square]
            if not (self.boards[ply + 1].is_check() or self.boards[ply].is_capture(reply)):
                break
        return None

    def threatens(self, attacker: chess.Square, target: chess.Square) -> bool:
        """Whether the target is the king, worth more, or undefended."""
        dearer = worth(self.after, target) > worth(self.after, attacker)
        return dearer or not self.after.is_attacked_by(not self.side, target)

    def skewered(self, slider: chess.Square) -> Iterator[tuple[chess.Square, chess.Square]]:
        """Each enemy that the slider attacks, with the enemy right behind it."""
        behind = dict(x_rays(self.after, slider))
        for front in self.enemies(chess.SquareSet(behind)):
            if self.after.color_at(behind[front]) != self.side:
                yield front, behind[front]


def x_rays(board: chess.Board, slider: chess.Square) -> Iterator[tuple[chess.Square, chess.Square]]:
    """Each piece that the slider attacks or defends, with the piece right behind it."""
    seen = board.attacks(slider)
    for front in seen & board.occupied:
        without = board.copy(stack=False)
        without.remove_piece_at(front)
        for behind in (without.attacks(slider) - seen) & board.occupied:
            yield front, behind


def fork(turn: Turn) -> Squares | None:
    """The pieces that are attacked at once, one of which the forking piece then takes."""
    attacked = turn.enemies(turn.after.attacks(turn.square))
    targets = [s for s in attacked if turn.threatens(turn.square, s) and worth(turn.after, s) > 1]
    return tuple(targets) if len(targets) > 1 and turn.square in map(turn.taker, targets) else None


def pin(turn: Turn) -> Squares | None:
    """The pinned piece and the one behind it. The move pins or attacks it, and it is then won."""
    board = turn.after
    for slider in chess.SquareSet(board.occupied_co[turn.side]):
        for front, behind in turn.skewered(slider):
            if not (
                1 < worth(board, front) < worth(board, behind) and turn.threatens(slider, behind)
            ):
                continue
            if front not in board.attacks(turn.square) or not (turn.reply and turn.follow_up):
                continue
            if turn.reply.from_square != front:
                won = turn.taker(front) is not None
            elif turn.reply.to_square in chess.SquareSet.ray(slider, behind):
                won = turn.takes_next(front) and worth(board, front) > worth(board, slider)
            else:
                won = turn.follow_up == chess.Move(slider, behind)
            if won and not board.is_check():
                return front, behind
    return None


def pinned_defender(turn: Turn) -> Squares | None:
    """A piece that could take the one that has moved, with profit, but for its king behind it."""
    board = turn.after
    if any(board.generate_legal_captures(to_mask=chess.BB_SQUARES[turn.square])):
        return None
    if len(board.checkers()) > 1 or not (turn.before.is_capture(turn.move) or board.is_check()):
        return None
    for defender in board.attackers(not turn.side, turn.square):
        cheaper = worth(board, defender) < worth(board, turn.square)
        profits = cheaper or not board.is_attacked_by(turn.side, turn.square)
        if profits and turn.square not in board.pin(not turn.side, defender):
            return defender, *board.pieces(chess.KING, not turn.side)
    return None


def skewer(turn: Turn) -> Squares | None:
    """The piece that has to step aside, and the lesser one behind it, which is then taken."""
    for front, behind in turn.skewered(turn.square):
        steps_aside = turn.reply and turn.reply.from_square == front
        lesser = 1 < worth(turn.after, behind) < worth(turn.after, front)
        if steps_aside and lesser and turn.follow_up == chess.Move(turn.square, behind):
            return front, behind
    return None


def discovered_attack(turn: Turn) -> Squares | None:
    """The piece that the move uncovers, and its target: the king, or what it then takes.

    The target may also get away, while the piece that has moved takes something else.
    """
    if turn.before.is_castling(turn.move):
        return None
    for slider in turn.after.attackers(turn.side, turn.move.from_square):
        if slider == turn.square:
            continue
        for target in turn.enemies(turn.after.attacks(slider) - turn.before.attacks(slider)):
            if target == turn.after.king(not turn.side):
                return slider, target
            if not (turn.reply and turn.follow_up) or worth(turn.after, target) == 1:
                continue
            takes = turn.follow_up.from_square == slider and turn.takes_next(target)
            flees = turn.reply.from_square == target and turn.threatens(slider, target)
            other = turn.follow_up.from_square == turn.square and not turn.takes_next(target)
            if takes or (flees and other and turn.boards[2].is_capture(turn.follow_up)):
                return slider, target
    return None


def deflection(turn: Turn) -> Squares | None:
    """The defender that is forced away, and the square that it guarded, where the blow falls."""
    if not (turn.reply and turn.follow_up):
        return None
    guard, square, lured = turn.reply.from_square, turn.follow_up.to_square, turn.boards[2]
    attacked = guard in turn.after.attacks(turn.square)
    if not (attacked or turn.reply.to_square == turn.square or turn.after.is_check()):
        return None
    if square in (turn.reply.to_square, turn.square) or not _strikes(turn):
        return None
    if not (turn.reply.to_square == turn.square or immediate(lured, turn.follow_up)):
        return None  # A king that runs into a mate is not deflected.
    if guard in chess.SquareSet(chess.between(turn.follow_up.from_square, square)):
        return None  # It stood in the way: a skewer or a pin.
    guarded = square in turn.before.attacks(guard) and square in turn.after.attacks(guard)
    return (
        (guard, square) if guarded and square not in lured.attacks(turn.reply.to_square) else None
    )


def capturing_defender(turn: Turn) -> Squares | None:
    """The square that the captured piece guarded, where the blow then falls."""
    if not (turn.reply and turn.follow_up and turn.before.color_at(turn.square) == (not turn.side)):
        return None
    square = turn.follow_up.to_square
    stays = square not in (turn.square, turn.reply.to_square)
    retaken = turn.reply.to_square == turn.square
    guarded = square in turn.before.attacks(turn.square)
    return (square,) if stays and retaken and guarded and _strikes(turn) else None


def trapped_piece(turn: Turn) -> Squares | None:
    """A piece that is attacked, is lost wherever it goes though it is not pinned, and is taken."""
    board = turn.after
    if board.is_check():
        return None
    for square in turn.enemies(chess.SquareSet(~board.pawns & ~board.kings & chess.BB_ALL)):
        if turn.taker(square) is None or board.is_pinned(board.turn, square):
            continue
        escapes = board.generate_legal_moves(chess.BB_SQUARES[square])
        if at_stake(passed(board), square) and all(exchange(board, way) < 0 for way in escapes):
            return (square,)
    return None


def hanging_piece(turn: Turn) -> Squares | None:
    """The square of an undefended piece, not a pawn, that the move takes."""
    piece = turn.before.color_at(turn.square) == (not turn.side) and worth(turn.before, turn.square)
    loose = not turn.after.is_attacked_by(not turn.side, turn.square)
    return (turn.square,) if piece > 1 and loose else None


def _strikes(turn: Turn) -> bool:
    """Whether the follow-up mates, or wins a piece or a promotion that cannot be taken back."""
    assert turn.follow_up
    end = played(turn.boards[2], turn.follow_up)
    safe = not at_stake(end, turn.follow_up.to_square)
    return end.is_checkmate() or (safe and exchange(turn.boards[2], turn.follow_up) > 1)


# Where a move has several, the first explains it best.
DETECTORS: tuple[tuple[str, Callable[[Turn], Squares | None]], ...] = (
    ("fork", fork),
    ("skewer", skewer),
    ("discoveredAttack", discovered_attack),
    ("pin", pin),
    ("trappedPiece", trapped_piece),
    ("deflection", deflection),
    ("capturingDefender", capturing_defender),
    ("pinnedDefender", pinned_defender),
)


def motifs(board: chess.Board, line: Moves) -> list[Motif]:
    """Those of the side to move, in the order of its moves."""
    boards, found = positions(board, line), []
    for ply in range(0, len(line), 2):
        turn = Turn(boards[ply:], line[ply:])
        if not ply and (squares := hanging_piece(turn)):
            found.append(Motif("hangingPiece", ply, squares))
        found += [Motif(theme, ply, at) for theme, detect in DETECTORS if (at := detect(turn))]
    return found
