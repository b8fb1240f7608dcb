"""Quiet positions for the engine's network, scored by Stockfish.

Playouts start from positions of master games. Each step is a shallow MultiPV search.
A line ends where no capture is worth making, and its score is Stockfish's evaluation there, so
one search labels several quiet positions. Random moves bring in the lopsided positions that fill
a search tree and that masters never reach. Work is cut into shards, one file each: a run that
is interrupted goes on where it stopped.
"""

import itertools
import random
import shutil
import struct
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import chess
import chess.pgn

from mcuchess.formats.pgn import read_games
from mcuchess.formats.textfile import write_bytes
from mcuchess.problems import Problem
from mcuchess.progress import track
from mcuchess.study.programs import GAMES_PATH

# Six piece sets, White's pieces, the score for the side to move, and whether that is White.
RECORD = struct.Struct("<7QhB")
GAMES_PER_SHARD = 500
DEPTH = 2
MULTIPV = 3
MOST_CENTIPAWNS = 3000
DECIDED = 1000  # a playout ends at this lead
BOOK_PLIES = 6
SHORT_PLAYOUT = 3  # searches
SHORT_PLAYOUT_SHARE = 0.16  # of a game's positions; neighbours are too alike to be worth it all
LONG_PLAYOUT = 45
LEVELLING_SHARE = 0.5  # of steps take the most even line, so playouts reach the endgame
RANDOM_MOVE_SHARE = 0.2
BATCH = 100  # small enough that neither pipe fills


def find_stockfish() -> str:
    program = shutil.which("stockfish") or shutil.which("stockfish", path=GAMES_PATH)
    if program is None:
        raise Problem("Stockfish is not installed; on Debian, apt-get install stockfish")
    return program


class Variation(NamedTuple):
    score: int  # for the side to move at its start
    moves: list[str]


class Labeller:
    """One Stockfish process, fed in batches: python-chess's engine API is ten times slower."""

    def __init__(self, stockfish: str) -> None:
        self._process = subprocess.Popen(
            [stockfish], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        assert self._process.stdin and self._process.stdout
        self._send, self._receive = self._process.stdin, self._process.stdout
        self._send.write(f"setoption name Hash value 1\nsetoption name MultiPV value {MULTIPV}\n")

    def close(self) -> None:
        self._process.communicate("quit\n")

    def search(self, boards: list[chess.Board]) -> Iterator[list[Variation]]:
        """Each board's best lines, best first, without those that end in mate."""
        for start in range(0, len(boards), BATCH):
            # An EPD has no halfmove clock, for which Stockfish would shrink its scores.
            batch = [board.epd() for board in boards[start : start + BATCH]]
            self._send.write("".join(f"position fen {epd}\ngo depth {DEPTH}\n" for epd in batch))
            self._send.flush()
            for _ in batch:
                yield self._read_answer()

    def _read_answer(self) -> list[Variation]:
        lines: list[Variation] = []
        for text in self._receive:
            if text.startswith("bestmove"):
                return lines
            if text.startswith(f"info depth {DEPTH} ") and " cp " in text:
                score = int(text.split(" cp ")[1].split(maxsplit=1)[0])
                lines.append(Variation(score, text.split(" pv ")[1].split()))
        raise Problem("Stockfish stopped before it answered")


def record(board: chess.Board, score: int) -> bytes:
    pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return RECORD.pack(*pieces, board.occupied_co[chess.WHITE], score, board.turn)


def _starts(game: str, rng: random.Random) -> Iterator[tuple[chess.Board, int]]:
    """From a game's moves: positions to play out, each with its number of steps."""
    board = chess.Board()
    moves = game.split()
    fork = rng.randrange(len(moves))
    for ply, move in enumerate(moves):
        if ply == fork:
            yield board.copy(stack=False), LONG_PLAYOUT
        elif ply >= BOOK_PLIES and rng.random() < SHORT_PLAYOUT_SHARE:
            yield board.copy(stack=False), SHORT_PLAYOUT
        board.push(chess.Move.from_uci(move))
    yield board.copy(stack=False), LONG_PLAYOUT


def playout_step(
    board: chess.Board, lines: list[Variation], records: list[bytes], rng: random.Random
) -> chess.Board | None:
    """Record where each line ends, and return the position to go on from, if any."""
    ends = []
    for score, moves in lines:
        end = board.copy(stack=False)
        for move in moves:
            end.push(chess.Move.from_uci(move))
        if not end.is_check():
            score = max(-MOST_CENTIPAWNS, min(MOST_CENTIPAWNS, score))
            records.append(record(end, -score if len(moves) % 2 else score))
        ends.append((abs(score), end))
    if not ends:
        return None
    lead, end = min(ends, key=itemgetter(0)) if rng.random() < LEVELLING_SHARE else ends[0]
    if lead > DECIDED or end.is_insufficient_material():
        return None
    if rng.random() < RANDOM_MOVE_SHARE and (legal := list(end.legal_moves)):
        end.push(rng.choice(legal))
    return end


def _label_shard(path: Path, games: list[str], stockfish: str) -> None:
    rng = random.Random(path.name)
    playouts = [start for game in games for start in _starts(game, rng)]
    records: list[bytes] = []
    with closing(Labeller(stockfish)) as labeller:
        while playouts:
            answers = labeller.search([board for board, _ in playouts])
            playouts = [
                (end, steps - 1)
                for (board, steps), lines in zip(playouts, answers, strict=True)
                if (end := playout_step(board, lines, records, rng)) and steps > 1
            ]
    write_bytes(path, b"".join(records))


def usable_games(pgn: Path) -> Iterator[chess.pgn.Game]:
    """The games that are sound and start from the usual position."""
    for entry in read_games(pgn):
        if not entry.fault and entry.game.variations and "FEN" not in entry.game.headers:
            yield entry.game


def _shards(pgn: Path) -> Iterator[list[str]]:
    games = (" ".join(map(str, game.mainline_moves())) for game in usable_games(pgn))
    while shard := list(itertools.islice(games, GAMES_PER_SHARD)):
        yield shard


def label_games(pgn: Path, folder: Path, jobs: int) -> list[Path]:
    """Fill the folder with shards of labelled positions, keeping those already there."""
    stockfish = find_stockfish()
    folder.mkdir(parents=True, exist_ok=True)
    paths, work = [], []
    with ProcessPoolExecutor(jobs) as pool:
        try:
            for number, games in enumerate(_shards(pgn)):
                paths.append(folder / f"{number:04}.bin")
                if not paths[-1].exists():
                    work.append(pool.submit(_label_shard, paths[-1], games, stockfish))
            for job in track(work, "labelling", len(work), "shards"):
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)
    if not paths:
        raise Problem(f"{pgn} holds no game that starts from the usual position")
    return paths
