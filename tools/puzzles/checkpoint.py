"""Results that are dear to work out, kept in a file so that a run goes on where one stopped."""

import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: dict[str, Any] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        for row in path.read_text().splitlines():
            with contextlib.suppress(ValueError):  # The row that a kill has cut short.
                self._known.update([json.loads(row)])

    def get(self, key: str, work_out: Callable[[], Any]) -> Any:
        """As JSON gives it back."""
        if key not in self._known:
            row = json.dumps([key, work_out()])
            self._known.update([json.loads(row)])
            with self._path.open("a") as file:
                file.write(f"\n{row}")
        return self._known[key]
