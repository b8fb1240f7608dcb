"""A UCI engine that runs on the PC."""

import contextlib
import os
import shlex
import shutil
import sys
from collections.abc import Iterator

import chess.engine

from mcuchess.environment import without_secrets
from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem, describe

START_SECONDS = 20
GAMES_PATH = "/usr/games"  # Where Debian puts engines; not on every PATH.


def split_command(command: str) -> list[str]:
    """On Windows a backslash and an apostrophe belong to the path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


class Program:
    def __init__(self, command: str, words: list[str] | None = None) -> None:
        """With `words`, those are run, and `command` is only a name for them."""
        self._search: chess.engine.SimpleAnalysisResult | None = None
        try:
            self._engine = chess.engine.SimpleEngine.popen_uci(
                words or _find(command), timeout=START_SECONDS, setpgrp=True, env=without_secrets()
            )
        except (OSError, ValueError, chess.engine.EngineError) as error:
            raise Problem(
                f"{command} does not start as a UCI engine: {describe(error) or 'no answer'}"
            ) from error
        self.name = printable(self._engine.id.get("name", command))

    def stop(self) -> None:
        if search := self._search:
            with contextlib.suppress(chess.engine.EngineError):
                search.stop()

    def close(self) -> None:
        self._engine.close()

    @contextlib.contextmanager
    def _engine_errors(self) -> Iterator[None]:
        try:
            yield
        except (chess.engine.EngineError, TimeoutError) as error:
            raise Problem(f"{self.name} has failed: {error or 'no answer'}") from error


def _find(command: str) -> list[str]:
    """A program's path, which may hold spaces, or a program with arguments. No shell runs."""
    words = [command] if os.path.isfile(command) else split_command(command) or [""]
    program = shutil.which(words[0]) or shutil.which(words[0], path=f".{os.pathsep}{GAMES_PATH}")
    if not program:
        raise Problem(f"there is no program {words[0]!r}", "Install it, or give its full path.")
    return [program, *words[1:]]
