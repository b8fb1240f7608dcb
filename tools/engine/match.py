"""Plays pairs of games, colours swapped, on several cores."""

import queue
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import chess
import chess.pgn

from tools.engine.players import FlagFell, Player, open_player
from tools.engine.uci import Answer

_RESIGN_CP = 400  # centipawns, by both players' account...
_DRAW_CP = 15
_ADJUDICATION_PLIES = 6  # ...for this long
_DRAWN_AFTER_PLIES = 80
_SHORTEST_THREEFOLD_PLIES = 8
_WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Pair(NamedTuple):
    points: tuple[float, float]  # the first player's, as White and as Black
    games: list[chess.pgn.Game]


def read_openings(path: Path) -> list[str]:
    """The FEN at the start of each line."""
    return [line.split("\t")[0] for line in path.read_text().splitlines() if line.strip()]


def result(board: chess.Board) -> str | None:
    """As the firmware ends a game: a draw counts as soon as it stands on the board."""
    if not any(board.generate_legal_moves()):
        return ("0-1" if board.turn else "1-0") if board.is_check() else "1/2-1/2"
    quiet = board.halfmove_clock
    repeated = quiet >= _SHORTEST_THREEFOLD_PLIES and board.is_repetition()
    return "1/2-1/2" if repeated or quiet >= 100 or board.is_insufficient_material() else None


def _adjudicated(scores: list[int], plies: int) -> str | None:
    """`scores` are White's, since the last move that came without one."""
    last = scores[-_ADJUDICATION_PLIES:]
    if len(last) < _ADJUDICATION_PLIES:
        return None
    if min(last) >= _RESIGN_CP or max(last) <= -_RESIGN_CP:
        return "1-0" if last[0] > 0 else "0-1"
    last = scores[-2 * _ADJUDICATION_PLIES :]
    if (
        plies > _DRAWN_AFTER_PLIES
        and sum(abs(s) <= _DRAW_CP for s in last) == 2 * _ADJUDICATION_PLIES
    ):
        return "1/2-1/2"
    return None


def _comment(answer: Answer) -> str:
    """The mover's own score in pawns, and its nodes."""
    return "" if answer.score is None else f"{answer.score / 100:+.2f} {answer.nodes}n"


def play_game(
    white: Player, black: Player, fen: str, seed: int, adjudicate: bool
) -> chess.pgn.Game:
    board = chess.Board(fen)
    white.start(board, seed)
    black.start(board, seed + 1)
    scores: list[int] = []
    answers: list[Answer] = []
    tags = {}
    while not (ending := result(board) or _adjudicated(scores, len(board.move_stack))):
        try:
            answer = (white if board.turn else black).choose(board)
        except FlagFell:
            drawn = board.has_insufficient_material(not board.turn)
            ending = "1/2-1/2" if drawn else "0-1" if board.turn else "1-0"
            tags["Termination"] = "time forfeit"
            break
        answers.append(answer)
        if answer.score is None or not adjudicate:
            scores.clear()
        else:
            scores.append(answer.score if board.turn else -answer.score)
        board.push(answer.move)
    else:
        if not result(board):
            tags["Termination"] = "adjudication"
    game = chess.pgn.Game()
    game.setup(fen)
    game.headers.update(tags, Result=ending)
    node: chess.pgn.GameNode = game
    for answer in answers:
        node = node.add_variation(answer.move, comment=_comment(answer))
        if answer.remaining_ms is not None:
            node.set_clock(answer.remaining_ms / 1000)
    return game


def _tags(first: str, second: str, number: int) -> list[dict[str, str]]:
    """What tells a pair's two games from any others, besides their opening."""
    return [
        {"Round": f"{number + 1}.1", "White": first, "Black": second},
        {"Round": f"{number + 1}.2", "White": second, "Black": first},
    ]


def _points(as_white: str, as_black: str) -> tuple[float, float]:
    return _WHITE_POINTS[as_white], 1 - _WHITE_POINTS[as_black]


def record(path: Path, pair: Pair) -> None:
    """Each game starts with an empty line, which parts it from one that was cut short."""
    with path.open("a", encoding="utf-8") as file:
        file.write("".join(f"\n\n{game}\n" for game in pair.games))


def recorded(path: Path, first: str, second: str, openings: list[str]) -> list[tuple[float, float]]:
    """The points of this match's pairs in a file, up to the first pair that it lacks."""
    results = {}
    with path.open(encoding="utf-8", errors="replace") as file:
        while (tags := chess.pgn.read_headers(file)) is not None:
            if tags.get("Result") in _WHITE_POINTS:
                game = (tags.get("Round"), tags.get("White"), tags.get("Black"))
                results[*game, tags.get("FEN", chess.STARTING_FEN)] = tags["Result"]
    pairs = []
    for number, opening in enumerate(openings):
        fen = chess.Board(opening).fen()
        games = [(t["Round"], t["White"], t["Black"], fen) for t in _tags(first, second, number)]
        if not all(game in results for game in games):
            break
        pairs.append(_points(*(results[game] for game in games)))
    return pairs


def play_pairs(
    first: str,
    second: str,
    openings: list[str],
    jobs: int,
    adjudicate: bool = False,
    played: int = 0,
) -> Generator[Pair, None, None]:
    """A pair for each opening after those `played`, in order. Close the iterator to end early."""
    if played >= len(openings):
        return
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
        for game, tags in zip(games, _tags(first, second, number), strict=True):
            game.headers.update(tags)
        return Pair(_points(*(game.headers["Result"] for game in games)), games)

    with ExitStack() as stack:
        for _ in range(jobs):
            ours, theirs = (stack.enter_context(closing(open_player(p))) for p in (first, second))
            tables.put((ours, theirs))
        pool = ThreadPoolExecutor(jobs)
        stack.callback(pool.shutdown, cancel_futures=True)
        yield from pool.map(play_pair, range(played, len(openings)), openings[played:])
