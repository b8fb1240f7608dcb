"""Brings the board's game, and so the pieces, to the GUI's game, one command at a time."""

import chess

from mcuchess.play.game import Game, shared_plies

# Further than this is a jump, which waits for the person's word.
MOST_PLIES_ON = 2
MOST_PLIES_BACK = 4


def next_command(on_board: Game, wanted: Game) -> str | None:
    """The command that brings the board nearer, or None once it is there."""
    if on_board.start != wanted.start:
        return f"setup {wanted.start}"
    shared = shared_plies(on_board.moves, wanted.moves)
    if shared < len(on_board.moves):
        return f"undo {len(on_board.moves) - shared}"
    return wanted.moves[shared] if shared < len(wanted.moves) else None


def is_near(here: Game, there: Game) -> bool:
    shared = shared_plies(here.moves, there.moves)
    return (
        here.start == there.start
        and len(here.moves) - shared <= MOST_PLIES_BACK
        and len(there.moves) - shared <= MOST_PLIES_ON
    )


def graft(known: Game, told: Game) -> Game:
    """`told` as a continuation of `known`, for GUIs that send a fresh FEN with every move."""
    if told.start == known.start:
        return told
    root = _essence(told.start)
    plies = range(len(known.moves), -1, -1)
    stem = next((known.until(n) for n in plies if _essence(known.positions[n]) == root), None)
    if stem is None:
        path = _path_to(known.board(), chess.Board(told.start), MOST_PLIES_ON)
        if path is None:
            return told
        stem = known.retold(known.mode, known.start, [*known.moves, *path])
    return stem.retold(stem.mode, stem.start, [*stem.moves, *told.moves])


def _essence(fen: str) -> list[str]:
    return fen.split()[:4]


def _path_to(board: chess.Board, goal: chess.Board, plies: int) -> list[str] | None:
    if board.occupied == goal.occupied and board.epd() == goal.epd():
        return []
    for move in board.legal_moves if plies else ():
        board.push(move)
        rest = _path_to(board, goal, plies - 1)
        board.pop()
        if rest is not None:
            return [move.uci(), *rest]
    return None
