"""Connect Four's three players: the network, the search, and the search led by the network."""

from micropython import const

from modes.connect4 import solver, tree
from modes.connect4.grid import CELLS, COLUMNS, safe_columns
from modes.connect4.planes import Q_ONE, draw
from modes.connect4.search import INFINITY, WIN, Exhausted, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from engine.layered import Network
    from play.mode import Limits

    Ranking = list[tuple[int, int]]

_LOOK_NODES = const(64)  # charged for the Q-values, to the players that use them
_FIRST_NODES = const(3000)  # alpha-beta has these before the tree, for what is quickly settled
_BY_RULE = const(1 << 16)  # beyond any output

# The solver sees ever more as the grid fills, so the tree's visits fall with each disc.
_VISITS_A_DISC = const(120)
_LATE_DISCS = const(16)


class Players:
    def __init__(self, search: Search, network: Network) -> None:
        self._search = search
        self._grid = search.grid
        self._network = network
        self.q: dict[int, int] = {}  # by open column: -1000 is a sure loss, 1000 a win at once
        self._by_q: list[int] = []

    def look(self, limits: Limits) -> None:
        """Start on a position, and ask the network. Every player does, so that `q` can be shown."""
        self._search.begin(limits)
        outputs = self._outputs()
        self.q = {n: max(-1000, min(1000, value * 1000 // Q_ONE)) for n, value in outputs.items()}
        self._by_q = sorted(outputs, key=lambda column: (-outputs[column], column))

    def rank(
        self, player: str, deepest: int, every: bool, report: Callable[[int, int, int], None]
    ) -> Generator[int, None, Ranking]:
        """After `look`: (score, column) for the open columns, best first.

        Unless `every` is set, only the first score is exact, and the search goes deeper for it.
        `report(depth, score, column)` follows each depth, and comes once more at the end.
        """
        if player == "search":
            ranking = [(0, column) for column in self._grid.open_columns()]
        else:
            self._search.nodes += _LOOK_NODES
            ranking = [(self.q[column], column) for column in self._by_q]
        depth = 1
        if player != "dqn":
            advised = player == "best" and not deepest  # the tree would see beyond any depth
            depth = yield from self._deepen(ranking, advised, deepest, every, report)
        report(depth, *ranking[0])
        return ranking

    def _outputs(self) -> dict[int, int]:
        """By open column. From file version 2 on, the rules value a four and a loss at once."""
        grid, network = self._grid, self._network
        first = draw(grid.state, network.inputs, network.sizes[-1])
        row, safe = network.run(), safe_columns(grid.state)
        outputs = {}
        for column in grid.open_columns():
            outputs[column] = row[first + column]
            if len(row) > COLUMNS and (grid.wins(column) or not safe >> column & 1):
                outputs[column] = _BY_RULE if grid.wins(column) else -_BY_RULE
        return outputs

    def _advice(self, ranking: Ranking) -> Generator[int, None, dict[int, int]]:
        """The tree's values, if it has any; `ranking` takes them, where it has no proof."""
        visits = _VISITS_A_DISC * max(2, _LATE_DISCS - self._grid.count())
        values = yield from tree.grow(self._search, self._network, visits)
        if values:
            _sort(ranking, [values[n] if score > -WIN else score for score, n in ranking])
        return values

    def _veto(self, ranking: Ranking, values: dict[int, int]) -> Generator[int, None, None]:
        """For as long as the solver proves that the leader loses, let the next one lead."""
        grid, count = self._grid, self._grid.count()
        while ranking[0][0] > -WIN:
            column = ranking[0][1]
            grid.play(column)
            try:
                if (yield from solver.winner_of(self._search, [~count & 1], 100)) < 0:
                    return
            finally:
                grid.take_back_to(count)
            values[column] = -WIN - (count & 1)  # by the winner's last disc at the latest
            del ranking[0]
            ranking.append((values[column], column))
            _sort(ranking, [score for score, _ in ranking])

    def _deepen(
        self,
        ranking: Ranking,
        advised: bool,
        deepest: int,
        every: bool,
        report: Callable[[int, int, int], None],
    ) -> Generator[int, None, int]:
        """Search ever deeper, keeping `ranking` up to date; return the last full depth."""
        search, count = self._search, self._grid.count()
        values: dict[int, int] = {}
        depth = 0
        try:
            while True:
                if advised and depth and search.nodes >= _FIRST_NODES and ranking[0][0] < WIN:
                    advised = False
                    values = yield from self._advice(ranking)
                    if values and count >= solver.FEWEST_DISCS:
                        report(depth, *ranking[0])
                        yield from self._veto(ranking, values)
                    search.forget(bool(values))  # beside the tree, alpha-beta only proves
                if count + depth + 1 == CELLS:
                    values = {}  # every score will be exact
                if every:
                    yield from self._score_all(ranking, values, depth + 1)
                else:
                    yield from self._find_best(ranking, values, depth + 1)
                depth += 1
                open_ = [score for score, _ in ranking if abs(score) < WIN]
                settled = not open_ if every else ranking[0][0] >= WIN or len(open_) < 2
                if settled or depth in (CELLS - count, deepest):
                    return depth
                report(depth, *ranking[0])
        except Exhausted:
            # The leader may just have been found to lose, before the others were tried.
            for entry in ranking[:]:
                if entry[0] <= -WIN:
                    ranking.remove(entry)
                    ranking.append(entry)
            return depth

    def _score_all(
        self, ranking: Ranking, values: dict[int, int], depth: int
    ) -> Generator[int, None, None]:
        scores = []
        for _, column in ranking:
            score = yield from self._score(column, values, depth, -INFINITY, INFINITY)
            scores.append(score)
        _sort(ranking, scores)

    def _find_best(
        self, ranking: Ranking, values: dict[int, int], depth: int
    ) -> Generator[int, None, None]:
        """Move each column that beats the leader to the front, so a cut-off depth still counts."""
        best = -INFINITY
        for place in range(len(ranking)):
            column = ranking[place][1]
            score = yield from self._score(
                column, values, depth, best, best + 1 if place else INFINITY
            )
            # Above a null window a score is a floor: it loses no sooner than that, if at all.
            if not (place and best < score <= -WIN):
                ranking[place] = score, column
            if score > best:
                ranking.insert(0, ranking.pop(place))
                if place:
                    score = yield from self._score(column, values, depth, best, INFINITY)
                    ranking[0] = score, column
                best = score

    def _score(
        self, column: int, values: dict[int, int], depth: int, alpha: int, beta: int
    ) -> Generator[int, None, int]:
        """A column's score: what alpha-beta says, with any value of the tree's in place of 0."""
        value = values.get(column, 0)
        if value <= -WIN:
            return min(value, (yield from self._search.score_move(column, depth, alpha, beta)))
        alpha, beta = _plus(alpha, -value), _plus(beta, -value)
        return _plus((yield from self._search.score_move(column, depth, alpha, beta)), value)


def _plus(score: int, value: int) -> int:
    return score + value if abs(score) < WIN // 2 else score


def _sort(ranking: Ranking, scores: list[int]) -> None:
    """Give the columns those scores, and put the best first; equals keep their order."""
    entries = sorted([(-score, place, ranking[place][1]) for place, score in enumerate(scores)])
    ranking[:] = [(-score, column) for score, _, column in entries]
