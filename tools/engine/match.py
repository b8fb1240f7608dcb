"""Plays pairs of games, colours swapped, on several cores."""

import queue
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import chess
import chess.pgn

from tools.engine.players import Player, open_player

_HOPELESS = 600  # centipawns, by both players' account...
_LEVEL = 15
_AGREED_PLIES = 6  # ...for this long
_DRAWN_AFTER_PLIES = 80


class Pair(NamedTuple):
    points: tuple[float, float]  # the first player's, as White and as Black
    games: list[chess.pgn.Game]


def read_openings(path: Path) -> list[str]:
    """The FEN at the start of each line."""
    return [line.split("\t")[0] for line in path.read_text().splitlines() if line.strip()]


def result(board: chess.Board) -> str | None:
    """As the firmware ends a game: a draw counts as soon as it stands on the board."""
    if outcome := board.outcome():
        return outcome.result()
    return "1/2-1/2" if board.halfmove_clock >= 100 or board.is_repetition() else None


def _agreed(scores: list[int]) -> str | None:
    last = scores[-_AGREED_PLIES:]
    if len(last) < _AGREED_PLIES:
        return None
    if min(last) >= _HOPELESS or max(last) <= -_HOPELESS:
        return "1-0" if last[0] > 0 else "0-1"
    if len(scores) > _DRAWN_AFTER_PLIES and max(map(abs, scores[-2 * _AGREED_PLIES :])) <= _LEVEL:
        return "1/2-1/2"
    return None


def play_game(
    white: Player, black: Player, fen: str, seed: int, adjudicate: bool
) -> chess.pgn.Game:
    board = chess.Board(fen)
    white.start(board, seed)
    black.start(board, seed + 1)
    scores: list[int] = []
    while not (ending := result(board) or (_agreed(scores) if adjudicate else None)):
        answer = (white if board.turn else black).choose(board)
        if answer.score is not None:
            scores.append(answer.score if board.turn else -answer.score)
        board.push(answer.move)
    game = chess.pgn.Game.from_board(board)
    game.headers["Result"] = ending
    return game


def play_pairs(
    first: str, second: str, openings: list[str], jobs: int, adjudicate: bool = False
) -> Iterator[Pair]:
    """A pair for each opening, in order. Close the iterator to end the match early."""
    tables: queue.SimpleQueue[tuple[Player, Player]] = queue.SimpleQueue()

    def play_pair(number: int, fen: str) -> Pair:
        ours, theirs = players = tables.get()
        try:
            games = [
                play_game(ours, theirs, fen, 4 * number, adjudicate),
                play_game(theirs, ours, fen, 4 * number + 2, adjudicate),
            ]
        finally:
            tables.put(players)
        games[0].headers.update(White=first, Black=second)
        games[1].headers.update(White=second, Black=first)
        as_white, as_black = ({"1-0": 1, "0-1": 0}.get(g.headers["Result"], 0.5) for g in games)
        return Pair((as_white, 1 - as_black), games)

    with ExitStack() as stack:
        for _ in range(jobs):
            ours, theirs = (stack.enter_context(closing(open_player(p))) for p in (first, second))
            tables.put((ours, theirs))
        pool = ThreadPoolExecutor(jobs)
        stack.callback(pool.shutdown, cancel_futures=True)
        yield from pool.map(play_pair, range(len(openings)), openings)
