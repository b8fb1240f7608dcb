"""Starts a UCI engine that the user names."""

import os
import shlex
import shutil
import sys

import chess.engine

from mcuchess.environment import without_secrets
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


def start_engine(command: str, words: list[str] | None = None) -> chess.engine.SimpleEngine:
    """With `words`, those are run, and `command` is only a name for them."""
    try:
        return chess.engine.SimpleEngine.popen_uci(
            words or _find(command), timeout=START_SECONDS, setpgrp=True, env=without_secrets()
        )
    except (OSError, ValueError, chess.engine.EngineError) as error:
        raise Problem(
            f"{command} does not start as a UCI engine: {describe(error) or 'no answer'}"
        ) from error


def _find(command: str) -> list[str]:
    """A program's path, which may hold spaces, or a program with arguments. No shell runs."""
    words = [command] if os.path.isfile(command) else split_command(command) or [""]
    program = shutil.which(words[0]) or shutil.which(words[0], path=f".{os.pathsep}{GAMES_PATH}")
    if not program:
        raise Problem(f"there is no program {words[0]!r}", "Install it, or give its full path.")
    return [program, *words[1:]]
