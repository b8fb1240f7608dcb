"""Connect Four, laid flat on files a to g and ranks 1 to 6. A move is its column, 1 to 7."""

from base.errors import Refused
from engine.layered import Network
from engine.levels import FULL_STRENGTH
from play.mode import OFF, Mode, Unreadable

from modes.connect4 import levels, solver
from modes.connect4.grid import CELLS, COLUMNS, ROWS
from modes.connect4.players import Players
from modes.connect4.search import WIN, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from play.mode import Limits, Listener, SettingValues
    from play.robot import Transfer

_DISCS = b"XO"


SETTINGS = (
    ("player", "best", "dqn|search|best", "Connect Four: the network, the search, or both"),
)


class ConnectFour(Mode):
    name = "connect4"
    kit = "discs"

    def __init__(self, settings: SettingValues, listener: Listener) -> None:
        super().__init__(settings, listener)
        self.network = Network("connect4", listener.report)
        self.search = Search(listener.stopping)
        self._grid = self.search.grid
        self._players = Players(self.search, self.network)

    def claim(self) -> None:
        self.search.claim()

    def release(self, network_too: bool) -> None:
        self.search.release()

    def spare(self) -> int:
        return len(self.network.weights) + len(self.search.table)

    def load(self, start: str) -> str:
        self._grid.take_back_to(0)
        for digit in "" if start == "-" else start:
            if digit in " ,":
                continue
            try:
                self.play(self.parse(digit))
            except Refused as error:
                raise Refused("fen", "move %d: %s" % (self._grid.count() + 1, error.args[1]))
        return self.position()

    def position(self) -> str:
        return "".join([str((cell >> 3) + 1) for cell in self._grid.cells()]) or "-"

    def side(self) -> int:
        return self._grid.count() & 1

    def legal_moves(self) -> list[int]:
        return [] if self.outcome() else sorted(column + 1 for column in self._grid.open_columns())

    def parse(self, text: str) -> int:
        if not text or text.strip("0123456789"):
            raise Unreadable("syntax", "a Connect Four move is a column, 1 to 7; or try help")
        if not 1 <= int(text) <= COLUMNS:
            raise Refused("illegal", "there is no column %s; they are 1 to 7" % text)
        if int(text) - 1 not in self._grid.open_columns():
            raise Refused("illegal", "column %s is full" % text)
        if self.outcome():
            raise Refused("over", "the game has already ended")
        return int(text)

    def coordinate(self, move: int) -> str:
        return str(move)

    def san(self, move: int) -> str:
        return str(move)

    def transfers(self, move: int) -> list[Transfer]:
        return [(OFF, _square(self._grid.landing(move - 1)), _DISCS[self.side()])]

    def play(self, move: int) -> None:
        self._grid.play(move - 1)

    def layout(self) -> bytes:
        squares = bytearray(b"." * 64)
        for index, cell in enumerate(self._grid.cells()):
            squares[_square(cell)] = _DISCS[index & 1]
        return bytes(squares)

    def diagram(self) -> None:
        letters = self.layout().decode()
        rows = [letters[8 * row : 8 * row + COLUMNS] for row in range(ROWS - 1, -1, -1)]
        for row in rows + ["1234567"]:
            self.listener.report(" ".join(row))

    def outcome(self) -> tuple[str, str] | None:
        if self._grid.has_four():
            return ("0-1", "1-0")[self.side()], "four"
        return ("1/2-1/2", "full") if self._grid.count() == CELLS else None

    def choose(self, limits: Limits) -> Generator[int, None, int]:
        level, depth = self.settings["level"], limits.depth
        if level < FULL_STRENGTH and not (limits.strongest or limits.infinite):
            depth = min(levels.depth(level), depth or CELLS)
            seed = self.seed(not limits.nodes)  # a node limit promises the same move every time
            if levels.overlooks(level, self.position(), seed):
                return (yield from self._second_best(limits, depth))
        thinking = self._think(limits, depth, False, self._report)
        if self.settings["player"] != "dqn" and not (depth or limits.infinite):
            if win := (yield from solver.find_win(self.search, self.settings["book"])):
                self._report(CELLS - self._grid.count(), *win)
                return win[1] + 1
        return (yield from thinking)[0][1] + 1

    def rank(self, limits: Limits) -> Generator[int, None, list[tuple[int, int]]]:
        ranking = yield from self._think(limits, limits.depth, True, lambda *_: None)
        return [(score, column + 1) for score, column in ranking]

    def solve(self, limits: Limits) -> Generator[int, None, str]:
        return solver.solve(self.search, limits)

    def evaluation(self, move: int, score: int) -> None:
        self.listener.report("eval %s %d q %d" % (move, score, self._players.q[move - 1]))

    def _second_best(self, limits: Limits, depth: int) -> Generator[int, None, int]:
        """But nobody overlooks a four of their own."""
        reached: list[int] = []
        ranking = yield from self._think(limits, depth, True, lambda n, *_: reached.append(n))
        score, column = ranking[0 if len(ranking) == 1 or self._grid.wins(ranking[0][1]) else 1]
        self._report(reached[-1], score, column)
        return column + 1

    def _think(
        self, limits: Limits, depth: int, every: bool, report: Callable[[int, int, int], None]
    ) -> Generator[int, None, list[tuple[int, int]]]:
        players = self._players
        players.look(limits)
        values = [str(players.q.get(column, "-")) for column in range(COLUMNS)]
        self.listener.report("event q " + " ".join(values))
        return players.rank(self.settings["player"], depth, every, report)

    def _report(self, depth: int, score: int, column: int) -> None:
        mate = 0
        if abs(score) >= WIN:
            plies = CELLS - (abs(score) - WIN) - self._grid.count()
            mate = (plies + 1) // 2 if score > 0 else -plies // 2
        self.info(depth, score, mate, self.search.nodes, self.search.elapsed_ms(), [column + 1])


def _square(cell: int) -> int:
    """A cell as the robot counts squares."""
    return (cell & 7) << 3 | cell >> 3


def create(settings: SettingValues, listener: Listener) -> ConnectFour:
    return ConnectFour(settings, listener)
