"""Writes chess moves: as coordinates and in SAN. Reading them is typed.py's job, FEN fen.py's."""

from chess0x88 import KING, NO_SQUARE, PAWN, move_from, move_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rules.board import Board


LETTERS = ".PNBRQK..pnbrqk"  # by piece


def square_name(square: int) -> str:
    return "abcdefgh"[square & 7] + "12345678"[square >> 4]


def coordinate(move: int, promotion: int) -> str:
    name = square_name(move_from(move)) + square_name(move_to(move))
    return name + LETTERS[promotion + 8] if promotion else name


def san(board: Board, move: int) -> str:
    """The standard name of a legal move that is not yet played."""
    origin, target = move_from(move), move_to(move)
    kind = board.piece_at(origin) & 7
    takes = "" if board.victim_square(move) == NO_SQUARE else "x"
    if board.is_castling(move):
        name = "O-O" if target > origin else "O-O-O"
    elif kind == PAWN:
        name = (square_name(origin)[0] + takes if takes else "") + square_name(target)
        if board.promotion(move):
            name += "=" + LETTERS[board.promotion(move)]
    else:
        which = "" if kind == KING else _which(board, origin, target)
        name = LETTERS[kind] + which + takes + square_name(target)
    board.make(move)
    if board.in_check():
        name += "+" if board.count_moves() else "#"
    board.unmake()
    return name


def _which(board: Board, origin: int, target: int) -> str:
    """As much of the origin as tells the piece from others like it that reach the target."""
    rivals = [move_from(move) for move in board.legal_moves() if move_to(move) == target]
    rivals = [at for at in rivals if at != origin and board.piece_at(at) == board.piece_at(origin)]
    name = square_name(origin)
    if not rivals:
        return ""
    if all([at & 7 != origin & 7 for at in rivals]):
        return name[0]
    return name[1] if all([at >> 4 != origin >> 4 for at in rivals]) else name
