"""Proves short mates, so that a puzzle can accept one that its file does not list."""

from collections.abc import Callable

import chess

MOST_NODES = 60_000  # A second or two.
STATED_MATE_NODES = 600_000  # For a mate that is known to be there.
QUIET_WITHIN = 2  # Further from the mate, only checks are tried.

Moves = list[chess.Move]


class _NodeLimit(Exception):
    pass


def mating_line(board: chess.Board, moves: int) -> Moves | None:
    """How the side to move mates in at most so many, against the longest defence."""
    return _within_limit(_MateSolver(board).shortest, moves)


def stated_line(board: chess.Board, moves: int) -> Moves | None:
    """The same for a mate that a file vouches for, whose key may well be a quiet move."""
    thorough = _MateSolver(board, moves, STATED_MATE_NODES)
    return mating_line(board, moves) or _within_limit(thorough.shortest, moves)


def losing_line(board: chess.Board, moves: int) -> Moves | None:
    """The same, with the side that will be mated to move."""
    return _within_limit(_MateSolver(board).defend, moves)


def _within_limit(solve: Callable[[int], Moves | None], moves: int) -> Moves | None:
    try:
        return solve(moves)
    except _NodeLimit:
        return None


class _MateSolver:
    def __init__(
        self, board: chess.Board, quiet_within: int = QUIET_WITHIN, nodes: int = MOST_NODES
    ) -> None:
        self._board = board.copy(stack=False)
        self._quiet_within, self._nodes_left = quiet_within, nodes

    def shortest(self, moves: int) -> Moves | None:
        return next(filter(None, map(self._attack, range(1, moves + 1))), None)

    def defend(self, moves: int) -> Moves | None:
        board, longest = self._board, None
        if not moves or not any(board.legal_moves):
            return [] if board.is_checkmate() else None
        for reply in list(board.legal_moves):
            board.push(reply)
            line = self.shortest(moves)
            board.pop()
            if line is None:
                return None
            longest = max(longest or [], [reply, *line], key=len)
        return longest

    def _attack(self, moves: int) -> Moves | None:
        legal = list(self._board.legal_moves)
        for checking in (True, False) if 1 < moves <= self._quiet_within else (True,):
            for move in legal:
                if line := self._try(move, moves, checking):
                    return line
        return None

    def _try(self, move: chess.Move, moves: int, checking: bool) -> Moves | None:
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise _NodeLimit
        self._board.push(move)
        line = self.defend(moves - 1) if self._board.is_check() == checking else None
        self._board.pop()
        return None if line is None else [move, *line]
