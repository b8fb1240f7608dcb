"""Runs under MicroPython: answers each line `DEPTH FEN` with the firmware's perft count."""

import sys

import fen
from chess0x88 import Board
from errors import Refused


def count(board: Board, depth: int) -> int:
    if depth == 1:
        return board.count_moves()
    total = 0
    for move in board.legal_moves():
        board.make(move)
        total += count(board, depth - 1)
        board.unmake()
    return total


board = Board()
while line := sys.stdin.readline().strip():
    depth, position = line.split(None, 1)
    try:
        fen.load(board, position)
        print(count(board, int(depth)))
    except Refused as refusal:
        print("refused:", refusal.text)
