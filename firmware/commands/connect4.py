"""The command that only Connect Four has."""

from commands.thinking import limits_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from app import App
    from modes import Task
    from modes.connect4 import ConnectFour


def solve(app: App, args: str) -> Task:
    mode: ConnectFour = app.mode  # type: ignore[assignment]
    verdict = yield from mode.search.solve(limits_of(app, args))
    app.say("solve " + verdict)
