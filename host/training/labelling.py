"""Quiet positions for the engine's network, scored by Stockfish.

Positions come from master games and from short self-play games that branch off them. The
branches open with a random move, so that the network also sees the lopsided positions that fill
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
from pathlib import Path

import chess
import chess.pgn
from tqdm import tqdm

from mcuchess.pgn import read_games
from mcuchess.training import TrainingError

# Six piece sets, White's pieces, the score for the side to move, and whether that is White.
RECORD = struct.Struct("<7QhB")
GAMES_PER_SHARD = 500
DEPTH = 4
MATE_SCORE = 3000
BOOK_PLIES = 6
MASTER_SHARE = 0.45  # of a game's positions; neighbours are too alike to be worth labelling all
BRANCH_PLIES = 30
RANDOM_MOVE_SHARE = 0.12
BATCH = 100  # small enough that neither pipe fills


def find_stockfish() -> str:
    program = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    if program is None:
        raise TrainingError("Stockfish is not installed; on Debian, apt-get install stockfish")
    return program


class Labeller:
    """One Stockfish process, fed in batches: python-chess's engine API is ten times slower."""

    def __init__(self, stockfish: str) -> None:
        self._process = subprocess.Popen(
            [stockfish], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        assert self._process.stdin and self._process.stdout
        self._send, self._receive = self._process.stdin, self._process.stdout
        self._send.write("setoption name Hash value 1\n")

    def close(self) -> None:
        self._process.communicate("quit\n")

    def label(self, boards: list[chess.Board]) -> Iterator[tuple[chess.Board, int, chess.Move]]:
        """Each board with its score and best move. Every board must have a legal move."""
        for start in range(0, len(boards), BATCH):
            batch = boards[start : start + BATCH]
            self._send.write("".join(f"position fen {b.fen()}\ngo depth {DEPTH}\n" for b in batch))
            self._send.flush()
            for board in batch:
                yield (board, *self._read_answer())

    def _read_answer(self) -> tuple[int, chess.Move]:
        last_info = ""
        for line in self._receive:
            if line.startswith("bestmove"):
                kind, value = last_info.split(" score ")[1].split(maxsplit=2)[:2]
                score = int(value) if kind == "cp" else int(value) * MATE_SCORE
                return max(-MATE_SCORE, min(MATE_SCORE, score)), chess.Move.from_uci(
                    line.split()[1]
                )
            last_info = line
        raise RuntimeError("Stockfish stopped before it answered")


def record(board: chess.Board, score: int) -> bytes:
    pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return RECORD.pack(*pieces, board.occupied_co[chess.WHITE], score, board.turn)


def _record_if_quiet(board: chess.Board, score: int, best: chess.Move) -> bytes:
    noisy = board.is_check() or best.promotion or board.is_capture(best)
    return b"" if noisy else record(board, score)


def _push_random(board: chess.Board, rng: random.Random) -> None:
    if moves := list(board.legal_moves):
        board.push(rng.choice(moves))


def _playable(board: chess.Board) -> bool:
    return any(board.legal_moves) and not board.is_insufficient_material()


def _sample(game: str, rng: random.Random) -> tuple[list[chess.Board], list[chess.Board]]:
    """From a game's moves: the positions to label, and two to branch from."""
    board = chess.Board()
    moves = [chess.Move.from_uci(move) for move in game.split()]
    fork = rng.randrange(len(moves))
    chosen, forks = [], []
    for ply, move in enumerate(moves):
        if ply == fork:
            forks.append(board.copy(stack=False))
        if ply >= BOOK_PLIES and rng.random() < MASTER_SHARE and not board.is_capture(move):
            chosen.append(board.copy(stack=False))
        board.push(move)
    return chosen, [*forks, board.copy(stack=False)]


def _label_shard(path: Path, games: list[str], stockfish: str) -> None:
    rng = random.Random(path.name)
    masters, branches = [], []
    for game in games:
        chosen, forks = _sample(game, rng)
        masters += chosen
        branches += forks
    labeller = Labeller(stockfish)
    records = [_record_if_quiet(*answer) for answer in labeller.label(masters)]
    for board in branches:
        _push_random(board, rng)
    for _ in range(BRANCH_PLIES):
        branches = [board for board in branches if _playable(board)]
        for board, score, best in labeller.label(branches):
            records.append(_record_if_quiet(board, score, best))
            if rng.random() < RANDOM_MOVE_SHARE:
                _push_random(board, rng)
            else:
                board.push(best)
    labeller.close()
    partial = path.with_suffix(".part")
    partial.write_bytes(b"".join(records))
    partial.replace(path)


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
            for job in tqdm(work, desc="labelling", unit=" shards", leave=False, disable=None):
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)
    if not paths:
        raise TrainingError(f"{pgn} holds no game that starts from the usual position")
    return paths
