"""Commands that read and change the settings."""

from base import heap
from base.arguments import choice
from base.errors import Refused
from config.settings import MACHINE_GROUPS, Sources, parse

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
        _change(controller, settings, {key: None for key in keys}, False)
        return
    key, text = _pair(args)
    if key == "echo":
        _set_echo(links, text)
    elif Sources(settings.overrides).find(key)[0] in MACHINE_GROUPS:
        raise Refused("setting", "%s describes the machine, so only `set` changes it" % key)
    else:
        _change(controller, settings, {key: text}, False)


@command("unset KEY", "back to the profile's value, or the default")
def unset(controller: GameController, links: Links, settings: Settings, args: str) -> Task | None:
    key, sources = _key(args), Sources(settings.overrides)
    if key == "echo":
        _set_echo(links, "on")
    elif sources.profile() == "none" and sources.forget(key):
        sources.save()  # the way out when a stored value keeps its profile from starting
    else:
        return _store(controller, links, settings, {key: None})
    return None


@command()
def get(links: Links, settings: Settings, args: str) -> None:
    key = _key(args)
    if key == "echo":
        links.reply("%s %s" % (key, _echo(links)))
    else:
        sources = Sources(settings.overrides)
        links.reply("%s %s" % (key, sources.text(*sources.find(key))[0]))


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


@command("settings [PART]", "every key with its value, range and meaning")
def settings_(links: Links, settings: Settings, args: str) -> None:
    """Every setting, or those whose key contains the argument."""
    sources, part = Sources(settings.overrides), args.lower()
    for group, row in sources.rows(sources.groups()):
        if part in row[0]:
            text, origin = sources.text(group, row)
            links.reply(
                "setting %s %s | %s | %s | %s" % (row[0], text, _form(row[2]), origin, row[3])
            )
    if part in "echo":
        links.reply(
            "setting echo %s | on, off | temporary | this link repeats its input" % _echo(links)
        )


def _form(rule: str | tuple[object, ...]) -> str:
    if isinstance(rule, str):
        return rule.replace("|", ", ")
    if callable(rule[0]):
        return str(rule[1])
    return " or ".join(["%s to %s" % rule[:2]] + [str(word) for word in rule[2:]])


def _change(
    controller: GameController,
    settings: Settings,
    texts: Mapping[str, str | None],
    store: bool,
    restarts: bool = False,
) -> None:
    # Frequent collections would slow the tuning of a machine, which makes room in its own way.
    heap.collect_often(all([key in settings.values for key in texts]))
    try:
        from config import configure
    except MemoryError:
        heap.make_room()
        from config import configure

    configure.change(settings, texts, store, restarts)
    controller.update_result()  # `draws` may end a game, or reopen it


def _store(
    controller: GameController, links: Links, settings: Settings, texts: Mapping[str, str | None]
) -> Task | None:
    """On a small heap, only a restart makes room for the network again. It must lose nothing."""
    restarts = bool(links.sender) and not (
        controller.lease or controller.game.demo or settings.staged
    )
    _change(controller, settings, texts, True, restarts)
    if not (restarts and heap.fragmented):
        return None
    controller.save()
    return _restart(settings)


def _restart(settings: Settings) -> Task:
    try:
        yield from settings.restart("")
    except Refused:
        pass  # the flash is full; the change itself is stored


def _key(args: str) -> str:
    if len(args.split()) != 1:
        raise Refused("argument", "give one key; `settings` lists them")
    return args.lower()


def _pair(args: str) -> tuple[str, str]:
    words = args.split()
    if len(words) < 2:
        raise Refused("argument", "give a key and its value; `settings` lists them")
    return words[0].lower(), " ".join(words[1:])


def _echo(links: Links) -> str:
    return "on" if links.sender and links.sender.echo else "off"


def _set_echo(links: Links, text: str) -> None:
    wanted = choice(text, "on|off", "echo", "setting") == "on"
    if links.sender:
        links.sender.echo = wanted
