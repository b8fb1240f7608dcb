"""The games that the board has kept."""

from base.archive import Archive
from base.arguments import integer
from base.errors import Refused
from play import changes
from play.kept import KeptGame

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.controller import GameController
    from protocol.links import Links

_HIGHEST = 1_000_000_000
_IN_A_LINE, _AT_ONCE = 20, 120  # plies


@command("archive [N]", "list the games that the board has kept; give one")
def archive(controller: GameController, links: Links, args: str) -> Task:
    """Programs also have `last`, `after N`, `fetched N`, `off` and `on`."""
    game, words = controller.game, args.lower().split()
    if words == ["on"]:
        game.borrowed = False
        return
    if words == ["off"]:
        if not controller.lease:
            raise Refused("argument", "`archive off` lasts only as long as a lease; take one first")
        if game.terms:
            changes.warn(controller, changes.keep(controller))
        game.borrowed = True
        return
    if words[:1] not in (["after"], ["fetched"]) and game.result and not controller.robot.moving:
        changes.warn(controller, changes.keep(controller))
    kept = Archive()
    if len(words) == 2 and words[0] == "fetched":
        _mark(controller, kept, words[1])
    elif len(words) == 2 and words[0] == "after":
        if record := kept.after(integer(words[1], 0, _HIGHEST, "the game's number")):
            yield from _give(links, KeptGame(*record))
    elif words and words != ["last"]:
        number = integer(args, 1, _HIGHEST, "the game's number")
        record = kept.after(number - 1)
        if not record or record[0] != number:
            raise Refused("argument", "there is no game %d; `archive` lists them" % number)
        yield from _give(links, KeptGame(*record))
    else:
        fields = kept.last(), kept.fetched, kept.id or "-"
        for segment in () if words else kept.segments:
            for record in kept.records(segment):
                yield 0
                if not links.stopping():
                    links.reply(KeptGame(*record).line())
            if links.stopping():
                return
        links.reply("archive last %d fetched %d id %s" % fields)


def _give(links: Links, game: KeptGame) -> Task:
    """Only a long game takes several steps: between steps the panel is busy, and drops keys."""
    links.reply(game.line())
    moves = []
    for ply, move in enumerate(game.moves(), 1):
        moves.append(move)
        if not ply % _IN_A_LINE or ply == game.plies:
            links.reply("archive moves", moves)
            moves = []
            if ply > _AT_ONCE:
                yield 0


def _mark(controller: GameController, kept: Archive, text: str) -> None:
    number = integer(text, 0, kept.last(), "the game's number")
    if controller.robot.moving:
        raise Refused("busy", "nothing is written while a coil is on")
    try:
        if number > kept.fetched:
            kept.mark(number)
    except OSError as error:
        raise Refused("storage", "that could not be saved (%r); is the flash full?" % error)
