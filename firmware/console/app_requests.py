"""What a chess app asks for: the board, by its first command, and moves, by its lights."""

from base import heap

from console.app import TAKE_BACK_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from base.types import Task
    from config.current import Settings
    from play.controller import GameController
    from protocol.chesslink.patterns import Pattern
    from protocol.link import Link
    from protocol.links import Links

    from console.app import App

_MOST_PLIES = 8  # that one pattern takes back
_PROMOTIONS = "qnrb"  # in the order in which they are tried
# The app judges draws, keeps the clocks, and knows one start: key, text and value.
_LENT = (("draws", "off", False), ("clock", "0", 0), ("variant", "standard", "standard"))


def first_command(typed: bytes) -> int:
    """Where a whole command begins in an unfinished line, or -1.

    No line of ours starts with one, and none has parity. So it may follow noise only with that.
    """
    from protocol.chesslink.frames import Decoder

    decoder = Decoder()
    for end, byte in enumerate(typed, 1):
        if decoder.feed(byte) and (decoder.eighth_bit or decoder.length == end):
            return end - decoder.length
    return -1


def attach(link: Link, controller: GameController, links: Links, settings: Settings) -> None:
    if heap.small:
        heap.make_room()
    from protocol.chesslink.port import Port

    from console.app import App

    heap.make_room()  # the hash table comes back smaller by this code
    port = Port(link, settings["uart_baud"] if link.uart else 0)
    links.app = app = App(port, links, controller)
    del Port.__init__, App.__init__  # frees their code; the next app imports the classes anew
    game = controller.game
    controller.lease = 0, game.person, dict(settings.overrides)
    for each in links.all:
        each.leases = False
    # As `use` would, but an app does not wait the second that loading it takes.
    for key, text, value in _LENT:
        if settings[key] != value:
            settings.overrides[key], settings.values[key] = text, value
    game.person, game.clock, game.script = "manual", None, None
    game.demo, game.reply_owed, game.may_ponder = 0, False, False
    app.look()


def follow(app: App, controller: GameController) -> Task:
    """Read the lights once, and order what they ask for."""
    from protocol.chesslink import patterns

    port, hold_ms = app.port, app.hold_ms
    pattern, changed_at = patterns.Pattern(port.lights[1:-1], port.turned), port.changed_at
    # Lights on all that the app saw out of place only asked for that to be put right.
    amiss = patterns.differences(port.lit_for, app.layout)
    app.hold_ms = 0  # after a refusal, until something changes
    orders: list[str] = []
    if pattern.says_something() and not (amiss and pattern.covers(amiss)):
        if hold_ms < TAKE_BACK_MS:
            orders = yield from patterns.moves_shown(pattern, app.layout, controller.choices())
            if not orders:
                app.hold_ms = TAKE_BACK_MS
                return
            orders = orders if len(orders) == 1 else []
        else:
            orders = _other_promotion(pattern, app, controller)
            orders = orders or (yield from _way_back(pattern, app.layout, controller))
    if port.changed_at != changed_at or not port.lit_for:  # the app has thought again
        return
    if orders:
        controller.robot.check_ready()
        app.orders, app.promoted = orders, 0
        if orders[-1][3] in "18" and orders[-1][4:]:
            app.promoted = len(controller.game.moves) + (len(orders) == 1)
    if len(orders) > 1:
        port.lights[0] ^= 1  # so that the same lights count again, if this piece is wrong too
    port.lit_for = b""


def _other_promotion(pattern: Pattern, app: App, controller: GameController) -> list[str]:
    """The square alone, after a promotion whose piece was a guess, asks for the next piece."""
    from protocol.chesslink.patterns import ends

    moves = controller.game.moves
    last = controller.mode.recalled(moves[-1]) if 0 < app.promoted == len(moves) else ""
    if last[4:] and last[4] != _PROMOTIONS[-1] and pattern.shows(ends(last)[1:]):
        return ["undo 1", last[:4] + _PROMOTIONS[_PROMOTIONS.find(last[4]) + 1]]
    return []


def _way_back(
    pattern: Pattern, layout: bytes, controller: GameController
) -> Generator[int, None, list[str]]:
    """A task that gives the take-back or the new game that the lights show, if just one fits."""
    from play import retrace
    from protocol.chesslink.patterns import layouts_shown

    game = controller.game
    last = controller.mode.recalled(game.moves[-1]) if game.moves else ""
    if last and pattern.shows_ends(last):
        return [] if pattern.replays(last) else ["undo 1"]
    earlier = retrace.layouts(controller, _MOST_PLIES) or []
    start = b"RNBQKBNR" + b"P" * 8 + b"." * 32 + b"p" * 8 + b"rnbqkbnr"
    found = yield from layouts_shown(pattern, layout, earlier + [start])
    if len(found) != 1:
        return []
    wanted = found.pop()
    if wanted == start and start not in earlier[:2]:
        return ["new manual"]
    return ["undo %d" % (earlier.index(wanted) + 1)]
