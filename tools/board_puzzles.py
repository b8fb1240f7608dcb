"""Writes the board's own puzzles, firmware/data/puzzles.bin, from those that the PC ships.

firmware/play/puzzles.py describes the file. The puzzles are sorted by rating and cut into equal
groups. Each gives its one with the fewest pieces, since a person may have to set them up.
"""

import argparse
import struct
import sys
from pathlib import Path

import chess

from mcuchess.formats.puzzles import Puzzle, PuzzleFilter, read_puzzles
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.study.puzzles import SHIPPED

FILE = FIRMWARE / "data" / "puzzles.bin"
MAGIC = b"MCUP\x01"
MOST = 320  # They fill three blocks of flash.
PIECES = "PNBRQKpnbrqk"
PROMOTIONS = (None, chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
SOLUTION_CODES = 8
BLACK_SOLVES = 0x8000


def posed(puzzle: Puzzle) -> chess.Board:
    board = chess.Board(puzzle.start)
    if puzzle.setup_move:
        board.push_uci(puzzle.setup_move)
    return board


def codes(puzzle: Puzzle) -> list[int]:
    found = []
    for move in map(chess.Move.from_uci, puzzle.lines[0]):
        found += [65 * PROMOTIONS.index(move.promotion)] if move.promotion else []
        found.append(move.from_square << 6 | move.to_square)
    return found


def fits(puzzle: Puzzle) -> bool:
    """The table must show all that there is to know, with the pieces of one set."""
    board, box = posed(puzzle), chess.BaseBoard().board_fen()
    hidden = board.clean_castling_rights() or board.has_legal_en_passant()
    spare = any(board.board_fen().count(letter) > box.count(letter) for letter in PIECES)
    return not (hidden or spare) and len(codes(puzzle)) <= SOLUTION_CODES


def chosen() -> list[Puzzle]:
    def refuse(fault: str) -> None:
        raise Problem(fault)

    found = sorted(
        filter(fits, read_puzzles(SHIPPED, PuzzleFilter(), refuse)), key=lambda one: one.rating
    )
    count = min(MOST, len(found))
    groups = (
        found[len(found) * at // count : len(found) * (at + 1) // count] for at in range(count)
    )
    return [min(group, key=lambda one: posed(one).occupied.bit_count()) for group in groups]


def encode(puzzle: Puzzle) -> bytes:
    board = posed(puzzle)
    pieces = [PIECES.index(piece.symbol()) for _, piece in sorted(board.piece_map().items())]
    head = struct.pack("<HQ", puzzle.rating + BLACK_SOLVES * (not board.turn), board.occupied)
    digits = "".join(f"{piece:x}" for piece in pieces).ljust(32, "0")
    digits += "".join(f"{code:03x}" for code in codes(puzzle)).ljust(3 * SOLUTION_CODES, "0")
    return head + bytes.fromhex(digits)


def contents(puzzles: list[Puzzle]) -> bytes:
    return MAGIC + b"".join(map(encode, puzzles))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=FILE)
    path, puzzles = parser.parse_args().output, chosen()
    path.write_bytes(contents(puzzles))
    print(f"{path}: {len(puzzles)} puzzles, rated {puzzles[0].rating} to {puzzles[-1].rating}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
