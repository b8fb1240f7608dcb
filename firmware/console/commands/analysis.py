"""perft, bench and explain."""

from base.arguments import integer
from base.errors import Refused
from base.stopwatch import Stopwatch

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from base.types import Task
    from modes.chess import Chess
    from modes.chessrules import ChessRules
    from panel.panel import Panel
    from play.mode import Mode
    from protocol.links import Links
    from rules.board import Board

_DEEPEST_PERFT = 8
_SLICE_MS = 5
_STOPPED = "note stopped before the %s was complete"  # in the heap: it must follow `stop` at once


def _board(mode: Mode) -> Board:
    if mode.kit != "chess":
        raise Refused("mode", "that needs a mode with chess pieces")
    rules: ChessRules = mode  # type: ignore[assignment]
    return rules.board


def _count(
    links: Links, board: Board, depth: int, rested: list[Stopwatch]
) -> Generator[int, None, int]:
    """Positions `depth` plies on, from 2 up. `rested` times the work since the last yield."""
    total = 0
    for move in board.legal_moves():
        if rested[0].ms() >= _SLICE_MS:
            yield 0
            rested[0] = Stopwatch()
        if links.stopping():
            break
        board.make(move)
        try:
            total += (
                board.count_moves()
                if depth == 2
                else (yield from _count(links, board, depth - 1, rested))
            )
        finally:
            board.unmake()
    return total


@command("perft N, bench", "count positions N plies deep; time a fixed search")
def perft(mode: Mode, links: Links, args: str) -> Task:
    board = _board(mode)
    depth = integer(args, 0, _DEEPEST_PERFT, "the depth")
    total = board.count_moves() if depth else 1
    if depth > 1:
        total = yield from _count(links, board, depth, [Stopwatch()])
    if links.stopping():
        links.report(_STOPPED % "count")
    else:
        links.report("perft %d" % total)


@command()
def bench(mode: Mode, links: Links) -> Task:
    from engine import bench

    if mode.name != "chess":
        raise Refused("mode", "that needs mode chess")
    chess: Chess = mode  # type: ignore[assignment]
    chess.check_engine()
    result = yield from bench.run(chess.engine, links.stopping)
    if not result:
        raise Refused("memory", "bench needs a hash table of %d KB" % bench.BENCH_HASH_KB)
    nodes, ms = result
    if links.stopping():
        links.report(_STOPPED % "benchmark")
    else:
        links.report("bench nodes %d ms %d nps %d" % (nodes, ms, nodes * 1000 // max(ms, 1)))


@command("explain [SQUARE]", "attackers, defenders, pins and exchanges")
def explain(mode: Mode, links: Links, args: str) -> Task:
    board = _board(mode)
    from rules import insight

    name = args.strip().lower()
    if not name:
        return insight.position(board, links.report)
    if name == "hanging":
        found: list[int] = []
        panel: Panel | None = links.panel  # type: ignore[assignment]
        if panel:
            panel.view.hanging = found  # the lights are drawn when the command ends
        return insight.hanging(board, links.report, found)
    if len(name) != 2 or name[0] not in "abcdefgh" or name[1] not in "12345678":
        raise Refused("argument", "explain takes a square, such as e4, or nothing")
    return insight.square(board, (int(name[1]) - 1) * 16 + ord(name[0]) - ord("a"), links.report)
