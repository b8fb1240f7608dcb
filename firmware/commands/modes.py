"""The command that changes the game being played."""

from arguments import choice

from commands import MODES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from app import App
    from modes import Task


def mode(app: App, args: str) -> Task:
    if not args:
        app.say("mode " + app.mode_name)
    elif choice(args, MODES, "the mode") == app.mode_name:
        from commands.game import new

        yield from new(app, "")
    else:
        import restart

        restart.into(app, args.lower())
