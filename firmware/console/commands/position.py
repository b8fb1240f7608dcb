"""Questions about the game. They always answer, and only `clock` can change anything."""

from base.arguments import integer, no_arguments
from base.errors import Refused

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.controller import GameController
    from protocol.links import Links

_LONGEST_MS = 1_000_000_000


@command("fen, moves, history", "the position as text; the legal moves; the moves so far")
def fen(controller: GameController, links: Links) -> None:
    links.reply("fen %s" % controller.mode.position())


@command()
def moves(controller: GameController, links: Links) -> None:
    links.reply("moves", more=map(controller.mode.coordinate, controller.mode.legal_moves()))


@command()
def history(controller: GameController, links: Links) -> None:
    links.reply("history", more=map(controller.mode.recalled, controller.game.moves))


@command("board, status, clock", "the position; the game and the machine; the clocks")
def board(controller: GameController) -> None:
    controller.mode.diagram()


@command("clock pause|run", "stop the clocks until your next move; start them again")
def clock(controller: GameController, links: Links, args: str) -> None:
    """Shows the clocks, after it has done `pause` or `run`, or set White's and Black's ms."""
    game, times = controller.game, args.lower().split()
    clocks = game.clock
    if len(times) != 2 and times not in (["pause"], ["run"]):
        no_arguments(args)
    elif clocks and len(times) == 1:
        controller.update_result()
        if times == ["pause"]:
            clocks.pause()
        elif game.moves and not (game.result or controller.robot.waiting):
            clocks.start(controller.mode.side())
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
def state(controller: GameController, links: Links) -> None:
    """All that a program needs to draw the game, but for `history`."""
    game, mode = controller.game, controller.mode
    reply = links.reply  # a repeated `ask` or `alarm` is no news to the other link
    line = "state mode %s person %s turn %s plies %d result %s demo %s level %d profile %s" % (
        mode.name,
        "demo" if game.demo else game.person,
        ("white", "black")[mode.side()],
        len(game.moves),
        "%s reason %s" % game.result if game.result else "*",
        "on" if game.demo else "off",
        mode.settings["level"],
        controller.profile,
    )
    line += " elo %d" % mode.elo if mode.elo else ""
    line += " online %s label %s" % tuple(game.online) if game.online else ""
    line += " script " + game.script[0] if game.script else ""
    reply(line + " id " + (game.id or "-"))
    reply("start %s" % game.start)
    reply("fen %s" % mode.position())
    if game.clock:
        game.clock.show(reply)
    mode.report_state(reply)
    controller.robot.report_state(reply)
