"""`mcuchess train book`: the opening book. firmware/engine/book.py has the format."""

import argparse
import functools
import itertools
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import chess
import chess.pgn

from mcuchess.formats.book import MAGIC, Entry, encode
from mcuchess.formats.output import add_force_argument, check_output
from mcuchess.formats.textfile import write_bytes
from mcuchess.problems import Problem
from mcuchess.training.options import whole_number

PLIES = 24
FEWEST_GAMES = 10
LEAST_SHARE = 0.05  # of the games that reach the position
LEAST_SCORE = 0.38  # for the side that plays the move

_SIDE_KEY = 0x78
_EN_PASSANT_KEY = 0x70
_CASTLING_ROOKS = (chess.BB_H1, chess.BB_A1, chess.BB_H8, chess.BB_A8)


@functools.cache
def _zobrist_keys() -> list[int]:
    """The firmware's Zobrist keys, by feature; see firmware/rules/boardtables.py."""
    data, seed = bytearray(4), 1
    for at in range(4, 768 * 4):
        seed = seed * 1021 % 1048573
        data.append(seed >> 6 & (0x3F if at & 3 == 3 else 0xFF))
    return list(struct.unpack("<768I", data))


def _square_0x88(square: chess.Square) -> int:
    return square + (square & 56)


def position_key(board: chess.Board) -> int:
    keys = _zobrist_keys()
    rights = sum(1 << n for n, rook in enumerate(_CASTLING_ROOKS) if board.castling_rights & rook)
    key = keys[rights] ^ (0 if board.turn else keys[_SIDE_KEY])
    if board.ep_square is not None and board.has_legal_en_passant():
        key ^= keys[_EN_PASSANT_KEY | board.ep_square & 7]
    for square, piece in board.piece_map().items():
        key ^= keys[(piece.piece_type - 1) << 7 | (0 if piece.color else 8) | _square_0x88(square)]
    return key


def _move_code(move: chess.Move) -> int:
    promotion = chess.QUEEN - move.promotion if move.promotion else 0
    return promotion << 14 | _square_0x88(move.to_square) << 7 | _square_0x88(move.from_square)


def _entries(games: Iterable[chess.pgn.Game], fewest: int) -> Iterator[Entry]:
    """(key, move, weight) for each move that is common and did not fare badly."""
    played: defaultdict[int, Counter[int]] = defaultdict(Counter)
    points: defaultdict[tuple[int, int], float] = defaultdict(float)
    for game in games:
        board = chess.Board()
        white = {"1-0": 1, "0-1": 0}.get(game.headers["Result"], 0.5)
        for move in itertools.islice(game.mainline_moves(), PLIES):
            key, code = position_key(board), _move_code(move)
            played[key][code] += 1
            points[key, code] += white if board.turn else 1 - white
            board.push(move)
    for key, counts in played.items():
        total = counts.total()
        for code, count in counts.items():
            if (
                count >= max(fewest, LEAST_SHARE * total)
                and points[key, code] >= LEAST_SCORE * count
            ):
                yield key, code, round(1000 * count / total)


def make_book(games: Iterable[chess.pgn.Game], fewest: int = FEWEST_GAMES) -> bytes:
    entries = list(_entries(games, fewest))
    if not entries:
        raise Problem(f"no move was played in {fewest} games", "Lower --fewest.")
    return encode(entries)


def add_parser(trainers: Any) -> None:
    about = "the engine's opening book, from games"
    parser = trainers.add_parser("book", help=about, description=f"Make {about}.")
    parser.add_argument("games", type=Path, help="a PGN file, gzipped or not")
    parser.add_argument("--output", type=Path, default="book.bin", help="(default: %(default)s)")
    parser.add_argument(
        "--fewest",
        type=whole_number(1, 10**6),
        default=FEWEST_GAMES,
        help="games in which a move must have been played (default: %(default)s)",
    )
    add_force_argument(parser)
    parser.set_defaults(train=train)


def train(arguments: argparse.Namespace) -> None:
    from mcuchess.training.labelling import usable_games

    check_output(arguments.output, "a book", lambda data: data.startswith(MAGIC), arguments.force)
    book = make_book(usable_games(arguments.games), arguments.fewest)
    write_bytes(arguments.output, book)
    print(f"wrote {len(book)} bytes to {arguments.output}")
