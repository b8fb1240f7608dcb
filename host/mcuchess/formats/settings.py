"""A board's settings as a TOML file."""

import contextlib
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from mcuchess.formats.textfile import PLAIN, printable, read_lines
from mcuchess.problems import Problem

FORMAT = 1
MOST_CHARACTERS = 100_000
ASSIGNMENT = re.compile(r"""\s*(?:[\w-]+\.)*["']?([\w-]+)["']?\s*[=:]""")
HEADING = "MCU Chess settings. Load with: mcuchess settings load FILE"
SWITCH = "on, off"


@dataclass(frozen=True)
class Setting:
    key: str
    text: str
    form: str
    origin: str
    help: str


@dataclass(frozen=True)
class SettingValue:
    """A value in a file, as it would be typed after `set KEY`."""

    text: str
    line: int


def parse_listing(lines: list[str]) -> dict[str, Setting]:
    """From the board's reply to `settings`."""
    found = {}
    for line in lines:
        if line.startswith("setting "):
            pair, form, origin, purpose = line.removeprefix("setting ").split(" | ", 3)
            key, _, text = pair.partition(" ")
            found[key] = Setting(key, text, form, origin, purpose)
    return found


def to_toml(settings: dict[str, Setting]) -> str:
    document = tomlkit.document()
    document.add(tomlkit.comment(HEADING))
    document.add("format", FORMAT)
    for setting in settings.values():
        document.add(tomlkit.nl())
        document.add(tomlkit.comment(f"{setting.help} ({setting.form})"))
        document.add(setting.key, _typed(setting))
    return tomlkit.dumps(document)


def is_saved_settings(data: bytes) -> bool:
    return data.startswith(f"# {HEADING}".encode())


def _typed(setting: Setting) -> bool | int | float | str:
    if setting.form.startswith(SWITCH) and setting.text in ("on", "off"):
        return setting.text == "on"
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            if str(number := kind(setting.text)) == setting.text:
                return number
    return setting.text


def read_file(path: Path) -> dict[str, SettingValue]:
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
    values: dict[str, SettingValue] = {}
    for key, value in pairs:
        numbers = [n for n, line in enumerate(lines, 1) if _key_of(line) == key] or [1]
        if key in values:
            raise Problem(f"{path}, line {numbers[-1]}: {key}: it is given twice")
        values[key] = SettingValue(_text(value), numbers[0])
    version = values.pop("format", SettingValue(str(FORMAT), 1))
    if version.text != str(FORMAT):
        raise Problem(
            f"{path}, line {version.line}: format: this program reads format {FORMAT} only",
            "Upgrade mcuchess.",
        )
    if not values:
        raise Problem(f"{path} holds no setting")
    return values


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


def matches(setting: Setting, value: SettingValue) -> bool:
    return _text(_typed(setting)) == value.text
