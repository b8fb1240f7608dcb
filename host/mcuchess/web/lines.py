"""The lines that a request may send to the session. None of them names a path or a program."""

import re

from mcuchess.link import MAX_LINE_BYTES
from mcuchess.problems import Problem
from mcuchess.session import words

# Their arguments are moves, numbers, settings or chat.
FREE = {
    *("new", "go", "undo", "takeback", "setup", "sides", "resign", "draw", "mode", "stop", "halt"),
    *("board", "status", "clock", "fen", "moves", "history", "hint", "evals", "analyse", "explain"),
    *("solve", "outputs", "levels", "perft", "bench", "timing", "state", "version", "memory"),
    *("placed", "resume", "jog", "home", "parking", "sensors", "calibrate", "archive"),
    *("settings", "get", "unset", "help", "commands", "pause", "continue", "eval", "games"),
    *("progress", "coach", "learn", "chesslink", "replay", "turn", "overlay", "exchange"),
    *("step", "back", "next", "previous", "retry", "solution", "analysis"),
    *("seek", "challenge", "ai", "accept", "decline", "cancel", "join", "follow"),
    *("abort", "claim", "say", "lichess", "sim"),
}
ALONE = {"save", "review", "puzzles", "puzzle", "network"}  # An argument would be a file.
SETTING = {"set", "use", "stage"}
COLUMN_OR_CASTLING = re.compile(r"[0-9]|[o0]{2,3}", re.IGNORECASE)
PATH = re.compile(r"[/\\]|\.\.|\.conf")


def check(line: str, positioned: bool) -> None:
    """Raise Problem unless the line is allowed. `positioned`: it came with a position's id."""
    if not line.isprintable() or not line.strip() or len(line.encode()) > MAX_LINE_BYTES:
        raise Problem(f"a command is one line of text, of at most {MAX_LINE_BYTES} bytes")
    word, *rest = line.lower().split()
    if word == "lichess" and rest and rest != ["off"]:
        raise Problem("after `lichess` comes only `off`: its commands stand alone")
    if [word, *rest[:1]] == ["sim", "after"]:  # A line for later.
        check(" ".join(rest[2:]), positioned=False)
    if word in FREE or (word in ALONE and not rest):
        return
    if word in SETTING:
        if PATH.search(line):  # A simulated board keeps its profiles on the PC.
            raise Problem("give the name of a profile that is on the board, not a path")
    elif is_move(line):
        if not positioned:
            raise Problem("a move must come with the position that it was made in")
    elif word in ALONE or word == "open":
        raise Problem("the page cannot name a file of the PC", "Upload or download it instead.")
    else:
        raise Problem("that is neither a move nor a command that the page may send")


def is_move(line: str) -> bool:
    return words.is_move(line) or COLUMN_OR_CASTLING.fullmatch(line.strip()) is not None
