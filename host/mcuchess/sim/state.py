"""The folder that keeps a simulated board's flash and its table between runs."""

import contextlib
import json
import math
import os
import tempfile
import time
import zlib
from pathlib import Path
from typing import Any, Self

from mcuchess.problems import Problem
from mcuchess.sim.blueprint import Blueprint, altered, blueprint
from mcuchess.sim.description import Description
from mcuchess.sim.miswiring import miswired

VERSION = 2

_TABLE_FILE = "table.json"
_MEMORY = Path("/dev/shm")  # a board saves after every move, and disks make that slow
_SAVING_SECONDS = 10  # for the board of a simulator that was killed to finish
_START_AGAIN = "Name another folder, or delete this one to start with a new table."


def stored_profile(folder: str | Path | None) -> str | None:
    """The profile of the table that is kept in `folder`, if there is one."""
    stored = _read(Path(folder, _TABLE_FILE)) if folder else None
    return str(stored["profile"]) if stored else None


def _read(path: Path) -> dict[str, Any] | None:
    if not path.is_file():
        return None
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise Problem(f"{path} is from a newer simulator", "Upgrade mcuchess.")
        if stored.get("described"):
            stored["blueprint"] = altered(Blueprint(), stored["blueprint"])
        else:
            stored["blueprint"] = blueprint(stored["profile"], stored["blueprint"])
        points = [stored["table"]["carriage"]]
        for letter, x, y, _loose in stored["table"]["pieces"]:
            points.append((x, y) if letter in set("KQRBNPkqrbnpXO") else ())
        if all(math.isfinite(x + y) for x, y in points):
            return stored
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise Problem(f"{path} is damaged, or is not a simulated table", _START_AGAIN)


def _described(machine: Description) -> str:
    """A checksum of a table that was built from a profile, as it was then."""
    differences = {key: v for key, v in machine.spec.items() if v != getattr(Blueprint, key)}
    text = json.dumps(differences, sort_keys=True)
    return "" if machine.file is None else f"{zlib.crc32(text.encode()):08x}"


class StateFolder:
    """Holds the folder for one simulator at a time; with None, a temporary one."""

    def __init__(self, folder: str | Path | None) -> None:
        self._folder = folder
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as cleanup:
            scratch = _MEMORY if os.access(_MEMORY, os.W_OK) else None
            folder = self._folder or cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="mcuchess-", dir=scratch)
            )
            self.path = Path(folder).absolute()
            self.flash = self.path / "flash"
            self.table_file = self.path / _TABLE_FILE
            if self.path.exists() and not self.path.is_dir():
                raise Problem(f"{folder} is a file", "The simulator keeps its state in a folder.")
            self._check_writable()
            self._lock(self.path, 0, cleanup)
            self.lock = self._lock(self.flash, _SAVING_SECONDS, cleanup)  # for the child to share
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def load(self, wanted: Description | None, miswire: int | None = None) -> dict[str, Any] | None:
        """The table that is kept here, which must be the one that is wanted, if any is."""
        stored = _read(self.table_file)
        if stored and wanted and stored["profile"] != wanted.name:
            raise Problem(
                f"{self.path} keeps a table of profile {stored['profile']}, not {wanted.name}",
                _START_AGAIN,
            )
        if stored and wanted and _described(wanted) not in ("", stored.get("described")):
            raise Problem(
                f"{self.path} keeps a table that was built with other dimensions, parts or pins",
                _START_AGAIN,
            )
        if stored and miswire not in (None, stored.get("miswired")):
            raise Problem(
                f"{self.path} keeps a table that seed {miswire} did not build", _START_AGAIN
            )
        return stored

    def begin(self, machine: Description, miswire: int | None = None) -> dict[str, Any]:
        named = {"profile": machine.name, "described": _described(machine)}
        stored = {"version": VERSION, **named, "blueprint": machine.spec}
        if miswire is not None:
            stored |= {"miswired": miswire, "blueprint": miswired(machine.spec, miswire)}
        return stored

    def give_profile(self, name: str, data: bytes) -> None:
        folder = self.flash / "profiles"
        folder.mkdir(exist_ok=True)
        (folder / f"{name}.conf").write_bytes(data)

    def _check_writable(self) -> None:
        folder = self.flash
        try:
            self.flash.mkdir(parents=True, exist_ok=True)
            for folder in (self.path, self.flash, *filter(Path.is_dir, self.flash.iterdir())):
                tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise Problem(
                f"the simulator cannot keep its state in {folder}: {error.strerror}",
                "Make it a folder that you may write to, or name another one.",
            ) from error

    def _lock(self, folder: Path, timeout: float, cleanup: contextlib.ExitStack) -> int:
        import fcntl  # POSIX only

        descriptor = os.open(folder, os.O_RDONLY)
        cleanup.callback(os.close, descriptor)
        deadline = time.monotonic() + timeout
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return descriptor
            if time.monotonic() >= deadline:
                raise Problem(
                    f"another simulator is using {self.path}", "Close it, or name another folder."
                )
            time.sleep(0.05)
