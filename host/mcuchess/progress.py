"""Progress bars, which show only on a terminal and leave nothing behind."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

Item = TypeVar("Item")


class Bar(NamedTuple):
    display: Progress
    task: TaskID

    def update(self, count: int = 1) -> None:
        self.display.advance(self.task, count)


@contextmanager
def progress(what: str, total: int | None, unit: str, done: int = 0) -> Iterator[Bar]:
    """Use it in `with`, and call `update`. What is printed meanwhile goes above the bar."""
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        unit,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    ) as display:
        yield Bar(display, display.add_task(what, total=total, completed=done))


def track(items: Iterable[Item], what: str, total: int | None, unit: str) -> Iterator[Item]:
    with progress(what, total, unit) as bar:
        for item in items:
            yield item
            bar.update()
