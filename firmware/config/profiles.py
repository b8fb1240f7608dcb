"""Profiles: commented files, profiles/NAME.conf, that describe one machine each.

A line is `key = value`, or `key.<chip> = value` for that chip alone; `#` starts a comment.
"""

import os

from base import chip, storage
from base.errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Entries = dict[str, tuple[int, str]]  # by key: the line's number, and the value as text

_HASH = ord("#")
_NOT_ASCII = "save it as UTF-8, with only ASCII in settings"
_CHIPS = ("rp2040", "rp2350", "esp32", "esp32s3", "esp32c3")


def _folders() -> tuple[str, str]:
    """The one in flash, then the one beside the firmware, which on a board is the same."""
    return "profiles", storage.asset("profiles")


def names() -> list[str]:
    files = set()
    for folder in _folders():
        try:
            files.update(os.listdir(folder))
        except OSError:
            pass
    return sorted(file[:-5] for file in files if file.endswith(".conf") and file[0] != ".")


def read(name: str, in_force: bool = False) -> dict[str, str]:
    """The settings that a profile gives on this chip, as text.

    One that is `in_force` has been checked, so the lines for the other family of chips are skipped.
    """
    other = b".rp2" if chip.wired_as().startswith("esp32") else b".esp32"
    for folder in _folders():
        try:
            file = open("%s/%s.conf" % (folder, name), "rb")
        except OSError:
            continue
        with file:
            lines = (b"" if 0 < line.find(other) < line.find(b"=") else line for line in file)
            entries, faults = scan(lines if in_force else file)
        if faults:
            raise Refused("setting", "profiles/%s.conf line %d: %s" % ((name,) + faults[0]))
        return {key: entry[1] for key, entry in entries.items()}
    raise Refused("setting", "there is no file profiles/%s.conf" % name)


def scan(lines: Iterable[bytes]) -> tuple[Entries, list[tuple[int, str]]]:
    """What these lines give on this chip, and the number and fault of each that cannot be read."""
    chip_name = chip.wired_as()
    entries: Entries = {}
    faults = []
    first_seen: dict[str, int] = {}
    for number, raw in enumerate(lines, 1):
        raw = raw.rstrip()
        if b"\x00" in raw or b"\r" in raw:  # no line of such a file can be trusted
            return {}, [
                (number, _NOT_ASCII if b"\x00" in raw else "save it with LF or CRLF line ends")
            ]
        if not raw or raw[0] == _HASH:
            continue
        try:
            full_key, text = _pair(raw)
            if not full_key:
                continue
            key, dot, only = full_key.partition(".")
            if dot and only not in _CHIPS:
                raise ValueError("the chip must be one of: " + ", ".join(_CHIPS))
            if first_seen.setdefault(full_key, number) != number:
                raise ValueError("%s is also on line %d" % (full_key, first_seen[full_key]))
            if only == chip_name or not (dot or key in entries):
                entries[key] = number, text
        except ValueError as fault:
            faults.append((number, str(fault)))
    return entries, faults


def _pair(line: bytes) -> tuple[str, str]:
    """Key and value; both are empty if the line has neither."""
    for comment in (b"#", b";", b"//"):  # which may be in any encoding
        if comment in line:
            line = line[: line.find(comment)]
    if b"\xef" in line or b"\xc2" in line:  # editors add byte-order marks and no-break spaces
        line = line.replace(b"\xef\xbb\xbf", b"").replace(b"\xc2\xa0", b" ")
    line = line.strip()
    if not line:
        return "", ""
    if max(line) > 126 or min(line) < 9:
        raise ValueError(_NOT_ASCII)
    key, _, text = line.decode().partition("=")
    key, text = key.strip().lower(), text.strip().strip("\"'")
    if not key or not text:
        raise ValueError("expected key = value")
    return key, text
