"""Questions about the game. They always answer, and only `clock` can change anything."""

from base.arguments import integer, no_arguments
from base.errors import Refused

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.turns import Turns
    from protocol.links import Links

_LONGEST_MS = 1_000_000_000


@command("fen, moves, history", "the position as text; the legal moves; the moves so far")
def fen(turns: Turns, links: Links) -> None:
    links.reply("fen %s" % turns.mode.position())


@command()
def moves(turns: Turns, links: Links) -> None:
    links.reply("moves", more=map(turns.mode.coordinate, turns.mode.legal_moves()))


@command()
def history(turns: Turns, links: Links) -> None:
    links.reply("history", more=map(turns.mode.recalled, turns.game.moves))


@command("board, status, clock", "the position; the game and the machine; the clocks")
def board(turns: Turns) -> None:
    turns.mode.diagram()


@command("clock pause|run", "stop the clocks until your next move; start them again")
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
        remaining = [integer(ms, 1, _LONGEST_MS, "a clock") for ms in times]
        running = clocks.running
        clocks.pause()
        clocks.remaining = remaining
        if running is not None:
            clocks.start(running)
    else:
        raise Refused("setting", "there are no clocks; `set clock` first")
    if clocks:
        clocks.show(links.reply)
    else:
        links.reply("clock off")


@command("state, version, memory", "the game in fields; the versions; the heap")
def state(turns: Turns, links: Links) -> None:
    """All that a program needs to draw the game, but for `history`."""
    game, mode = turns.game, turns.mode
    reply = links.reply  # a repeated `ask` or `alarm` is no news to the other link
    line = "state mode %s person %s turn %s plies %d result %s demo %s level %d profile %s" % (
        mode.name,
        "demo" if game.demo else game.person,
        ("white", "black")[mode.side()],
        len(game.moves),
        "%s reason %s" % game.result if game.result else "*",
        "on" if game.demo else "off",
        mode.settings["level"],
        turns.profile,
    )
    line += " elo %d" % mode.elo if mode.elo else ""
    line += " online %s label %s" % tuple(game.online) if game.online else ""
    reply(line + " id " + (game.id or "-"))
    reply("start %s" % game.start)
    reply("fen %s" % mode.position())
    if game.clock:
        game.clock.show(reply)
    mode.recount(reply)
    turns.robot.recount(reply)
