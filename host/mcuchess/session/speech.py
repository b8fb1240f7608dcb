"""Says check and mate aloud, as El Ajedrecista's gramophone did, if the PC can speak."""

import contextlib
import shutil
import subprocess
import threading

from mcuchess.session.state import State

PROGRAMS = ("say", "espeak-ng", "espeak", "spd-say")
PHRASES = {"+": "Check", "#": "Checkmate"}
LONGEST_SECONDS = 10


def find_program() -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


class Announcer:
    """A session's listener. With `always` it speaks in every chess game, not only Torres's."""

    def __init__(self, always: bool) -> None:
        self._always = always
        self._program = find_program()

    def __call__(self, line: str, state: State) -> None:
        if line.startswith("move ") and (self._always or state.game.mode == "torres"):
            phrase = PHRASES.get(line[-1])
            if phrase and self._program:
                threading.Thread(target=_speak, args=(self._program, phrase)).start()


def _speak(program: str, phrase: str) -> None:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run([program, phrase], input=b"", capture_output=True, timeout=LONGEST_SECONDS)
