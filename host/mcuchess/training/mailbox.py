"""A board for labelling, which only takes moves that an engine has given, and its record on disk.

It checks nothing, and so costs a tenth of what python-chess does.
"""

import struct

import chess

# A square's code in four bits, a8 first; then the score, the game's result and who is to move.
RECORD = struct.Struct("<32shBB")
PIECES = b".PNBRQKpnbrqk"
NO_RESULT = 3  # else the half points that the side to move ended with

_EMPTY = PIECES[0]
_HEX = bytes.maketrans(PIECES, b"0123456789abc")
_SQUARES = {name: square ^ 56 for square, name in enumerate(chess.SQUARE_NAMES)}
_RUNS = [(b"." * length, b"%d" % length) for length in range(8, 0, -1)]
_CASTLINGS = [("K", 60, 63, b"KR"), ("Q", 60, 56, b"KR"), ("k", 4, 7, b"kr"), ("q", 4, 0, b"kr")]


class Mailbox:
    def __init__(self, squares: bytes | bytearray, white: bool) -> None:
        self.squares, self.white = bytearray(squares), white

    @classmethod
    def of(cls, board: chess.Board) -> "Mailbox":
        return cls("".join(str(board).split()).encode(), board.turn)

    def after(self, moves: list[str]) -> "Mailbox":
        """The position after these legal moves, in UCI's notation."""
        end = Mailbox(self.squares, self.white)
        squares = end.squares
        for move in moves:
            origin, target = _SQUARES[move[:2]], _SQUARES[move[2:4]]
            piece = squares[origin]
            if piece in b"Pp" and move[0] != move[2] and squares[target] == _EMPTY:
                squares[origin & 56 | target & 7] = _EMPTY
            elif piece in b"Kk" and abs(target - origin) == 2:
                rook = target + 1 if target > origin else target - 2
                squares[(origin + target) // 2], squares[rook] = squares[rook], _EMPTY
            elif move[4:]:
                piece = ord(move[4].upper() if end.white else move[4])
            squares[origin], squares[target] = _EMPTY, piece
            end.white = not end.white
        return end

    def epd(self) -> str:
        """Without en passant, and with castling wherever king and rook are at home."""
        squares = self.squares
        text = b"/".join([squares[start : start + 8] for start in range(0, 64, 8)])
        for run, digit in _RUNS:
            text = text.replace(run, digit)
        rights = "".join(
            right
            for right, king, rook, pieces in _CASTLINGS
            if squares[king] == pieces[0] and squares[rook] == pieces[1]
        )
        return f"{text.decode()} {'w' if self.white else 'b'} {rights or '-'} -"

    def piece_count(self) -> int:
        return 64 - self.squares.count(_EMPTY)

    def record(self, score: int, white_result: int = NO_RESULT) -> bytes:
        """`score` is the side to move's, and `white_result` in half points."""
        result = white_result if self.white or white_result == NO_RESULT else 2 - white_result
        squares = bytes.fromhex(self.squares.translate(_HEX).decode())
        return RECORD.pack(squares, score, result, self.white)


START = Mailbox.of(chess.Board())
