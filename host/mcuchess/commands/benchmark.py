"""`mcuchess doctor --measure`: a board's own figures, beside those that the firmware assumes."""

from collections.abc import Iterator
from typing import NamedTuple

from mcuchess.link import Link, Refusal, fields, value_of
from mcuchess.problems import Problem

# `bench` on the emulated Pico, with the default build and settings; a test holds it to that.
EMULATED_PICO_NPS = 27_000
# To erase a block of a W25Q16, the Pico's flash chip, by its datasheet.
TYPICAL_ERASE_MS, LONGEST_ERASE_MS = 45, 400
_ANSWER_SECONDS = 120


class Figure(NamedTuple):
    name: str
    measured: str
    assumed: str
    within: bool = True  # what is assumed


def measure(link: Link) -> list[Figure]:
    """Only commands that leave the game, the settings and every pin as they are."""
    try:
        timing = _numbers(link, "timing")
    except Refusal as refusal:
        remedy = "" if refusal.code in ("busy", "storage") else "Run `mcuchess flash` first."
        raise Problem(f"the board cannot time itself: {refusal.text}", remedy) from refusal
    memory = _numbers(link, "memory")
    return list(figures(_speed(link), memory, timing))


def _numbers(link: Link, command: str) -> dict[str, int]:
    try:
        said = value_of(command, link.send(command).wait(_ANSWER_SECONDS))
    except TimeoutError as error:
        raise Problem(str(error), "Reset the board, and try again.") from error
    if said is None:
        raise Problem(f"`{command}` was stopped before its end", "Try again.")
    return {name: int(value) for name, value in fields(said).items()}


def _speed(link: Link) -> str:
    """Another mode has no `bench`, and a change of mode would end the game."""
    try:
        bench = _numbers(link, "bench")
    except Refusal as refusal:
        return f"not measured: {refusal.text}"
    return f"{bench['nps']:,} nodes/s, {bench['nodes']:,} nodes"


def figures(speed: str, memory: dict[str, int], timing: dict[str, int]) -> Iterator[Figure]:
    """From the fields of `memory` and `timing`."""
    yield Figure("CPU clock", f"{timing['mhz']} MHz", "")
    yield Figure("search speed", speed, f"{EMULATED_PICO_NPS:,} on a Pico at 125 MHz")
    # Hash table and network give way to a command that needs their room.
    yield Figure(
        "free heap",
        f"{memory['free'] // 1024} KB, and {memory['spare'] // 1024} KB spare",
        f"at least {timing['reserve'] // 1024} KB together",
        memory["free"] + memory["spare"] >= timing["reserve"],
    )
    yield Figure(
        "longest timer gap",
        f"{timing['gap_us']:,} us",
        f"at most {timing['allowed_us']:,} us",
        timing["gap_us"] <= timing["allowed_us"],
    )
    yield Figure(
        "flash stall",
        f"{timing['stall_us'] / 1000:.0f} ms, in a save of {timing['save_ms']} ms",
        f"about {TYPICAL_ERASE_MS} ms, at most {LONGEST_ERASE_MS}",
        timing["stall_us"] <= 1000 * LONGEST_ERASE_MS,
    )


def table(rows: list[Figure]) -> str:
    """In Markdown, with its columns lined up for a terminal."""
    cells = [("figure", "this board", "assumed"), *(row[:3] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [[cell.ljust(width) for cell, width in zip(row, widths, strict=True)] for row in cells]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
