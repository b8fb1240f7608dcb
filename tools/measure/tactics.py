"""How many test positions the engine solves.

An EPD line is solved by one of its `bm` moves. A bare FEN is taken for a mate in two, and is solved
by a move after which python-chess finds a mate against every reply.
"""

import argparse
import sys
from contextlib import closing
from pathlib import Path

import chess

from tools.engine.players import Firmware, Options


def _mates_next(board: chess.Board) -> bool:
    for move in board.legal_moves:
        board.push(move)
        mate = board.is_checkmate()
        board.pop()
        if mate:
            return True
    return False


def forces_mate_in_two(board: chess.Board, move: chess.Move) -> bool:
    board = board.copy()
    board.push(move)
    for reply in list(board.legal_moves):
        board.push(reply)
        if not _mates_next(board):
            return False
        board.pop()
    return not board.is_stalemate()


def solves(player: Firmware, line: str) -> bool:
    board, fields = chess.Board.from_epd(line) if " bm " in line else (chess.Board(line), {})
    player.start(board)
    move = player.choose(board).move
    best = fields.get("bm")
    return move in best if isinstance(best, list) else forces_mate_in_two(board, move)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path)
    parser.add_argument("player", type=Options.parse, help="as for a match, such as nodes=40000")
    parser.add_argument("--target", type=int, help="fail below this count (default: all)")
    args = parser.parse_args()
    lines = [line for line in args.positions.read_text().splitlines() if line.strip()]
    if not lines:
        parser.error(f"{args.positions} holds no position")
    with closing(Firmware(args.player)) as player:
        missed = [number for number, line in enumerate(lines, 1) if not solves(player, line)]
    print("missed:", " ".join(map(str, missed)) or "none")
    print(f"solved {len(lines) - len(missed)} of {len(lines)}")
    return int(len(lines) - len(missed) < (args.target or len(lines)))


if __name__ == "__main__":
    sys.exit(main())
