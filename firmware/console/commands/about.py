"""Commands about the machine itself."""

from base import heap, storage
from base.arguments import choice
from base.errors import Refused

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from config.current import Settings
    from play.controller import GameController
    from protocol.links import Links


@command("help [COMMAND]", "this list, or one line of it")
def help_(links: Links, args: str) -> Task:
    """The lines of help.txt, or those about one command or setting."""
    word, found = args.lower(), False
    with open(storage.asset("data/help.txt")) as file:
        for line in file:
            if not word or word in line[:30].replace(",", " ").split():
                found = True
                links.reply(line.rstrip())
                yield 0
    if not found:
        raise Refused("argument", "no such command; `help` lists them, `settings` the settings")


@command()
def status(controller: GameController, links: Links, settings: Settings) -> None:
    game, mode, reply = controller.game, controller.mode, links.reply
    progress = ("White", "Black")[mode.side()] + " to move"
    if game.result:
        progress = "ended %s by %s" % game.result
    players = "you play " + ("both sides" if game.person == "manual" else game.person)
    if game.demo:
        players = "the machine plays both sides"
    reply("game: %s, %d plies, %s; %s" % (mode.name, len(game.moves), progress, players))
    reply("position: %s" % mode.position())
    if settings["nodes"]:
        reply("player: level %d, %d nodes a move" % (settings["level"], settings["nodes"]))
    else:
        reply("player: level %d, %d ms a move" % (settings["level"], settings["movetime"]))
    if mode.elo:
        from modes.adaptive import status_line

        reply(status_line(mode))
    reply("profile: %s" % controller.profile)
    if game.clock:
        reply("clocks: %d s and %d s" % (game.clock.left(0) // 1000, game.clock.left(1) // 1000))
    if settings.overrides:
        reply("temporary: " + ", ".join(["%s %s" % pair for pair in settings.overrides.items()]))
    controller.robot.describe(reply)


@command("levels", "each level's estimated rating; `set elo N` plays at any other")
def levels(links: Links) -> None:
    from engine import ratings

    for level, rating in enumerate(ratings.OF_LEVELS, 1):
        links.reply("level %d elo %d" % (level, rating))


@command()
def version(controller: GameController, links: Links) -> None:
    from base.version import describe

    links.reply("version " + describe(controller.profile, controller.mode.name))
    while links.sender and links.boot_notes:
        links.sender.say(links.boot_notes.pop(0))


@command()
def memory(controller: GameController, links: Links) -> None:
    """Heap in bytes; `spare` is the part of `used` that hash table and network hold."""
    free = heap.free()
    links.reply("memory used %d free %d spare %d" % (heap.used(), free, controller.mode.spare()))


@command("watch on|off", "follow the carriage in `event` lines")
def watch(links: Links, args: str) -> None:
    wanted = choice(args, "on|off", "watch") == "on"
    if links.sender:
        links.sender.watching = wanted
