"""El Ajedrecista, Torres y Quevedo's automaton of 1912: king and rook mate the person's king."""

import time

from base.errors import Refused
from base.events import AUTOMATON_STOPPED, LAMP_LIT
from chess0x88 import BLACK, WHITE
from engine import tablebase
from kernels.node import MATE
from micropython import const

from modes.chessrules import ChessRules
from modes.torres import rules as torres_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from base.types import Json, Reply
    from play.mode import Limits, Listener, SettingValues

_USUAL_SQUARE = "e1"
_LAMPS = const(3)
_RULES = (
    "the black king is in the rook's zone, so the rook crosses the board",
    "the rook is two or more ranks above the black king, so it comes down",
    "the white king is three or more ranks above the black king, so it comes down",
    "the kings are an odd number of files apart, so the rook waits",
    "the kings are an even number of files apart, so the white king closes in",
    "the kings face each other, so the rook comes down",
)

SETTINGS = (
    ("style", "historic", "historic|perfect", "El Ajedrecista's six rules, or the fastest mate"),
)


class Torres(ChessRules):
    name = "torres"
    sides = "black"

    def __init__(self, settings: SettingValues, listener: Listener) -> None:
        super().__init__(settings, listener)
        self._illegal_moves = 0

    def draws(self) -> bool:
        """Only once the rook is lost: the six rules can need more than fifty moves."""
        return not tablebase.covers(self.board)

    def load(self, start: str) -> str:
        """Takes a FEN, or just the black king's square."""
        if len(start) <= 2:
            start = _start_with_king_on(start.lower() or _USUAL_SQUARE)
        start = super().load(start)
        if not tablebase.covers(self.board) or len(self.board.pieces(BLACK)) > 1:
            raise Refused("fen", "El Ajedrecista plays only white king and rook against black king")
        return start

    def choose(self, limits: Limits) -> Generator[int, None, int]:
        """White's move in the chosen style; for Black, the longest defence."""
        began, board = time.ticks_ms(), self.board
        ranked = yield from tablebase.rank(board)
        mate, move = ranked[0]
        mating, rule = self.side() == WHITE and mate, 0
        perfect = self.settings["style"] == "perfect"
        if mating and not perfect:
            rule, move = yield from torres_rules.choose(board)
            mate = next(entry[0] for entry in ranked if entry[1] == move)
        self.info(1, 0, mate, len(ranked), time.ticks_diff(time.ticks_ms(), began), [move])
        if rule:
            self.listener.report("rule %d %s" % (rule, _RULES[rule - 1]))
        elif mating and perfect:
            self.listener.report("rule perfect the table gives mate in %d" % mate)
        elif mating:
            self.listener.report(
                "rule steer the six rules do not cover this position, so White steers toward one "
                "that they do"
            )
        return move

    def rank(self, limits: Limits) -> Generator[int, None, list[tuple[int, int]]]:
        ranked = yield from tablebase.rank(self.board)
        return [(_score(mate), move) for mate, move in ranked]

    def begin(self) -> None:
        self._illegal_moves = 0

    def check_turn(self) -> None:
        if self._illegal_moves >= _LAMPS:
            raise Refused(
                "stopped",
                "the automaton has stopped after three illegal moves; try new",
                AUTOMATON_STOPPED,
            )

    def on_illegal_move(self) -> bool:
        if self._illegal_moves >= _LAMPS:
            return False
        self._illegal_moves += 1
        self.listener.report("event lamp %d" % self._illegal_moves, LAMP_LIT, self._illegal_moves)
        if self._illegal_moves == _LAMPS:
            self.listener.report(
                "note that is the third illegal move: the automaton stops until a new game"
            )
        return True

    def report_state(self, reply: Reply) -> None:
        reply("lamp %d" % self._illegal_moves)

    def state(self) -> Json:
        return {"lamp": self._illegal_moves}

    def restore(self, state: Json) -> None:
        self._illegal_moves = int(state["lamp"])


def _start_with_king_on(square: str) -> str:
    if len(square) != 2 or square[0] not in "acdefgh" or square[1] not in "123456":
        raise Refused("fen", "the black king starts on ranks 1 to 6, off the rook's file, b")
    ranks = ["K7", "1R6"] + ["8"] * 6
    file = ord(square[0]) - ord("a")
    ranks[8 - int(square[1])] = ("%dk%d" % (file, 7 - file)).replace("0", "")
    return "/".join(ranks) + " w - -"


def _score(mate: int) -> int:
    if mate > 0:
        return MATE - (2 * mate - 1)
    return -MATE - 2 * mate if mate else 0


def create(settings: SettingValues, listener: Listener) -> Torres:
    return Torres(settings, listener)
