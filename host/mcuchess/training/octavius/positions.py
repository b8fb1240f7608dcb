"""Chess positions and their legal moves as arrays, always seen from the side to move.

A position is eight bitboards: pawns, knights, bishops, rooks, queens, kings, the mover's pieces
and the opponent's. When Black is to move the ranks are flipped, so the mover plays upward.
A move is `from | to << 6 | promotion << 12`, on the flipped board.

The board after a move is still seen from the mover, and has a ninth word for that move:
`from | to << 6 | piece << 12 | victim << 15`, with pawn 1 to king 6, or 0 if it is not known.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from mcuchess.training.octavius.bitboards import (
    KINGS,
    MOVE,
    OTHER,
    OWN,
    PAWN_CAPTURES,
    PAWNS,
    ROOKS,
    Bits,
    attacks,
    flipped,
    kernel,
    lowest,
    pushes,
    signed,
)
from mcuchess.training.octavius.encoding import KINDS

Indices = NDArray[np.int64]
Moves = NDArray[np.uint16]

FLIP_MOVE = 56 | 56 << 6
MOST_MOVES = 256


@dataclass(frozen=True)
class Positions:
    boards: NDArray[np.uint64]  # a row of eight for each position
    counts: NDArray[np.uint8]  # how many moves each has
    moves: Moves  # all of them, position by position

    def __len__(self) -> int:
        return len(self.counts)

    @classmethod
    def join(cls, parts: Sequence["Positions"]) -> "Positions":
        return cls(
            np.concatenate([np.empty((0, MOVE), np.uint64), *(part.boards for part in parts)]),
            np.concatenate([np.empty(0, np.uint8), *(part.counts for part in parts)]),
            np.concatenate([np.empty(0, np.uint16), *(part.moves for part in parts)]),
        )

    @classmethod
    def of_game(
        cls,
        start: chess.Board,
        played: Sequence[chess.Move],
        from_move: int = 1,
        sides: Sequence[chess.Color] = chess.COLORS,
    ) -> "Positions":
        """Each position where these sides had a choice, and its moves, the one played first."""
        plies = start.ply() + np.arange(len(played))
        black = plies % 2 == 1
        wanted = np.where(black, chess.BLACK in sides, chess.WHITE in sides)
        wanted &= plies // 2 + 1 >= from_move
        codes = [
            one.from_square | one.to_square << 6 | (one.promotion or 0) << 12 for one in played
        ]
        passed = 0 if start.ep_square is None else 1 << start.ep_square
        state = signed([*_bitboards(start, start.turn), 0, start.clean_castling_rights(), passed])
        state = state if start.turn else state.byteswap()
        boards, counts = np.zeros((len(played), MOVE), np.uint64), np.zeros(len(played), np.uint8)
        moves = np.empty(len(played) * MOST_MOVES, np.uint16)
        flips = black * FLIP_MOVE
        total = _replay(state, codes ^ flips, wanted, boards.view(np.int64), counts, moves)
        return cls(boards[counts > 0], counts[counts > 0], moves[:total].copy())

    def starts(self) -> Indices:
        """Where each position's moves begin."""
        return np.cumsum(self.counts, dtype=np.int64) - self.counts

    def after(self, positions: Indices, moves: Indices) -> Bits:
        """The boards that these moves reach, a row each."""
        boards = np.empty((len(moves), MOVE + 1), np.int64)
        _make_all(self.boards.view(np.int64), positions, self.moves[moves].astype(np.int64), boards)
        return boards


def seen_by_mover(board: chess.Board) -> Bits:
    """A row, as `Positions.after` gives them: for the side that has just moved."""
    row = signed([[*_bitboards(board, not board.turn), 0]])
    row = row.byteswap() if board.turn == chess.WHITE else row
    if board.move_stack:
        before = board.copy(stack=1)
        move = before.pop()
        origin, to = move.from_square, move.to_square
        victim = chess.PAWN if before.is_en_passant(move) else before.piece_type_at(to) or 0
        if before.is_castling(move):
            to, victim = origin & 56 | (6 if to > origin else 2), 0
        squares = (origin | to << 6) ^ (0 if before.turn else FLIP_MOVE)
        row[0, MOVE] = squares | (before.piece_type_at(origin) or 0) << 12 | victim << 15
    return row


def _bitboards(board: chess.Board, mover: chess.Color) -> tuple[int, ...]:
    """A position's eight, not yet flipped."""
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return (*kinds, board.occupied_co[mover], board.occupied_co[not mover])


@kernel
def _make(board: Bits, move: int) -> None:
    origin, to, promotion = move & 63, move >> 6 & 63, move >> 12
    taken = 1 << to
    if board[PAWNS] >> origin & 1 and (origin ^ to) & 7 and not board[OTHER] & taken:
        taken >>= 8
    piece = victim = 0
    for kind in range(KINDS):
        piece += (board[kind] >> origin & 1) * (kind + 1)
        victim += (board[kind] & taken != 0) * (kind + 1)
    for word in range(MOVE):
        board[word] &= ~(1 << origin | taken)
    board[(promotion or piece) - 1] |= 1 << to
    board[OWN] |= 1 << to
    if piece == chess.KING and abs(to - origin) == 2:
        rook = chess.BB_H1 | chess.BB_F1 if to > origin else chess.BB_A1 | chess.BB_D1
        board[ROOKS] ^= rook
        board[OWN] ^= rook
    board[MOVE] = origin | to << 6 | piece << 12 | victim << 15


@kernel
def _make_all(before: Bits, positions: Indices, moves: Indices, boards: Bits) -> None:
    for row in range(len(moves)):
        for word in range(MOVE):
            boards[row, word] = before[positions[row], word]
        _make(boards[row], moves[row])


@kernel
def _is_attacked(board: Bits, square: int) -> bool:
    attackers = 0
    for kind in range(KINDS):
        attackers |= attacks(kind, 0, square, board[OWN] | board[OTHER]) & board[kind]
    return bool(attackers & board[OTHER])


_CASTLING, _EN_PASSANT = MOVE + 1, MOVE + 2  # a game's further words: rooks, and a passed square
# The rook, the squares that must be empty, the one that the king crosses, and where it ends.
_CASTLES = ((chess.H1, 0x60, chess.F1, chess.G1), (chess.A1, 0x0E, chess.D1, chess.C1))


@kernel
def _targets(state: Bits, origin: int) -> int:
    """Of a piece's pseudo-legal moves."""
    occupied, kind = int(state[OWN] | state[OTHER]), 0
    while not state[kind] >> origin & 1:
        kind += 1
    if kind == PAWNS:
        captures = PAWN_CAPTURES[0, origin] & (state[OTHER] | state[_EN_PASSANT])
        return int(captures) | pushes(1 << origin, 0, occupied)
    targets = attacks(kind, 0, origin, occupied) & ~int(state[OWN])
    for rook, between, crossed, to in _CASTLES:
        if kind == KINGS and state[_CASTLING] >> rook & 1 and not occupied & between:
            targets |= (not (_is_attacked(state, origin) or _is_attacked(state, crossed))) << to
    return targets


@kernel
def _replay(
    state: Bits,
    played: Indices,
    wanted: NDArray[np.bool_],
    boards: Bits,
    counts: NDArray[np.uint8],
    moves: Moves,
) -> int:
    """Fill the rows of the wanted plies that have a choice, and count their moves."""
    total, trial = 0, state.copy()
    for ply in range(len(played)):
        moves[total], end = played[ply], total + 1
        pieces = state[OWN] if wanted[ply] else 0
        while pieces:
            origin = lowest(pieces)
            pieces ^= 1 << origin
            targets = _targets(state, origin)
            while targets:
                to = lowest(targets)
                targets ^= 1 << to
                for word in range(MOVE):
                    trial[word] = state[word]
                _make(trial, origin | to << 6)
                if _is_attacked(trial, lowest(trial[KINGS] & trial[OWN])):
                    continue
                promotes = to >= chess.A8 and state[PAWNS] >> origin & 1 == 1
                for promotion in range(chess.KNIGHT * promotes, chess.QUEEN * promotes + 1):
                    moves[end] = origin | to << 6 | promotion << 12
                    end += moves[end] != played[ply]
        if end > total + 1:
            counts[ply], total = end - total, end
            for word in range(MOVE):
                boards[ply, word] = state[word]

        _make(state, played[ply])
        origin, to, piece = state[MOVE] & 63, state[MOVE] >> 6 & 63, state[MOVE] >> 12 & 7
        state[_CASTLING] &= ~(1 << origin | 1 << to | chess.BB_RANK_1 * (piece == chess.KING))
        state[_EN_PASSANT] = (piece == chess.PAWN and to - origin == 16) << origin + 8
        state[OWN], state[OTHER] = state[OTHER], state[OWN]
        for word in range(len(state)):
            state[word] = flipped(state[word])
    return total
