"""Changes several of a board's settings together, or none of them."""

import difflib
import re
from collections.abc import Collection, Mapping

from mcuchess.link import Link, Refusal

MOST_FAULTS = 10


def store(
    link: Link, texts: Mapping[str, str], known: Collection[str], unchanged: Collection[str] = ()
) -> dict[str, str]:
    """What is wrong, by key, or under "" if no key is to blame; then nothing has changed.

    A contradiction is laid at one of the `unchanged` keys only if it names no other.
    """
    faults = {}
    link.command("stage drop")
    try:
        for key, text in texts.items():
            if fault := _stage(link, key, text, known):
                faults[key] = fault
            if len(faults) == MOST_FAULTS:
                break
        if not faults:
            link.command("stage apply")
    except Refusal as refusal:
        named = [key for key in re.findall(r"\w+", refusal.text) if key in (*texts, *unchanged)]
        faults[min(named, key=unchanged.__contains__, default="")] = refusal.text
    if faults:
        link.command("stage drop")
    return faults


def _stage(link: Link, key: str, text: str, known: Collection[str]) -> str | None:
    """Hand one value to the board; return what is wrong with it, if anything."""
    if not re.fullmatch(r"\w+", key, re.ASCII) or key in ("apply", "drop"):
        fault = "no such setting"
    elif not text.strip():
        return "it has no value"
    else:
        try:
            link.command(f"stage {key} {text}")
            return None
        except Refusal as refusal:
            fault = refusal.text.removeprefix(key).lstrip(": ")
    near = [] if key in known else difflib.get_close_matches(key, known, 1)
    return fault + (f" (did you mean {near[0]}?)" if near and near[0] not in fault else "")
