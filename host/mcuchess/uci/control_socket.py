"""How `mcuchess tell` reaches an engine, while a GUI has its input and it has the board's port.

Each engine has a unix socket of its own in the user's data folder; on Windows, a named pipe and
an empty file of that name. Messages are plain text.
"""

import contextlib
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Client, Listener
from pathlib import Path

from mcuchess.paths import data_dir

MOST_BYTES = 1000
STARTING_SECONDS = 60  # A socket that is older than this, and refuses, was a killed engine's.


def _address(entry: Path) -> str:
    return rf"\\.\pipe\mcuchess-{entry.name}" if sys.platform == "win32" else str(entry)


@contextlib.contextmanager
def serve(answer: Callable[[str], str]) -> Iterator[None]:
    """Each caller gets a thread, for `halt`'s sake."""
    data_dir().mkdir(parents=True, exist_ok=True)
    entry = data_dir() / f"uci-{secrets.token_hex(3)}"  # A socket's path must be short.
    listener = Listener(_address(entry))

    def accept() -> None:
        with contextlib.suppress(OSError, EOFError), listener.accept() as caller:
            threading.Thread(target=accept, name="control", daemon=True).start()
            caller.send_bytes(
                answer(caller.recv_bytes(MOST_BYTES).decode(errors="replace")).encode()
            )

    try:
        entry.touch()
        entry.chmod(0o600)
        threading.Thread(target=accept, name="control", daemon=True).start()
        yield
    finally:
        with contextlib.suppress(OSError):
            listener.close()
        entry.unlink(missing_ok=True)


def ask(text: str, everyone: bool = False) -> str | None:
    """The answer of the last engine to start that gives one, or None.

    With `everyone`, all engines have the text before any is waited for.
    """
    with contextlib.ExitStack() as stack:
        engines = _call(text, stack)
        answers = map(_answer, list(engines) if everyone else engines)
        return next(filter(None, list(answers) if everyone else answers), None)


def _call(text: str, stack: contextlib.ExitStack) -> Iterator[Callable[[], bytes]]:
    """Send the text to one engine after another, and give the way to each one's answer."""
    started = {}
    for entry in data_dir().glob("uci-??????"):
        with contextlib.suppress(OSError):
            started[entry] = entry.stat().st_mtime
    for entry in sorted(started, key=started.__getitem__, reverse=True):
        try:
            engine = stack.enter_context(Client(_address(entry)))
            engine.send_bytes(text.encode()[:MOST_BYTES])
        except (ConnectionRefusedError, FileNotFoundError):
            if time.time() - started[entry] > STARTING_SECONDS:
                entry.unlink(missing_ok=True)
        except OSError:
            continue
        else:
            yield engine.recv_bytes


def _answer(receive: Callable[[], bytes]) -> str:
    try:
        return receive().decode()
    except (OSError, EOFError):
        return ""
