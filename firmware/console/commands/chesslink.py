"""Gives the board to a chess app that speaks as to a ChessLink, and follows the app's lights."""

from base.arguments import choice
from base.errors import Refused

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from config.current import Settings
    from play.controller import GameController
    from protocol.link import Link
    from protocol.links import Links

    from console.app import App


@command("chesslink [off]", "the link on which a chess app has the board; take the board back")
def chesslink(controller: GameController, links: Links, settings: Settings, args: str) -> Task:
    """The console itself adds `hello` when a link may have an app's command, and `lights`."""
    app: App | None = links.app  # type: ignore[assignment]
    if args == "hello" and not links.sender:
        for link in links.all:
            _greet(link, controller, links, settings)
    elif args == "lights" and app and not links.sender:
        from console.app_requests import follow

        yield from follow(app, controller)
    elif args:
        choice(args, "off", "the word after chesslink")
        if app:
            from console.commands.app_lease import leave

            leave(app, controller, links, settings)
    else:
        links.reply("chesslink " + (("uart" if app.port.link.uart else "usb") if app else "off"))


def _greet(link: Link, controller: GameController, links: Links, settings: Settings) -> None:
    """If the link's unfinished line holds a ChessLink's command, answer it and all that follow."""
    from console.app_requests import attach, first_command

    start = first_command(link.typed)
    if start < 0:
        return
    heard, link.typed, link.excess = link.typed[start:], b"", 0
    game = controller.game
    if controller.lease and link.leases:  # that program has gone, as the app has its port
        from console.commands.lease import lease

        lease(controller, links, settings, "off")
    if controller.lease or game.online:
        raise Refused("online", "a chess app cannot have the board while another program does")
    if controller.mode.name not in ("chess", "octavius"):
        raise Refused("mode", "a chess app needs `mode chess`")
    attach(link, controller, links, settings)
    for byte in heard:
        link.receive(byte)
    if game.rated:
        from console.commands.game import stop_rating

        stop_rating(controller)
    links.report("note a chess app has the board, as a ChessLink; `chesslink off` takes it back")
    controller.update_result()
