"""FEN as the board writes it: castling rights by file, as in HAha, mean a game of Chess960."""

import re

import chess

_FILE_RIGHTS = re.compile(r"\s*\S+\s+\S+\s+[KQkq]*[A-Ha-h]")


def board_of(fen: str) -> chess.Board:
    return chess.Board(fen, chess960=bool(_FILE_RIGHTS.match(fen)))


def fen_of(board: chess.Board) -> str:
    return board.fen(shredder=board.chess960)


def board_in_file(fen: str) -> chess.Board:
    """For a file that does not name its variant: Chess960, if the castling rights need that.

    Rights that are merely stale are common, so KQkq count only if all of them hold as X-FEN, for
    two kings on one file.
    """
    standard, chess960 = chess.Board(fen), chess.Board(fen, chess960=True)
    rights = chess960.clean_castling_rights()
    if rights != chess960.castling_rights or rights == standard.clean_castling_rights():
        return standard
    kings = [
        chess960.king(side) or 0 for side in chess.COLORS if chess960.has_castling_rights(side)
    ]
    facing = len(kings) == 2 and kings[0] % 8 == kings[1] % 8
    return chess960 if facing or _FILE_RIGHTS.match(fen) else standard
