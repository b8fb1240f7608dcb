"""Chess as a mode, without a player: the base of chess, Torres and Octavius."""

from base.heap import TemporaryImports
from chess0x88 import NO_SQUARE, PROMOTION_SHIFT, QUEEN, move_from, move_to
from micropython import const
from play.mode import OFF, Mode, Unreadable
from rules import notation
from rules.board import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.mode import Listener, SettingValues
    from play.robot import Transfer

# On the board a promotion to a queen looks like any other move, so the record marks promotions
# in a bit that a 0x88 square leaves free.
_PROMOTES = const(0x08)


class ChessRules(Mode):
    def __init__(self, settings: SettingValues, listener: Listener) -> None:
        super().__init__(settings, listener)
        self.board = Board()
        self._ply = 0  # since White's first move

    def draws(self) -> bool:
        """Whether repetition, fifty moves and insufficient material end the game."""
        return bool(self.settings["draws"])

    def load(self, start: str) -> str:
        with TemporaryImports():
            from rules import fen

            number = fen.load(self.board, start or fen.START)
        self._ply = 2 * number - 2 + self.board.side()
        return fen.write(self.board, number)

    def position(self) -> str:
        from rules import fen

        return fen.write(self.board, self._ply // 2 + 1)

    def side(self) -> int:
        return self.board.side()

    def legal_moves(self) -> list[int]:
        return self.board.legal_moves()

    def parse(self, text: str) -> int:
        for move in self.board.legal_moves():  # as programs and sensors give it: nothing to load
            if notation.square_name(move_from(move)) == text[:2] and self.coordinate(move) == text:
                return move
        from rules import typed

        move = typed.parse(self.board, text)
        if not move:
            raise Unreadable(
                "syntax", "%s is not a move or a command; try e2e4, Nf3 or help" % text[:40]
            )
        return move

    def coordinate(self, move: int) -> str:
        return notation.coordinate(move, self.board.promotion(move))

    def san(self, move: int) -> str:
        return notation.san(self.board, move)

    def recorded(self, move: int) -> int:
        return move | _PROMOTES if self.board.promotion(move) else move

    def recalled(self, recorded: int) -> str:
        promotion = QUEEN - (recorded >> PROMOTION_SHIFT) if recorded & _PROMOTES else 0
        return notation.coordinate(recorded, promotion)

    def transfers(self, move: int) -> list[Transfer]:
        board = self.board
        origin, target, victim = move_from(move), move_to(move), board.victim_square(move)
        piece = board.piece_at(origin)
        if board.promotion(move):
            piece = piece & 8 | board.promotion(move)
        steps = [(origin, target, piece)]
        if victim != NO_SQUARE:
            steps.insert(0, (victim, NO_SQUARE, board.piece_at(victim)))
        if board.is_castling(move):
            from rules import castling

            steps = castling.journeys(board, move)
        return [(_place(a), _place(b), ord(notation.LETTERS[piece])) for a, b, piece in steps]

    def play(self, move: int) -> None:
        self.board.play(move & ~_PROMOTES)
        self._ply += 1

    def layout(self) -> bytes:
        squares, letters = self.board.squares, notation.LETTERS.encode()
        return bytes([letters[squares[place + (place & 56)]] for place in range(64)])

    def outcome(self) -> tuple[str, str] | None:
        reason = self.board.outcome(self.draws())
        if not reason:
            return None
        return ("0-1", "1-0")[self.side()] if reason == "checkmate" else "1/2-1/2", reason

    def can_win(self, side: int) -> bool:
        from rules import material

        return material.can_mate(self.board, side)

    def signal(self) -> str:
        board = self.board
        return "clear" if not board.in_check() else "check" if board.count_moves() else "mate"


def _place(square: int) -> int:
    """A 0x88 square as the robot counts."""
    return OFF if square == NO_SQUARE else (square + (square & 7)) >> 1
