"""Named things in the workbench's folder. A request gives an id, and a name is only ever text."""

import contextlib
import re
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcuchess.paths import data_dir
from mcuchess.problems import Problem
from mcuchess.study.players import read_record, write_record

MOST_RECORDS, LONGEST_NAME = 50, 40  # Of each kind.
_ID = re.compile("[0-9a-f]{16}")
_FILE = "record.json"


@dataclass(frozen=True)
class Record:
    folder: Path
    values: dict[str, Any]

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def name(self) -> str:
        return str(self.values["name"])

    def update(self, **values: Any) -> "Record":
        changed = Record(self.folder, self.values | values)
        write_record(self.folder / _FILE, changed.values)
        return changed

    def remove(self) -> None:
        shutil.rmtree(self.folder)


@dataclass(frozen=True)
class Records:
    kind: str  # In words, as "training set".

    def all(self) -> list[Record]:
        """Oldest first. One that cannot be read is left on the disk, and out of the list."""
        found = []
        for path in self._root().glob(f"*/{_FILE}"):
            with contextlib.suppress(Problem):
                found.append(self.find(path.parent.name))
        return sorted(found, key=lambda record: record.values["made"])

    def find(self, id_: str) -> Record:
        values = read_record(self._root() / id_ / _FILE) if _ID.fullmatch(id_) else {}
        if not {"name", "made", "settings"} <= values.keys():
            raise Problem(f"there is no such {self.kind}")
        return Record(self._root() / id_, values)

    def named(self, name: str) -> Record | None:
        wanted = " ".join(name.split()).casefold()
        return next((one for one in self.all() if one.name.casefold() == wanted), None)

    def add(self, name: str, **values: Any) -> Record:
        name = " ".join(name.split())
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise Problem(f"a name has 1 to {LONGEST_NAME} characters, all of them printable")
        if self.named(name):
            raise Problem(f"there is a {self.kind} called {name} already")
        if len(self.all()) >= MOST_RECORDS:
            raise Problem(f"there are {MOST_RECORDS} {self.kind}s, which is the most: delete one")
        record = Record(self._root() / secrets.token_hex(8), {})
        return record.update(name=name, made=time.time(), **values)

    def _root(self) -> Path:
        return data_dir() / "workbench" / f"{self.kind.replace(' ', '-')}s"
