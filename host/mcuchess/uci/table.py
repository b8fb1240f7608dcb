"""Brings the board's game, and so the pieces, to the GUI's game, one command at a time."""

from collections.abc import Iterator

import chess

from mcuchess.formats.fen import board_of
from mcuchess.play.game import Game, shared_plies

# Further than this is a jump, which waits for the person's word.
MOST_PLIES_ON = 2
MOST_PLIES_BACK = 4


def commands_between(on_board: Game, wanted: Game) -> Iterator[str]:
    shared = 0
    if not on_board.starts_at(wanted.start):
        yield f"setup {wanted.start}"
    elif (shared := shared_plies(on_board.moves, wanted.moves)) < len(on_board.moves):
        yield f"undo {len(on_board.moves) - shared}"
    yield from wanted.moves[shared:]


def is_near(here: Game, there: Game) -> bool:
    shared = shared_plies(here.moves, there.moves)
    return (
        here.starts_at(there.start)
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
        path = _path_to(known.board(), board_of(told.start), MOST_PLIES_ON)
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


def after(game: Game, command: str) -> Game:
    """The board's game once it has obeyed one of `commands_between`."""
    word, _, rest = command.partition(" ")
    if word == "setup":
        return Game(positions=(rest,))
    return game.until(len(game.moves) - int(rest)) if word == "undo" else game.played(word)


def all_at_once(on_board: Game, wanted: Game, room: int) -> list[str]:
    """The commands, if `room` bytes of the board's queue hold them; else the last position."""
    commands = list(commands_between(on_board, wanted))
    if sum(len(command) + 1 for command in commands) <= room:
        return commands
    return [f"setup {wanted.positions[-1]}"]


def is_over(game: Game) -> bool:
    """Whether a GUI would end the game here."""
    board, seen = game.board(), [_essence(fen) for fen in game.positions]
    return board.is_game_over() or board.is_fifty_moves() or seen.count(seen[-1]) >= 3
