"""The record of a game: where it began, its moves, who plays what, and how it ended.

The mode holds the position. The record can always rebuild it, which is how undo and boot work.
"""

import os
from array import array
from binascii import hexlify
from hashlib import sha256

from base.errors import Refused
from base.events import GAME_OVER
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json

    from play.clock import Clock
    from play.mode import Mode

MAX_PLIES = const(2000)


class Game:
    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        self.id = ""
        self.draw_id()
        self.start = self.usual_start = mode.load("")
        self.usual_layout = mode.layout()
        self.moves = array("H")
        self.person = mode.sides  # white, black or manual
        self.result: tuple[str, str] | None = None  # score and reason
        self.verdict: tuple[str, str] | None = None  # a result that the position does not show
        self.reply_owed = False  # the machine moves as soon as the table lets it
        self.demo = 0  # plies of self-play still to come; never saved
        self.may_ponder = False
        self.clock: Clock | None = None
        # While it is played elsewhere, and no engine may help: the side played here, and a label.
        self.online: list[str] | None = None
        self.rated = False  # its result will move the adaptive opponent's rating
        # For the archive, as they were at the last move: person, level, elo, clock and increment.
        # None if the game is not the board's to keep.
        self.terms: Json = None
        self.borrowed = False  # a program plays its own games here
        self.script: Json = None  # of a replay or a puzzle: see script.py

    def draw_id(self) -> None:
        """48 random bits tell this game from all others, on any board. `undo` keeps them."""
        # An RP2040's random bits are biased, so take more, and mix the last id in.
        self.id = hexlify(sha256(self.id.encode() + os.urandom(16)).digest()[:6]).decode()

    def persons_turn(self) -> bool:
        return bool(self.online) or self.person != ("black", "white")[self._mode.side()]

    def interrupt(self) -> None:
        """The machine cannot go on: no self-play, no pondering, and nobody's time runs."""
        self.demo, self.may_ponder = 0, False
        if self.clock:
            self.clock.pause()

    def out_of_time(self) -> bool:
        return self.clock is not None and self.clock.flag_fallen()

    def check_offline(self) -> None:
        if self.online:
            raise Refused(
                "online",
                "the engine is off during an online game; if that is over, send `online off`",
            )

    def check_open(self) -> None:
        """Refuse unless another move may be played."""
        if self.result:
            raise Refused(
                "over", "the game has ended, %s by %s; try new or undo" % self.result, GAME_OVER
            )
        if len(self.moves) == MAX_PLIES:
            raise Refused("limit", "a game holds %d plies; try new or setup" % MAX_PLIES)
        self._mode.check_turn()

    def push(self, move: int) -> None:
        self.moves.append(self._mode.recorded(move))
        self._mode.play(move)

    def note_terms(self, by_person: bool) -> None:
        """The settings may change before the game is archived, as they do for the next one."""
        mode, settings = self._mode, self._mode.settings
        demo = self.demo or (self.terms and self.terms[0] == "demo" and not by_person)
        person = "demo" if demo else self.person
        terms = [person, settings["level"], mode.elo, settings["clock"], settings["increment"]]
        self.terms = None if self.online or self.script or self.borrowed else terms

    def reload(self) -> None:
        """Rebuild the mode's position from the record."""
        self._mode.load(self.start)
        for move in self.moves:
            self._mode.play(move)

    def state(self) -> Json:
        """All that is saved but the moves; assembly/resume.py reads it back."""
        return {
            "id": self.id,
            "mode": self._mode.name,
            "start": self.start,
            "person": self.person,
            "verdict": self.verdict,
            "reply_owed": self.reply_owed,
            "clock": self.clock and self.clock.remaining,
            "online": self.online,
            "rated": self.rated,
            "terms": self.terms,
            "script": self.script,
            "extra": self._mode.state(),
        }
