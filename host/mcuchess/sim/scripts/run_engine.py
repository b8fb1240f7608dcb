"""The firmware's engine alone, with as much of UCI as a review and live analysis need."""

import select
import sys

from engine.deepening import Engine
from engine.multipv import MultiPV
from engine.scores import PROMOTED_SHIFT, coordinate, mate_in
from kernels.transposition import MAX_HASH_KB
from rules import fen
from rules.board import Board

GREETING = """id name MCU Chess
option name MultiPV type spin default 1 min 1 max 16
option name UCI_Chess960 type check default false
uciok"""

board = Board()
engine = Engine(board)
options = {"MultiPV": "1", "UCI_Chess960": "false"}
keyboard = open(0, "rb", 0)  # noqa: SIM115 - unbuffered, so that `poll` sees every line that waits
poller = select.poll()


def say(line: str) -> None:
    print(line)
    if hasattr(sys.stdout, "flush"):
        sys.stdout.flush()


def named(names: list[str]) -> list[int]:
    moves = board.legal_moves()
    return [m for m in moves if coordinate(m | board.promotion(m) << PROMOTED_SHIFT) in names]


def position(text: str) -> None:
    start, _, moves = text.partition(" moves ")
    start = start[len("fen ") :] if start.startswith("fen ") else fen.START
    fen.load(board, ("chess960 " if options["UCI_Chess960"] == "true" else "") + start)
    for name in moves.split():
        board.play(named([name])[0])


def info(depth: int, score: int, line: list[int], rank: int) -> None:
    value = "mate %d" % mate_in(score) if mate_in(score) else "cp %d" % score
    moves = " ".join(map(coordinate, line))
    say("info depth %d multipv %d score %s pv %s" % (depth, rank, value, moves))


def go(words: list[str]) -> None:
    """Only a search by time tells each depth, and hears `stop` where a pipe can be polled."""
    ms, nodes = [int(words[words.index(w) + 1]) if w in words else 0 for w in ("movetime", "nodes")]
    count, moves = int(options["MultiPV"]), named(words)
    found: list[tuple[int, int, list[int]]] = []  # depth, score and line, by rank

    def stopping() -> bool:
        return bool(ms and sys.platform != "win32" and poller.poll(0))

    def tell(last: bool = False) -> None:
        for rank, (depth, score, line) in enumerate(found if ms or last else [], 1):
            info(depth, score, line, rank)

    def report(depth: int, score: int, nodes: int, ms: int, line: list[int]) -> None:
        found[:] = [(depth, score, line)]
        tell()

    def report_lines() -> None:
        found[:] = [(lines.depth, score, line) for score, _, line in lines.best]
        tell()

    if count == 1 and not moves:
        list(engine.think(stopping, report, ms, nodes))
    else:
        engine.begin(stopping, ms, nodes)
        lines = MultiPV(engine, moves or board.legal_moves(), count)
        list(lines.search(report_lines, 0, 0, True))
        report_lines()
    tell(True)
    say("bestmove " + coordinate(found[0][2][0]))


poller.register(keyboard, select.POLLIN)
engine.configure(MAX_HASH_KB, True)
while (heard := keyboard.readline().decode().split()) and heard[0] != "quit":
    if heard[0] == "uci":
        say(GREETING)
    elif heard[0] == "isready":
        say("readyok")
    elif heard[0] == "setoption":
        options[heard[2]] = heard[4]
    elif heard[0] == "ucinewgame":
        engine.clear()
    elif heard[0] == "position":
        position(" ".join(heard[1:]))
    elif heard[0] == "go":
        go(heard)
