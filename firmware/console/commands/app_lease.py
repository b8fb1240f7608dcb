"""What may be done while a chess app has the board, and how its turn ends."""

from base import heap
from base.errors import Refused

from console.app import MOVE_MS
from console.commands import TABLE, USE_ENGINE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from config.current import Settings
    from play.controller import GameController
    from protocol.links import Links

    from console.app import App


def screen(line: str, controller: GameController, links: Links, settings: Settings) -> str:
    """The line as it is to be run. One that would bring the engine in is refused."""
    app: App = links.app  # type: ignore[assignment]
    if app.has_left():
        leave(app, controller, links, settings)
        return line
    controller.game.person, app.port.stale = "manual", True
    word, _, args = line.lower().partition(" ")
    args = args.strip()
    if word in ("home", "resume", "placed"):
        app.hold_ms = MOVE_MS
    if word in ("lease", "use") and args in ("", "off"):  # as a program tidies up on connecting
        return "lease"
    if word == "new" and not args:
        return "new manual"
    row = TABLE[: TABLE.find(" %s " % word) + 1].rpartition("\n")[2]
    plays = row.partition(":")[0] in (USE_ENGINE + " scripted").split()
    takes = word in "new sides mode lease online calibrate".split()
    if plays or (takes and args not in ("", "manual")):
        raise Refused("online", "a chess app has the board; `chesslink off` takes it back")
    return line


def leave(app: App, controller: GameController, links: Links, settings: Settings) -> None:
    from console.commands.lease import lease

    app.port.close()
    links.app = None
    heap.make_room()  # the hash table may have the app's share again
    lease(controller, links, settings, "off")
