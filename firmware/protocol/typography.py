"""Text that is not ASCII: what word processors and web pages make of a move or a FEN."""

from base.errors import Refused

_STANDS_FOR = (
    ("‐‑‒–—―−", "-"),
    ("\u00a0\u2009\u202f", " "),
    ("\ufeff\u200b", ""),
    ("…", "..."),
    ("×", "x"),
    ("♔♚", "K"),
    ("♕♛", "Q"),
    ("♖♜", "R"),
    ("♗♝", "B"),
    ("♘♞", "N"),
    ("♙♟", "P"),
)


def plain(line: bytes) -> str:
    """The line in ASCII. No command takes anything else, so no reply can repeat bad UTF-8."""
    for characters, meaning in _STANDS_FOR:
        for character in characters:
            line = line.replace(character.encode(), meaning.encode())
    if not line.strip() or max(line) > 126:
        raise Refused(
            "syntax", "that line is not a move or a command: it has unreadable characters"
        )
    return line.decode().strip()
