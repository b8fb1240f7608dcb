"""Quiet positions for the engine's network, scored by Stockfish.

Playouts start from positions of master games, and of the engine's own games from their openings.
Each step is a MultiPV search. A line ends where no capture is worth making, and its score is
Stockfish's evaluation there, so one search labels several quiet positions. Random moves bring in
the lopsided positions that fill a search tree and that masters never reach. Work is cut into
shards, one file each: a run that is interrupted goes on where it stopped.
"""

import itertools
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import chess
import chess.pgn

from mcuchess.formats.pgn import read_games
from mcuchess.formats.textfile import write_bytes
from mcuchess.problems import Problem
from mcuchess.progress import track
from mcuchess.sim.runtimes import Runnable, fastest
from mcuchess.study.programs import GAMES_PATH
from mcuchess.training import self_play
from mcuchess.training.mailbox import NO_RESULT, START, Mailbox

GAMES_PER_SHARD = 2000
DEPTH = 1  # the lines of a deeper search are often cut short by its hash table, in an exchange
MULTIPV = 6
MOST_CENTIPAWNS = 3000
DECIDED = 1000  # a playout ends at this lead
BOOK_PLIES = 6
LABELLED_SHARE = 0.3  # of a game's positions; neighbours are too alike to be worth it all
FORK_PLAYOUT = 8  # searches, from anywhere in a game
END_PLAYOUT = 22  # from where it ends
LEVELLING_SHARE = 0.3  # of steps take the most even line, so playouts reach the endgame
RANDOM_MOVE_SHARE = 0.2  # of the positions that are searched
OWN_GAME_EVERY = 25  # master games
OWN_OPENING_PLIES = (8, 40)

_LINE = re.compile(r" cp (-?\d+) nodes .* pv (.+)")  # a bound has a word before the nodes


def find_stockfish() -> str:
    program = shutil.which("stockfish") or shutil.which("stockfish", path=GAMES_PATH)
    if program is None:
        raise Problem("Stockfish is not installed; on Debian, apt-get install stockfish")
    return program


class Variation(NamedTuple):
    score: int  # for the side to move at its start
    moves: list[str]


class Playout(NamedTuple):
    board: Mailbox
    steps: int
    result: int = NO_RESULT  # White's, of the engine's game that the first step belongs to


def search(stockfish: str, boards: list[Mailbox]) -> Iterator[list[Variation]]:
    """Each board's best lines, best first, without those that end in mate.

    All are asked at once, and answered into a file: python-chess's engine API is ten times slower,
    and even a pipe wakes its reader for every line.
    """
    commands = [
        f"setoption name Hash value 1\nsetoption name MultiPV value {MULTIPV}\n",
        # An EPD has no halfmove clock, for which Stockfish would shrink its scores.
        *(f"position fen {board.epd()}\ngo depth {DEPTH}\n" for board in boards),
        "ucinewgame\n",  # waits for the last search, which the end of input would cut short
    ]
    with tempfile.TemporaryFile("w+") as output:
        subprocess.run([stockfish], input="".join(commands), stdout=output, text=True)
        output.seek(0)
        *answers, _ = output.read().split("bestmove")
    if len(answers) != len(boards):
        raise Problem("Stockfish stopped before it answered")
    for answer in answers:
        yield [Variation(int(score), line.split()) for score, line in _LINE.findall(answer)]


def _varied(board: Mailbox, rng: random.Random) -> Mailbox:
    if rng.random() < RANDOM_MOVE_SHARE and (legal := list(chess.Board(board.epd()).legal_moves)):
        return board.after([rng.choice(legal).uci()])
    return board


def _master_playouts(game: list[str], rng: random.Random) -> Iterator[Playout]:
    board = START
    fork = rng.randrange(len(game))
    for ply, move in enumerate(game):
        if ply == fork:
            yield Playout(board, FORK_PLAYOUT)
        elif ply >= BOOK_PLIES and rng.random() < LABELLED_SHARE:
            yield Playout(_varied(board, rng), 1)
        board = board.after([move])
    yield Playout(board, END_PLAYOUT)


def _own_playouts(
    engine: Runnable, games: list[list[str]], rng: random.Random
) -> Iterator[Playout]:
    openings = [START.after(game[: rng.randint(*OWN_OPENING_PLIES)]) for game in games]
    for positions, result in self_play.play(engine, openings):
        for board in positions:
            yield Playout(board, 1, result)


def playout_step(
    playout: Playout, lines: list[Variation], records: list[bytes], rng: random.Random
) -> Playout | None:
    """Record where each line ends, and return how the playout goes on, if it does."""
    ends = []
    for score, moves in lines:
        end = playout.board.after(moves)
        score = max(-MOST_CENTIPAWNS, min(MOST_CENTIPAWNS, score))
        records.append(end.record(-score if len(moves) % 2 else score, playout.result))
        ends.append((abs(score), end))
    if not ends or playout.steps == 1:
        return None
    lead, end = min(ends, key=itemgetter(0)) if rng.random() < LEVELLING_SHARE else ends[0]
    if lead > DECIDED or end.piece_count() <= 3:
        return None
    return Playout(_varied(end, rng), playout.steps - 1)


def _label_shard(path: Path, games: list[str], stockfish: str, engine: Runnable) -> None:
    rng = random.Random(path.name)
    moves = [game.split() for game in games]
    playouts = [playout for game in moves for playout in _master_playouts(game, rng)]
    playouts += _own_playouts(engine, moves[::OWN_GAME_EVERY], rng)
    records: list[bytes] = []
    while playouts:
        answers = search(stockfish, [playout.board for playout in playouts])
        playouts = [
            following
            for playout, lines in zip(playouts, answers, strict=True)
            if (following := playout_step(playout, lines, records, rng))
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
    stockfish, engine = find_stockfish(), fastest()
    folder.mkdir(parents=True, exist_ok=True)
    paths, work = [], []
    with ProcessPoolExecutor(jobs) as pool:
        try:
            for number, games in enumerate(_shards(pgn)):
                paths.append(folder / f"{number:04}.bin")
                if not paths[-1].exists():
                    work.append(pool.submit(_label_shard, paths[-1], games, stockfish, engine))
            for job in track(work, "labelling", len(work), "shards"):
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)
    if not paths:
        raise Problem(f"{pgn} holds no game that starts from the usual position")
    return paths
