"""Runs under MicroPython: answers each line `DEPTH FEN` with the firmware's perft count."""

import sys

from base.errors import Refused
from chess0x88 import make, unmake
from rules import fen
from rules.board import Board


def count(board: Board, depth: int) -> int:
    if depth == 1:
        return board.count_moves()
    total, state = 0, board.state
    for move in board.legal_moves():
        make(state, move)  # the bare kernels: the suites have billions of nodes
        total += board.count_moves() if depth == 2 else count(board, depth - 1)
        unmake(state)
    return total


board = Board()
while line := sys.stdin.readline().strip():
    depth, position = line.split(None, 1)
    try:
        fen.load(board, position)
        print(count(board, int(depth)))
    except Refused as refusal:
        print("refused:", refusal.args[1])
