"""A position that is being edited. It may be impossible until it is finished."""

import chess

from mcuchess.formats.fen import fen_of
from mcuchess.formats.pgn import position_fault

CASTLING = {"K": "White O-O", "Q": "White O-O-O", "k": "Black O-O", "q": "Black O-O-O"}
CORNERS = {"K": chess.BB_H1, "Q": chess.BB_A1, "k": chess.BB_H8, "q": chess.BB_A8}
NO_PIECE = "-"


class Draft:
    def __init__(self, board: chess.Board) -> None:
        self.board = board

    @property
    def fen(self) -> str:
        return fen_of(self.board)

    @property
    def fault(self) -> str | None:
        return position_fault(self.board.copy())

    def finished_fen(self) -> str:
        """Without the castling rights and the en passant square that no longer hold."""
        position_fault(board := self.board.copy())
        return fen_of(board)

    def put(self, letter: str, square: int) -> None:
        """A side has one king, so a second replaces it."""
        piece = None if letter == NO_PIECE else chess.Piece.from_symbol(letter)
        if piece and piece.piece_type == chess.KING:
            for old in self.board.pieces(chess.KING, piece.color):
                self.board.remove_piece_at(old)
        self.board.set_piece_at(square, piece)
        self.board.halfmove_clock, self.board.fullmove_number = 0, 1

    def toggle(self, letter: str, square: int) -> None:
        """Put the piece there, or remove it if it is."""
        self.put(NO_PIECE if str(self.board.piece_at(square)) == letter else letter, square)

    def has_right(self, right: str) -> bool:
        return bool(self.board.clean_castling_rights() & self._wing(right))

    def set_right(self, right: str, on: bool) -> None:
        wing = self._wing(right)
        rights = self.board.castling_rights & ~wing
        self.board.castling_rights = rights | self._rook(wing) if on else rights

    def _wing(self, right: str) -> int:
        """The squares where the rook of a castling right may stand."""
        corner, king = CORNERS[right], self.board.king(right.isupper())
        if not self.board.chess960 or king is None:
            return corner
        return chess.between(king, chess.lsb(corner)) | corner

    def _rook(self, wing: int) -> int:
        """The outermost rook there, or else the corner."""
        rooks = wing & self.board.rooks or wing
        return chess.BB_SQUARES[chess.lsb(rooks) if wing & chess.BB_FILE_A else chess.msb(rooks)]
