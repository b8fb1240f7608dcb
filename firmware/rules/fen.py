"""Reads and writes FEN. A position that no game could reach is refused, with the reason.

A position of Chess960 is written with its rooks' files for castling rights, as in HAha, so the text
alone says which game it is. To be read as X-FEN, where KQkq mean the outermost rooks, it needs the
word chess960 before it, which may also come before a start position's number.
"""

from base.arguments import integer
from base.errors import Refused
from chess0x88 import (
    BISHOP,
    CASTLE_SIZE,
    CASTLES,
    IS_CHESS960,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
)

from rules import attacks
from rules.notation import LETTERS, square_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_RIGHTS = "KQkq"  # bit 0 first
_ROOK_HOMES = (0x07, 0x00, 0x77, 0x70)
_SIDES = ("White", "Black")
_LARGEST_COUNTER = 9999


def load(board: Board, text: str) -> int:
    """Put the position on the board and give its move number.

    After a refusal the board may hold the refused position.
    """
    fields = text.split()
    shuffled = bool(fields) and fields[0].lower() == "chess960"
    if shuffled:
        from rules import chess960

        fields = chess960.start(fields[1]).split() if len(fields) == 2 else fields[1:]
    if not 4 <= len(fields) <= 6:
        raise Refused(
            "fen", "a FEN has pieces, side, castling, en passant, and two optional counters"
        )
    fields += ["0", "1"][len(fields) - 4 :]
    squares = _read_pieces(fields[0])
    for colour in (0, 1):
        _check_army(squares, colour)
    if fields[1].lower() not in ("w", "b"):
        raise Refused("fen", "the side to move must be w or b")
    side = "wb".index(fields[1].lower())
    if shuffled or any([letter in "abcdefgh" for letter in fields[2].lower()]):
        from rules import chess960

        castling, rooks = chess960.read_rights(fields[2], squares)
    else:
        castling, rooks = _read_castling(fields[2], squares), None
    passed = _read_en_passant(fields[3].lower(), squares, side)
    halfmove = integer(fields[4], 0, _LARGEST_COUNTER, "the halfmove clock", "fen")
    number = integer(fields[5], 0, _LARGEST_COUNTER, "the move number", "fen")
    board.load(squares, side, castling, passed, halfmove, rooks)
    _check_checks(board, side)
    return max(1, number)


def write(board: Board, number: int) -> str:
    ranks = [
        "".join([LETTERS[piece] for piece in board.squares[at : at + 8]])
        for at in range(0x70, -1, -0x10)
    ]
    pieces = "/".join(ranks)
    for run in range(8, 0, -1):
        pieces = pieces.replace("." * run, str(run))
    rights = "".join([_right(board, bit) for bit in range(4) if board.castling() >> bit & 1])
    passed = "-" if board.en_passant() == NO_SQUARE else square_name(board.en_passant())
    side = "wb"[board.side()]
    return "%s %s %s %s %d %d" % (pieces, side, rights or "-", passed, board.halfmove(), number)


def _right(board: Board, bit: int) -> str:
    if board.state[IS_CHESS960]:
        return chr(ord("Aa"[bit >> 1]) + (board.state[CASTLES + CASTLE_SIZE * bit] & 7))
    return _RIGHTS[bit]


def _read_pieces(field: str) -> bytearray:
    ranks = field.split("/")
    if len(ranks) != 8:
        raise Refused("fen", "there must be 8 ranks, not %d" % len(ranks))
    squares = bytearray(128)
    for row, letters in enumerate(ranks):
        pieces: list[int] = []
        after_digit = False
        for letter in letters:
            if letter in "12345678" and not after_digit:
                pieces += [0] * int(letter)
            elif letter in "PNBRQKpnbrqk":
                pieces.append(LETTERS.index(letter))
            else:
                raise Refused("fen", "rank %d has an unexpected %s" % (8 - row, letter))
            after_digit = letter.isdigit()
        if len(pieces) != 8:
            raise Refused("fen", "rank %d has %d squares, not 8" % (8 - row, len(pieces)))
        if row in (0, 7) and "p" in letters.lower():
            raise Refused("fen", "a pawn cannot stand on rank %d" % (8 - row))
        squares[(7 - row) * 16 : (7 - row) * 16 + 8] = bytes(pieces)
    return squares


def _check_army(squares: bytearray, colour: int) -> None:
    count = [0] * 7
    for piece in squares:
        if piece and piece >> 3 == colour:
            count[piece & 7] += 1
    if count[KING] != 1:
        raise Refused("fen", "%s has %d kings, not one" % (_SIDES[colour], count[KING]))
    usual = ((QUEEN, 1), (ROOK, 2), (BISHOP, 2), (KNIGHT, 2))
    promoted = sum([max(0, count[kind] - number) for kind, number in usual])
    if count[PAWN] + promoted > 8:
        raise Refused("fen", "%s has more than eight pawns and promoted pieces" % _SIDES[colour])


def _read_castling(field: str, squares: bytearray) -> int:
    rights = 0
    for letter in "" if field == "-" else field:
        bit = _RIGHTS.find(letter)
        if bit < 0 or rights >> bit & 1:
            raise Refused("fen", "castling must be - or some of KQkq")
        rook, black = _ROOK_HOMES[bit], bit >> 1 << 3
        king = rook & 0x70 | 4
        if squares[king] != KING | black or squares[rook] != ROOK | black:
            raise Refused(
                "fen",
                "castling right %s needs the king on %s and a rook on %s"
                % (letter, square_name(king), square_name(rook)),
            )
        rights |= 1 << bit
    return rights


def _read_en_passant(field: str, squares: bytearray, side: int) -> int:
    if field == "-":
        return NO_SQUARE
    rank = "63"[side]
    if len(field) != 2 or field[0] not in "abcdefgh" or field[1] != rank:
        raise Refused("fen", "en passant must be - or a square on rank %s" % rank)
    passed = (int(rank) - 1) * 16 + "abcdefgh".index(field[0])
    forward = 16 if side else -16  # as the pawn went
    pawn = PAWN if side else PAWN | 8
    if squares[passed + forward] != pawn or squares[passed] or squares[passed - forward]:
        raise Refused("fen", "no pawn can just have passed %s" % field)
    return passed


def _check_checks(board: Board, side: int) -> None:
    if attacks.attackers(board, board.king(1 - side), side):
        raise Refused(
            "fen", "%s is in check, but it is %s's move" % (_SIDES[1 - side], _SIDES[side])
        )
    # One move checks twice only by uncovering a line. Whether the two lines allow that is left
    # unchecked, because published perft suites hold positions where they do not.
    checkers = attacks.attackers(board, board.king(side), 1 - side)
    uncovered = any([board.piece_at(at) & 7 in (BISHOP, ROOK, QUEEN) for at in checkers])
    if len(checkers) > (2 if uncovered else 1):
        raise Refused("fen", "no move could have given %s these checks at once" % _SIDES[side])
