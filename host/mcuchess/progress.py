"""Progress bars, which show only on a terminal and leave nothing behind."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Item = TypeVar("Item")
Advance = Callable[[int], None]


@contextmanager
def progress(what: str, total: int | None, unit: str, done: int = 0) -> Iterator[Advance]:
    """Gives the function that moves the bar on. What is printed meanwhile goes above the bar."""
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        unit,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    ) as display:
        task = display.add_task(what, total=total, completed=done)
        yield functools.partial(display.advance, task)


def track(items: Iterable[Item], what: str, total: int | None, unit: str) -> Iterator[Item]:
    with progress(what, total, unit) as advance:
        for item in items:
            yield item
            advance(1)
