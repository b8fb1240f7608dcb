"""Commands that change the settings."""

from base import heap
from base.arguments import choice
from base.errors import Refused
from config import configure
from config.settings import MACHINE_GROUPS, Sources, one_key, parse

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from base.types import Task
    from config.current import Settings
    from play.controller import GameController
    from protocol.links import Links

_MOST_STAGED_BYTES = 3000


@command("set KEY VALUE, get KEY", "change and store one, as in `set level 3`; show one")
def set_(controller: GameController, links: Links, settings: Settings, args: str) -> Task | None:
    key, text = _pair(args)
    if key == "level" and controller.mode.elo:
        from modes.adaptive import status_line

        links.reply(status_line(controller.mode))
    if key == "echo":
        _set_echo(links, text)
    else:
        return _store(controller, links, settings, {key: text})
    return None


@command("use [KEY [VALUE]]", "as set, until the next boot; with no value, drops it again")
def use(controller: GameController, links: Links, settings: Settings, args: str) -> None:
    """As `set`, but never stored. Without a value it drops that key's, or alone all such values."""
    if len(args.split()) < 2:
        keys = [args.lower()] if args else list(settings.overrides)
        configure.change(settings, {key: None for key in keys}, False)
    else:
        key, text = _pair(args)
        if key == "echo":
            _set_echo(links, text)
        elif Sources(settings.overrides).find(key)[0] in MACHINE_GROUPS:
            raise Refused("setting", "%s describes the machine, so only `set` changes it" % key)
        else:
            configure.change(settings, {key: text}, False)
    controller.update_result()


@command("unset KEY", "back to the profile's value, or the default")
def unset(controller: GameController, links: Links, settings: Settings, args: str) -> Task | None:
    key, sources = one_key(args), Sources(settings.overrides)
    if key == "echo":
        _set_echo(links, "on")
    elif sources.profile() == "none" and sources.forget(key):
        sources.save()  # the way out when a stored value keeps its profile from starting
    else:
        return _store(controller, links, settings, {key: None})
    return None


@command("stage KEY VALUE", "hold a change back until `stage apply` or `stage drop`")
def stage(controller: GameController, links: Links, settings: Settings, args: str) -> Task | None:
    """Collect changes that are only right together, such as two swapped pins."""
    if args.lower() in ("apply", "drop"):
        staged, settings.staged = settings.staged, {}
        if args.lower() == "apply":
            return _store(controller, links, settings, staged)
        return None
    key, text = _pair(args)
    _, row = Sources(settings.overrides).find(key, any_profile=True)
    parse(row, text)
    if len(text) + sum(map(len, settings.staged.values())) > _MOST_STAGED_BYTES:
        raise Refused("limit", "too much is staged; send `stage apply` or `stage drop`")
    settings.staged[row[0]] = text
    return None


def _store(
    controller: GameController, links: Links, settings: Settings, texts: Mapping[str, str | None]
) -> Task | None:
    """On a small heap, only a restart makes room for the network again. It must lose nothing."""
    restarts = bool(links.sender) and not (
        controller.lease or controller.game.demo or settings.staged
    )
    configure.change(settings, texts, True, restarts)
    controller.update_result()  # `draws` may end a game, or reopen it
    if not (restarts and heap.fragmented):
        return None
    controller.save()
    return _restart(settings)


def _restart(settings: Settings) -> Task:
    try:
        yield from settings.restart("")
    except Refused:
        pass  # the flash is full; the change itself is stored


def _pair(args: str) -> tuple[str, str]:
    words = args.split()
    if len(words) < 2:
        raise Refused("argument", "give a key and its value; `settings` lists them")
    return words[0].lower(), " ".join(words[1:])


def _set_echo(links: Links, text: str) -> None:
    wanted = choice(text, "on|off", "echo", "setting") == "on"
    if links.sender:
        links.sender.echo = wanted
