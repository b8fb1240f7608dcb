"""List the board's settings, save them to a TOML file, or load them from one.

Loading is all or nothing: the board checks every value, alone and together, before any counts.
"""

import argparse
import contextlib
import difflib
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from mcuchess.connect import add_link_arguments, connect
from mcuchess.link import Link, Refusal
from mcuchess.problems import Problem
from mcuchess.textfile import PLAIN, printable, read_lines, write_text

FORMAT = 1
MOST_CHARACTERS = 100_000
MOST_FAULTS = 10
ASSIGNMENT = re.compile(r"""\s*(?:[\w-]+\.)*["']?([\w-]+)["']?\s*[=:]""")
SWITCH = "on, off"


@dataclass(frozen=True)
class Setting:
    key: str
    text: str
    form: str
    origin: str
    help: str


@dataclass(frozen=True)
class Wish:
    """A value in a file, as it would be typed after `set KEY`."""

    text: str
    line: int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "save", "load"), default="list")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a TOML file")
    add_link_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if (args.action == "list") != (args.file is None):
        raise Problem("give `settings`, `settings save FILE` or `settings load FILE`")
    wishes = read_file(args.file) if args.action == "load" else {}
    with connect(args) as link:
        if args.action == "load":
            changed = load(link, wishes, args.file)
            print(f"Changed: {', '.join(changed)}" if changed else "The board has these already.")
        elif args.action == "save":
            write_text(args.file, to_toml(ask(link)))
            print(f"Saved in {args.file}")
        else:
            for setting in ask(link).values():
                mark = "*" if setting.origin == "user" else " "
                print(f"{mark} {setting.key:20} {setting.text:12} {setting.help} ({setting.form})")
    return 0


def ask(link: Link) -> dict[str, Setting]:
    """The stored settings; those that last only until the next boot are dropped first."""
    link.command("use")
    found = {}
    for line in link.command("settings"):
        if line.startswith("setting "):
            pair, form, origin, purpose = line.removeprefix("setting ").split(" | ", 3)
            key, _, text = pair.partition(" ")
            if origin != "temporary":
                found[key] = Setting(key, text, form, origin, purpose)
    return found


def to_toml(settings: dict[str, Setting]) -> str:
    document = tomlkit.document()
    document.add(tomlkit.comment("MCU Chess settings. Load with: mcuchess settings load FILE"))
    document.add("format", FORMAT)
    for setting in settings.values():
        document.add(tomlkit.nl())
        document.add(tomlkit.comment(f"{setting.help} ({setting.form})"))
        document.add(setting.key, _typed(setting))
    return tomlkit.dumps(document)


def _typed(setting: Setting) -> bool | int | float | str:
    if setting.form == SWITCH:
        return setting.text == "on"
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            if str(number := kind(setting.text)) == setting.text:
                return number
    return setting.text


def read_file(path: Path) -> dict[str, Wish]:
    """Section headings are allowed, and mean nothing."""
    lines: list[str] = []
    size = 0
    for line in read_lines(path):
        lines.append(line.translate(PLAIN))
        size += len(line) + 1
        if size > MOST_CHARACTERS:
            raise Problem(f"{path} is too long for a settings file")
    try:
        pairs = _flatten(tomllib.loads("\n".join(lines) + "\n"))
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise _syntax_problem(path, lines, str(error)) from error
    wishes: dict[str, Wish] = {}
    for key, value in pairs:
        numbers = [n for n, line in enumerate(lines, 1) if _key_of(line) == key] or [1]
        if key in wishes:
            raise Problem(f"{path}, line {numbers[-1]}: {key}: it is given twice")
        wishes[key] = Wish(_text(value), numbers[0])
    version = wishes.pop("format", Wish(str(FORMAT), 1))
    if version.text != str(FORMAT):
        raise Problem(
            f"{path}, line {version.line}: format: this program reads format {FORMAT} only",
            "Upgrade mcuchess.",
        )
    if not wishes:
        raise Problem(f"{path} holds no setting")
    return wishes


def _key_of(line: str) -> str:
    match = ASSIGNMENT.match(line)
    return match[1].lower() if match else ""


def _flatten(table: dict[str, object]) -> list[tuple[str, object]]:
    return [
        pair
        for key, value in table.items()
        for pair in (_flatten(value) if isinstance(value, dict) else [(key.lower(), value)])
    ]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return " ".join(map(_text, value)) or "none"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _syntax_problem(path: Path, lines: list[str], message: str) -> Problem:
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
    number = min(len(lines), int(place[1] or len(lines))) if place else 1
    key = _key_of(lines[number - 1])
    cause = message.replace(place[0], "") if place else "this is not TOML"
    return Problem(
        f"{path}, line {number}: {key + ': ' if key else ''}{printable(cause)}",
        'Write each key once, as in level = 5, book = true or profile = "corexy".',
    )


def load(link: Link, wishes: dict[str, Wish], path: Path) -> list[str]:
    """Put the file's values into effect, and return the keys that changed."""
    before = ask(link)
    # Each profile has its own machine settings, so under another one nothing is known to match.
    same_profile = "profile" not in wishes or wishes["profile"].text == before["profile"].text
    matching = {k for k in wishes if k in before and _text(_typed(before[k])) == wishes[k].text}
    faults = []
    link.command("stage drop")
    try:
        for key, wish in wishes.items():
            if not (same_profile and key in matching) and (
                fault := _stage(link, key, wish, before)
            ):
                faults.append(f"{path}, line {wish.line}: {printable(key)}: {fault}")
            if len(faults) == MOST_FAULTS:
                break
        if not faults:
            link.command("stage apply")
    except Refusal as refusal:
        blamed = [key for key in re.findall(r"\w+", refusal.text) if key in wishes]
        blamed.sort(key=matching.__contains__)
        where = f", line {wishes[blamed[0]].line}: {blamed[0]}" if blamed else ""
        faults.append(f"{path}{where}: {refusal.text}")
    if faults:
        link.command("stage drop")
        raise Problem("\n".join(faults), "Nothing was changed.")
    return [key for key in wishes if key not in matching]


def _stage(link: Link, key: str, wish: Wish, known: dict[str, Setting]) -> str | None:
    """Hand one value to the board; return what is wrong with it, if anything."""
    if not re.fullmatch(r"\w+", key, re.ASCII) or key in ("apply", "drop"):
        fault = "no such setting"
    elif not wish.text.strip():
        return "it has no value"
    else:
        try:
            link.command(f"stage {key} {wish.text}")
            return None
        except Refusal as refusal:
            fault = refusal.text.removeprefix(key).lstrip(": ")
    near = [] if key in known else difflib.get_close_matches(key, known, 1)
    return fault + (f" (did you mean {near[0]}?)" if near and near[0] not in fault else "")
