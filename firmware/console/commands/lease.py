"""Lends the board to a program, and takes it back however that program ends."""

from base.arguments import integer
from base.errors import Refused

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from config.current import Settings
    from play.controller import GameController
    from protocol.links import Links

_LONGEST_SECONDS = 86_400
_LONGEST_LABEL = 16
_FORMS = "send `online white|black|watch [LABEL]` or `online off [SCORE REASON]`"
_SCORES = "1-0|0-1|1/2-1/2"
_REASONS = "resignation|time|forfeit|agreement|repetition|fifty|insufficient"


@command("lease SECONDS|off", "`use` and `sides manual` end after that long a silence")
def lease(controller: GameController, links: Links, settings: Settings, args: str) -> None:
    """Any command renews a lease; this one, alone, does nothing else."""
    held, game = controller.lease, controller.game
    if args.lower() == "off":
        if held:
            controller.lease, game.borrowed = None, False
            if game.person == "manual":
                game.person = held[1]
            if not links.sender:  # it has run out, so the next to type may be a person
                for link in links.all:
                    link.echo = link.echo or link.leases
            links.report("event lease off")
            if controller.trial is not None:
                from console.commands.machine import trials

                trials().end(controller, settings, held[2])
            _take_back(settings, held[2])
            controller.update_result()
    elif args:
        ms = 1000 * integer(args, 1, _LONGEST_SECONDS, "lease")
        controller.lease = (
            (ms, held[1], held[2]) if held else (ms, game.person, dict(settings.overrides))
        )
        for link in links.all:
            link.leases = link is links.sender


@command("online SIDE|watch|off", "this game is played elsewhere, so the engine is off")
def online(controller: GameController, args: str) -> None:
    """Mark the game as one that is played elsewhere. The mark outlasts a lease and a power cut."""
    game, words = controller.game, args.split()
    side = _one_of(words.pop(0) if words else "", "white|black|watch|off")
    if side != "off":
        if len(words) > 1 or len("".join(words)) > _LONGEST_LABEL:
            raise Refused("argument", _FORMS)
        from console.commands.game import stop_rating

        stop_rating(controller)
        if game.terms:
            from play import changes

            changes.warn(controller, changes.keep(controller))
        game.script = None
        game.online = [side, words[0] if words else "-"]
        game.demo, game.reply_owed, game.may_ponder = 0, False, False
        return
    if len(words) == 2:
        verdict = _one_of(words[0], _SCORES), _one_of(words[1], _REASONS)
        game.verdict, game.result = verdict, None
    elif words:
        raise Refused("argument", _FORMS)
    game.online = None
    controller.update_result()


def _one_of(text: str, words: str) -> str:
    if text.lower() not in words.split("|"):
        raise Refused("argument", _FORMS + "; expected one of: " + words.replace("|", ", "))
    return text.lower()


def _take_back(settings: Settings, own: dict[str, str]) -> None:
    lent = {key: own.get(key) for key, text in settings.overrides.items() if own.get(key) != text}
    if lent:
        from config import configure

        configure.change(settings, lent, False)
