"""Commands that show the settings."""

from config.settings import Sources, one_key

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from config.current import Settings
    from protocol.links import Links


@command()
def get(links: Links, settings: Settings, args: str) -> None:
    key = one_key(args)
    if key == "echo":
        links.reply("%s %s" % (key, _echo(links)))
    else:
        sources = Sources(settings.overrides)
        links.reply("%s %s" % (key, sources.text(*sources.find(key))[0]))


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


def _echo(links: Links) -> str:
    return "on" if links.sender and links.sender.echo else "off"
