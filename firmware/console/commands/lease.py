"""Lends the board to a program, and takes it back however that program ends."""

from base.arguments import choice, integer
from base.errors import Refused
from protocol.facts import BAD_LIMIT, BAD_ONLINE, LEASE_ENDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from config.current import Settings
    from play.turns import Turns
    from protocol.links import Links

_LONGEST_SECONDS = 86_400
_LONGEST_LABEL = 16
_SCORES = "1-0|0-1|1/2-1/2"
_REASONS = "resignation|time|forfeit|agreement|repetition|fifty|insufficient"


def lease(turns: Turns, links: Links, settings: Settings, args: str) -> None:
    """Any command renews a lease; this one, alone, does nothing else."""
    held, game = turns.lease, turns.game
    if args.lower() == "off":
        if held:
            turns.lease = None
            if game.person == "manual":
                game.person = held[1]
            if not links.sender:  # it has run out, so the next to type may be a person
                for link in links.all:
                    link.echo = link.echo or link.leases
            links.report(LEASE_ENDED)
            if turns.trial is not None:
                from console.commands.machine import trials

                trials().end(turns, settings, held[2])
            _take_back(settings, held[2])
            turns.judge()
    elif args:
        ms = 1000 * integer(args, 1, _LONGEST_SECONDS, BAD_LIMIT, "lease")
        turns.lease = (
            (ms, held[1], held[2]) if held else (ms, game.person, dict(settings.overrides))
        )
        for link in links.all:
            link.leases = link is links.sender


def online(turns: Turns, links: Links, settings: Settings, args: str) -> None:
    """Mark the game as one that is played elsewhere. The mark outlasts a lease and a power cut."""
    game, words = turns.game, args.split()
    side = choice(words.pop(0) if words else "", "white|black|watch|off", BAD_ONLINE)
    if side != "off":
        if len(words) > 1 or len("".join(words)) > _LONGEST_LABEL:
            raise Refused(BAD_ONLINE, "")
        from console.commands.game import stop_rating

        stop_rating(turns)
        game.online = [side, words[0] if words else "-"]
        game.demo, game.reply_owed, game.may_ponder = 0, False, False
        return
    if len(words) == 2:
        verdict = choice(words[0], _SCORES, BAD_ONLINE), choice(words[1], _REASONS, BAD_ONLINE)
        game.verdict, game.result = verdict, None
    elif words:
        raise Refused(BAD_ONLINE, "")
    game.online = None
    turns.judge()


def _take_back(settings: Settings, own: dict[str, str]) -> None:
    lent = {key: own.get(key) for key, text in settings.overrides.items() if own.get(key) != text}
    if lent:
        from config import configure

        configure.change(settings, lent, False)
