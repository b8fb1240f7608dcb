"""The command that only Connect Four has."""

from console.commands import command
from console.commands.thinking import advice_limits, limits_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from modes.connect4.mode import ConnectFour
    from play.turns import Turns


@command("solve", "connect4: who wins with best play")
def solve(turns: Turns, mode: ConnectFour, args: str) -> Task:
    verdict = yield from mode.search.solve(limits_of(turns, args) or advice_limits(turns))
    turns.report("solve %s" % verdict)
