"""Questions about the game. They always answer, and only `clock` can change anything."""

from base.arguments import integer, no_arguments
from base.errors import Refused
from protocol.facts import (
    BAD_LIMIT,
    FEN,
    HISTORY,
    LEGAL_MOVES,
    NEEDS_CLOCKS,
    NO_CLOCKS,
    START_POSITION,
    STATE,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.turns import Turns
    from protocol.links import Links

_LONGEST_MS = 1_000_000_000


def fen(turns: Turns, links: Links, args: str) -> None:
    no_arguments(args)
    links.reply(FEN, turns.mode.position())


def moves(turns: Turns, links: Links, args: str) -> None:
    no_arguments(args)
    links.reply(LEGAL_MOVES, more=map(turns.mode.coordinate, turns.mode.legal_moves()))


def history(turns: Turns, links: Links, args: str) -> None:
    no_arguments(args)
    links.reply(HISTORY, more=map(turns.mode.recalled, turns.game.moves))


def board(turns: Turns, links: Links, args: str) -> None:
    no_arguments(args)
    turns.mode.diagram()


def clock(turns: Turns, links: Links, args: str) -> None:
    """Shows the clocks, after it has done `pause` or `run`, or set White's and Black's ms."""
    game, times = turns.game, args.lower().split()
    clocks = game.clock
    if len(times) != 2 and times not in (["pause"], ["run"]):
        no_arguments(args)
    elif clocks and len(times) == 1:
        turns.judge()
        if times == ["pause"]:
            clocks.pause()
        elif game.moves and not (game.result or turns.robot.waiting):
            clocks.start(turns.mode.side())
    elif clocks:
        remaining = [integer(ms, 1, _LONGEST_MS, BAD_LIMIT, "a clock") for ms in times]
        running = clocks.running
        clocks.pause()
        clocks.remaining = remaining
        if running is not None:
            clocks.start(running)
    else:
        raise Refused(NEEDS_CLOCKS)
    if clocks:
        clocks.show(links.reply)
    else:
        links.reply(NO_CLOCKS)


def state(turns: Turns, links: Links, args: str) -> None:
    """All that a program needs to draw the game, but for `history`."""
    no_arguments(args)
    game, mode = turns.game, turns.mode
    reply = links.reply  # a repeated `ask` or `alarm` is no news to the other link
    person, level = "demo" if game.demo else game.person, mode.settings.level
    progress = mode.side(), len(game.moves), game.result
    marks = mode.settings.elo, game.online, game.id
    reply(STATE, mode.name, person, *progress, level, turns.profile, *marks)
    reply(START_POSITION, game.start)
    reply(FEN, mode.position())
    if game.clock:
        game.clock.show(reply)
    mode.recount(reply)
    turns.robot.recount(reply)
