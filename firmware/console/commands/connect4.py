"""The command that only Connect Four has."""

from console.commands import command
from console.commands.thinking import advice_limits, limits_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from modes.connect4.mode import ConnectFour
    from play.controller import GameController


@command("solve", "connect4: who wins with best play")
def solve(controller: GameController, mode: ConnectFour, args: str) -> Task:
    verdict = yield from mode.solve(limits_of(controller, args) or advice_limits(controller))
    controller.report("solve %s" % verdict)
