"""Works out king and pawn against king backwards from promotion, and writes the firmware's table.

Every array here is indexed [black king, white king], with a1 = 0, b1 = 1 and h8 = 63; the pawn is
White's. firmware/engine/kpk.py describes the file.
"""

import argparse
from pathlib import Path

import chess
import numpy as np

from mcuchess import paths
from tools.rook_tables import NEVER, Mask, Moves, filled, pack

_HEADER = b"KPK\x01"  # the last byte is the version
_SQUARES = np.arange(64)
_STEPS = np.array([chess.SquareSet(mask).tolist() for mask in chess.BB_KING_ATTACKS])  # [from, to]
_APART = ~_STEPS & ~np.eye(64, dtype=bool)


def _black_to_move(piece: chess.Square) -> Mask:
    return np.asarray(_APART & np.outer(piece != _SQUARES, piece != _SQUARES))


def _white_to_move(piece: chess.Square, kind: chess.PieceType) -> Mask:
    legal = _black_to_move(piece)
    board = chess.BaseBoard.empty()
    for king in set(chess.SQUARES) - {piece}:
        board.set_piece_map({king: chess.Piece(chess.KING, True), piece: chess.Piece(kind, True)})
        legal[list(board.attacks(piece)), king] = False
    return legal


def _must_play_on(piece: chess.Square, kind: chess.PieceType) -> Mask:
    """With Black to move: he can neither take the piece, nor is he stalemated."""
    quiet = _white_to_move(piece, kind)
    hangs = np.outer(_STEPS[piece], ~_STEPS[piece])
    stalemate = quiet & ~(_STEPS @ quiet)
    return np.asarray(_black_to_move(piece) & ~hangs & ~stalemate)


def _solve(pawn: chess.Square, advance_wins: Mask) -> Moves:
    """With Black to move, the king moves that White needs to reach a position in `advance_wins`."""
    quiet, playing = _white_to_move(pawn, chess.PAWN), _must_play_on(pawn, chess.PAWN)
    needed = np.full((64, 64), NEVER, np.uint8)
    won = quiet & advance_wins
    for moves in range(NEVER):
        lost = playing & ~(_STEPS @ (quiet & ~won))
        if not (newly_lost := lost & (needed == NEVER)).any():
            break
        needed[newly_lost] = moves
        won |= quiet & (lost @ _STEPS)
    return needed


def solve(file: int) -> list[Moves]:
    """For the pawn on each of ranks 2 to 7. A queen or a rook that stays in play always wins."""
    last = chess.square(file, 7)
    lost = {last: _must_play_on(last, chess.QUEEN) | _must_play_on(last, chess.ROOK)}
    solved: list[Moves] = []
    for pawn in range(last - 8, 7, -8):
        advance_wins = lost[pawn + 8]
        if chess.square_rank(pawn) == 1:
            advance_wins = advance_wins | (_black_to_move(pawn + 8) & lost[pawn + 16])
        solved.insert(0, _solve(pawn, advance_wins))
        lost[pawn] = solved[0] != NEVER
    return solved


def blocks() -> list[bytes]:
    table = []
    for file in range(4):
        for rank, needed in enumerate(solve(file), 1):
            entries = filled(needed, _black_to_move(chess.square(file, rank)))
            table += [entries[:2048], entries[2048:]]
    return table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pawn_table", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=paths.FIRMWARE / "data")
    path = parser.parse_args().folder / "pawn.bin"
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"{path}: {path.write_bytes(pack(blocks(), _HEADER)):,} bytes")


if __name__ == "__main__":
    main()
