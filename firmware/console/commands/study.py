"""What a command may ask of the chess engine beyond limits, and the fuller `info` that it gets."""

from engine import stats
from engine.scores import PLAIN_MOVE, mate_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from engine.deepening import Report
    from modes.chess import Chess
    from play.mode import Limits


class Study:
    """The best `lines` of `moves`, or of all for None; or a mate in `mate` moves at most."""

    def __init__(self, chess: Chess, lines: int, mate: int, moves: list[int] | None) -> None:
        self._chess = chess
        self._lines = lines
        self._mate = mate
        self._moves = moves
        self._special = lines > 1 or mate > 0 or moves is not None

    def govern(self, limits: Limits) -> Limits:
        """Have the search with those limits go through this study."""
        self._infinite = limits.infinite
        limits.think = self._think
        if self._special:
            self._chess.pondered = None
        return limits

    def _think(
        self, _: Report, limits: Limits, level: int, book: bool
    ) -> Generator[int, None, int]:
        stats.reset(self._chess.engine)
        if self._special:  # where book and level have no say
            return self._search(limits.ms, limits.nodes, limits.depth)
        return self._chess.think(self._report, limits, level, book)

    def _search(self, ms: int, nodes: int, depth: int) -> Generator[int, None, int]:
        from engine.multipv import MultiPV

        chess, engine, stopping = self._chess, self._chess.engine, self._chess.listener.stopping
        chess.check_engine()
        engine.begin(stopping, ms, nodes)
        lines = MultiPV(engine, self._moves or chess.legal_moves(), self._lines)

        def report() -> None:
            totals = engine.nodes, engine.elapsed_ms()
            for rank, (score, _, pv) in enumerate(lines.best, int(self._lines > 1)):
                self._report(lines.depth, score, totals[0], totals[1], pv, rank)

        yield from lines.search(report, depth, self._mate, not self._infinite)
        report()
        while self._infinite and not stopping():
            yield 10
        return lines.best[0][1]

    def _report(
        self, depth: int, score: int, nodes: int, ms: int, pv: list[int], rank: int = 0
    ) -> None:
        chess = self._chess
        names = chess.variation(pv)
        if rank <= 1:
            chess.expected, chess.guess = (pv[1] & PLAIN_MOVE, names[1]) if pv[1:] else (0, "")
            self._readings = stats.seldepth(chess.engine), stats.hashfull(chess.engine)
        mate = mate_in(score)
        fields = (depth, "mate" if mate else "cp", mate or score, nodes, ms) + self._readings
        line = "info depth %d score %s %d nodes %d ms %d seldepth %d hashfull %d" % fields
        line += " multipv %d" % rank if rank else ""
        chess.listener.report(line + " pv " + " ".join(names))
