"""A game as the archive keeps it. base/archive.py has the files, and their version.

    id:6 | mode:1 person:1 score:1 reason:1 | level:1 elo:2 | clock:4 increment:2 | plies:2
    the start's length:1 | start | moves

Mode, person, score and reason are places in `_WORDS`. The start is empty for the usual one of
chess, only the back rank for one of Chess960, and otherwise the text that `setup` takes. The moves
are as in packing.py. So a game of 80 plies takes 152 bytes with its frame.
"""

import struct
from binascii import hexlify, unhexlify

from base.archive import Archive
from micropython import const

from play import packing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from play.controller import GameController

# Stored by their places, so new words go at the end.
_WORDS = (
    "* chess torres octavius connect4 white black manual demo 1-0 0-1 1/2-1/2 checkmate stalemate "
    "insufficient repetition fifty time resignation agreement forfeit four full"
)
_FIELDS = "<6s4sBHIHHB"
FIXED = const(22)  # bytes, before the start
_MODE = const(6)  # where it is in a record
_TORRES = const(2)
_CONNECT4 = const(4)
_NO_ID = "000000000000"  # a game from release 0.1.0 has none
_USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_RANK = const(8)


class KeptGame:
    def __init__(self, number: int, data: bytes) -> None:
        self.number, self.data = number, data
        fields = struct.unpack(_FIELDS, data[:FIXED])
        digits, words = hexlify(fields[0]).decode(), _WORDS.split()
        self.id = "" if digits == _NO_ID else digits
        self.mode, self.person, self.score, self.reason = [
            words[at] if at < len(words) else "unknown" for at in fields[1]
        ]
        self.level, self.elo, self.clock, self.increment, self.plies, length = fields[2:]
        start = data[FIXED : FIXED + length].decode()
        self.start = _shuffled(start) if start.isalpha() else start or _USUAL
        self.packed = data[FIXED + length :]

    def moves(self) -> Iterator[str]:
        for code in packing.codes(self.packed):
            yield packing.coordinate(code, self.mode == "connect4")

    def leads_to(self, other: "KeptGame") -> bool:
        """Whether the other is this game, as far as this goes or further."""
        if (self.id, self.start) != (other.id, other.start) or self.plies > other.plies:
            return False
        for mine, theirs in zip(packing.codes(self.packed), packing.codes(other.packed)):
            if mine != theirs:
                return False
        return True

    def adds_nothing_to(self, other: "KeptGame") -> bool:
        same_end = (self.plies, self.score) == (other.plies, other.score)
        return (same_end or self.score == "*") and self.leads_to(other)

    def line(self) -> str:
        fields = self.number, self.id or "-", self.mode, self.person, self.level
        line = "archive game %d id %s mode %s person %s level %d" % fields
        line += " elo %d" % self.elo if self.elo else ""
        line += " clock %d+%d" % (self.clock, self.increment) if self.clock else ""
        line += " plies %d result %s" % (self.plies, self.score)
        line += " reason " + self.reason if self.score != "*" else ""
        return line + " start " + self.start


def fits(data: bytes, mode: str) -> bool:
    """Whether that mode can replay the game. It is quick, for going through a whole archive."""
    if mode in ("chess", "octavius"):
        return data[_MODE] != _CONNECT4
    return data[_MODE] == (_CONNECT4 if mode == "connect4" else _TORRES)


def find(number: int) -> KeptGame | None:
    record = Archive().after(number - 1)
    return KeptGame(*record) if record and record[0] == number else None


def keep(controller: GameController) -> str:
    """Add the game, unless it is there or is nobody's own. Gives any warning; raises OSError.

    An unfinished game may go on after it was kept, as when the power failed just then. Its fuller
    record then takes the other's place. A game that had ended stays, whatever becomes of it.
    """
    archive, game = Archive(), controller.game
    if game.terms and game.moves:
        data, newest = _encode(controller), archive.newest()
        now, last = KeptGame(0, data), KeptGame(*newest) if newest else None
        if not (last and now.adds_nothing_to(last)):
            archive.append(data, bool(last and last.score == "*" and last.leads_to(now)))
    return archive.trim() if archive.segments else ""


def _encode(controller: GameController) -> bytes:
    game, mode, words = controller.game, controller.mode, _WORDS.split()
    assert game.terms
    person, level, elo, clock, increment = game.terms
    named = bytes([words.index(word) for word in (mode.name, person) + (game.result or ("*", "*"))])
    start = game.start
    start = "" if start == _USUAL else start[:_RANK] if start == _shuffled(start[:_RANK]) else start
    identity, sizes = unhexlify(game.id or _NO_ID), (len(game.moves), len(start))
    fixed = struct.pack(_FIELDS, identity, named, level, elo, clock, increment, *sizes)
    return fixed + start.encode() + packing.pack(map(mode.recalled, game.moves))


def _shuffled(rank: str) -> str:
    """The start of Chess960 with that back rank."""
    rooks = chr(ord("a") + rank.rfind("r")) + chr(ord("a") + rank.find("r"))
    return "%s%s%s w %s - 0 1" % (rank, _USUAL[_RANK:35], rank.upper(), rooks.upper() + rooks)
