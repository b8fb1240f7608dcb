"""A position, in plain Python: the kernels' face for all that is not the search."""

from struct import pack_into, unpack_from

from base.heap import TemporaryImports, block
from chess0x88 import (
    ADDED,
    BISHOP,
    BLACK,
    BOARD,
    CASTLING,
    CHECKER,
    EN_PASSANT,
    EN_PASSANT_KEY,
    FRAME_SIZE,
    FRAMES,
    GAME_KEYS,
    HALFMOVE,
    KEYS,
    KING,
    KNIGHT,
    LISTS,
    MAX_PLY,
    MOVES,
    NO_SQUARE,
    PAWN,
    PAWN_LIST,
    PLY,
    PROMOTION_SHIFT,
    QUEEN,
    REPETITION_PLIES,
    ROOK,
    SIDE,
    STATE_SIZE,
    WHITE,
    ZOBRIST,
    make,
    move_from,
    move_to,
    unmake,
)

from rules.movegen import generate_legal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer


class Board:
    """A position and the keys of those before it. It is empty until `load`."""

    def __init__(self) -> None:
        self.state: Buffer = block(STATE_SIZE)
        self.squares = memoryview(self.state)[BOARD : BOARD + 128]
        self.taken = 0  # the piece that stood where the last `play` went
        with TemporaryImports():
            from rules import boardtables

            boardtables.fill(self.state)

    def get(self, index: int, offset: int = 0) -> int:
        """The word `index` of the region at `offset`; by default, a slot."""
        word: int = unpack_from("<I", self.state, offset + index * 4)[0]
        return word

    def put(self, index: int, value: int, offset: int = 0) -> None:
        pack_into("<I", self.state, offset + index * 4, value)

    def frame(self) -> int:
        """The offset of this ply's frame."""
        return FRAMES + self.get(PLY) * FRAME_SIZE

    def field(self, index: int) -> int:
        """A halfword of this ply's frame."""
        halfword: int = unpack_from("<H", self.state, self.frame() + index * 2)[0]
        return halfword

    def set_field(self, index: int, value: int) -> None:
        pack_into("<H", self.state, self.frame() + index * 2, value)

    def load(
        self,
        squares: bytes | bytearray,
        side: int,
        castling: int,
        en_passant: int,
        halfmove: int,
        rooks: list[int] | None = None,
    ) -> None:
        """Set a position from 128 cells; `castling` has the bits K 1, Q 2, k 4 and q 8.

        `rooks` makes it a position of Chess960, and has the rook's square for each of those bits.
        Raises ValueError, and changes nothing, unless each side has one king, at most 16 pieces
        and no pawn on an end rank. Whether a game could reach the position is not checked.
        """
        from rules import boardtables

        boardtables.place(self.state, squares, side, castling, en_passant, halfmove, rooks)
        self.taken = 0
        self._settle_en_passant()

    def _settle_en_passant(self) -> None:
        """Forget an en passant square where the capture is illegal: repetitions depend on it."""
        square = self.field(EN_PASSANT)
        if square and all(self.victim_square(m) != square ^ 0x10 or move_to(m) != square
                          for m in self.legal_moves()):  # fmt: skip
            self.set_field(EN_PASSANT, 0)
            key = self.key() ^ self.get(EN_PASSANT_KEY | square & 7, ZOBRIST)
            self.put(0, key, KEYS)

    def piece_at(self, square: int) -> int:
        return self.squares[square]

    def side(self) -> int:
        return self.get(SIDE) >> 3

    def castling(self) -> int:
        return self.field(CASTLING)

    def en_passant(self) -> int:
        return self.field(EN_PASSANT) or NO_SQUARE

    def halfmove(self) -> int:
        return self.field(HALFMOVE)

    def in_check(self) -> bool:
        return self.field(CHECKER) != 0

    def key(self) -> int:
        return self.get(self.get(PLY), KEYS)

    def pieces(self, colour: int) -> list[int]:
        """The squares of that colour's pieces, the king's first."""
        found: list[int] = []
        for start in (colour << 6, (colour << 6) + PAWN_LIST):
            found.extend(self.state[LISTS + start + 1 : LISTS + self.state[LISTS + start] + 1])
        return found

    def piece_count(self) -> int:
        return len(self.pieces(WHITE)) + len(self.pieces(BLACK))

    def king(self, colour: int) -> int:
        square: int = self.state[LISTS + (colour << 6) + 1]
        return square

    def legal_moves(self) -> list[int]:
        """Not for use while a search is under way: they share the move stack."""
        return list(unpack_from("<%dI" % generate_legal(self.state), self.state, MOVES))

    def count_moves(self) -> int:
        return generate_legal(self.state)

    def promotion(self, move: int) -> int:
        """The kind that the move, not yet made, promotes to, or 0."""
        if self.squares[move_from(move)] & 7 == PAWN and move_to(move) >> 4 in (0, 7):
            return QUEEN - (move >> PROMOTION_SHIFT)
        return 0

    def victim_square(self, move: int) -> int:
        origin, to = move_from(move), move_to(move)
        if self.squares[to] and not self.is_castling(move):
            return to
        return to ^ 0x10 if self.squares[origin] & 7 == PAWN and (origin ^ to) & 7 else NO_SQUARE

    def is_castling(self, move: int) -> bool:
        piece = self.squares[move_from(move)]
        return piece & 7 == KING and (
            (move ^ move >> 7) & 0x73 == 2 or self.squares[move_to(move)] == piece - KING + ROOK
        )

    def make(self, move: int) -> None:
        """Try a legal move, until `unmake`."""
        if self.get(PLY) >= MAX_PLY - 2:  # listing the replies takes one more frame
            raise ValueError("too many moves are being tried")
        make(self.state, move)

    def unmake(self) -> None:
        unmake(self.state)

    def play(self, move: int) -> None:
        """Make a legal move for good. No move may be on trial."""
        state, self.taken = self.state, self.squares[move_to(move)]
        make(state, move)
        self.put(PLY, 0)
        played = FRAMES + FRAME_SIZE
        state[FRAMES : FRAMES + ADDED * 2] = state[played : played + ADDED * 2]
        state[GAME_KEYS : KEYS + 4] = state[GAME_KEYS + 4 : KEYS + 8]
        self._settle_en_passant()

    def repetitions(self) -> int:
        """How often the position has stood, this time included."""
        now, key = self.get(PLY), self.key()
        earlier = range(now - 4, now - min(self.halfmove(), REPETITION_PLIES) - 1, -2)
        return 1 + sum(self.get(index, KEYS) == key for index in earlier)

    def insufficient(self) -> bool:
        """Whether no mate is possible: one knight at most, or only bishops on one colour."""
        others = self.pieces(WHITE)[1:] + self.pieces(BLACK)[1:]
        if len(others) == 1 and self.squares[others[0]] & 7 == KNIGHT:
            return True
        return all(
            self.squares[square] & 7 == BISHOP and not (square ^ others[0]) * 17 & 16
            for square in others
        )

    def outcome(self, draws: bool = True) -> str | None:
        """Why the game is over, or None. Without `draws`, only a lack of moves ends it."""
        if not self.count_moves():
            return "checkmate" if self.in_check() else "stalemate"
        if draws:
            if self.insufficient():
                return "insufficient"
            if self.repetitions() >= 3:
                return "repetition"
            if self.halfmove() >= 100:
                return "fifty"
        return None
