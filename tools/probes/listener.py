"""Runs in the firmware's runtime: a mode with its default settings, and no console or table."""

from base.heap import module
from config.settings import COMMON_GROUPS, Sources, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Listener:
    """The mode's audience, which keeps its lines."""

    def __init__(self, name: str) -> None:
        self.lines: list[str] = []
        self._values = {row[0]: parse(row, row[1]) for _, row in Sources({}).rows(COMMON_GROUPS)}
        create = module("modes." + name + ("" if name == "chess" else ".mode")).create
        self.mode: Any = create(self._values, self)

    def configure(self, values: dict[str, Any]) -> None:
        self._values.update(values)
        self.mode.configure()

    def report(self, line: str, event: int = 0, *details: object) -> None:
        self.lines.append(line)

    def stopping(self) -> bool:
        return False

    watching = stopping
