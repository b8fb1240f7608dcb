"""Finds the shipped puzzles, with our engine alone, and writes host/mcuchess/study/puzzles.csv.

The engine plays itself. A tempting move that leaves the other side exactly one way to win starts
a puzzle.
"""

import argparse
import itertools
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import chess

from mcuchess.sim.runtimes import script_command
from mcuchess.study.analyst import Analyst
from mcuchess.study.puzzles import SHIPPED
from mcuchess.toolchain import build
from tools.engine.match import result
from tools.engine.players import Firmware, Options

HEAD = "PuzzleId,FEN,Moves,Rating,Themes"
PROBE = Path(__file__).with_name("probes") / "blunders.py"
WINNING, NOT_WINNING = 260, 80  # Centipawns.
GRADING_NODES = (100, 400, 1600, 6000, 25_000)
MOST_MOVES = 4
FIRST_EFFORT, LAST_EFFORT = 0.08, 0.6
QUOTAS = {0: 55, 800: 115, 1100: 120, 1400: 90, 1700: 60}  # By the lowest rating of a band.
KEPT_FOR_MATES = 15  # Of each band.
VALUES = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 100), strict=True))

Moves = list[chess.Move]


class Engines:
    def __init__(self, stack: ExitStack) -> None:
        self.analyst = stack.enter_context(closing(Analyst()))
        self._options = Options()
        self._player = stack.enter_context(closing(Firmware(self._options)))

        firmware = build.build("pc", debug=True)
        command = script_command(PROBE, firmware=firmware, heap_mb=2)
        pipe = subprocess.PIPE
        self._games = stack.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        )

    def choice(self, board: chess.Board, nodes: int) -> chess.Move:
        self._options.nodes = nodes
        self._player.start(board)
        return self._player.choose(board).move

    def blunders(self, seed: int) -> list[tuple[chess.Board, chess.Move]]:
        assert self._games.stdin and self._games.stdout
        self._games.stdin.write(f"{seed}\n")
        lines = itertools.takewhile(str.strip, self._games.stdout)
        pairs = (line.split(maxsplit=1) for line in lines)
        return [(chess.Board(fen), chess.Move.from_uci(move)) for move, fen in pairs]


def played(board: chess.Board, moves: Moves) -> chess.Board:
    board = board.copy(stack=False)
    for move in moves:
        board.push(move)
    return board


def only_line(analyst: Analyst, start: chess.Board, effort: float) -> tuple[Moves, Moves]:
    """The line as far as one move alone wins, and the same on to its mate or its gain."""
    board, sign = start.copy(stack=False), 1 if start.turn else -1
    line: Moves = []
    continuation: Moves = []
    mating = False
    while len(line) < 2 * MOST_MOVES and not result(board):
        best, *others = analyst.best_lines(board, 2, effort)
        if not others or best.cp * sign < WINNING or others[0].cp * sign > NOT_WINNING:
            break
        mating, continuation = best.mate is not None, [chess.Move.from_uci(m) for m in best.moves]
        line.append(board.push_uci(best.moves[0]))
        if board.is_checkmate():
            return line, line
        if len(continuation) < 2:
            return [], []
        line.append(board.push_uci(best.moves[1]))
    whole = line + continuation[2:]
    for end in range(2, 0 if mating else min(len(whole), 2 * MOST_MOVES) + 1, 2):
        gains = (material(played(start, whole[:at]), start.turn) for at in (end, end + 2))
        if min(gains) - material(start, start.turn) >= 2:
            return line[: min(end, len(line)) - 1], whole[: end - 1]
    return [], []


def material(board: chess.Board, side: chess.Color) -> int:
    pieces = board.piece_map().values()
    return sum(VALUES[piece.piece_type] * (1 if piece.color == side else -1) for piece in pieces)


def themes(start: chess.Board, line: Moves, moves: int) -> list[str]:
    """By the names that Lichess uses, so that one filter serves both collections."""
    side, end = start.turn, played(start, line)
    after = [played(start, line[: ply + 1]) for ply in range(len(line))]
    own = list(zip(line, after, strict=True))[::2]
    king = end.king(not side) or 0
    men = chess.popcount(start.occupied & ~start.pawns & ~start.kings)
    found = {
        "mate": end.is_checkmate(),
        f"mateIn{moves}": end.is_checkmate(),
        "backRankMate": end.is_checkmate()
        and chess.square_rank(king) == chess.square_rank(line[-1].to_square) == 7 * side,
        "fork": any(forks(board, move) for move, board in own[:-1]),
        "discoveredCheck": any(set(board.checkers()) - {move.to_square} for move, board in own),
        "sacrifice": any(material(b, side) <= material(start, side) - 2 for b in after[1::2]),
        "promotion": any(move.promotion for move, _ in own),
        "hangingPiece": start.is_capture(line[0])
        and not after[0].is_attacked_by(not side, line[0].to_square)
        and start.piece_type_at(line[0].to_square) not in (None, chess.PAWN),
        "quietMove": not (start.is_capture(line[0]) or after[0].is_check()),
        ("oneMove", "short", "long", "veryLong")[moves - 1]: True,
        "endgame" if men <= 6 else "opening" if start.ply() < 24 else "middlegame": True,
    }
    return [name for name, holds in found.items() if holds]


def forks(board: chess.Board, move: chess.Move) -> bool:
    """Whether the piece that has moved attacks two that are dearer, or loose."""
    own = VALUES[board.piece_type_at(move.to_square) or chess.PAWN]
    targets = board.attacks(move.to_square) & board.occupied_co[board.turn] & ~board.pawns
    dearer = [s for s in targets if VALUES[board.piece_type_at(s) or chess.PAWN] > own]
    return len({*dearer, *(s for s in targets if not board.is_attacked_by(board.turn, s))}) > 1


def grade(engines: Engines, start: chess.Board, line: Moves, kinds: list[str]) -> int:
    """Harder for each further move, each search too small to find it, a sacrifice, a quiet move."""
    missed = sum(engines.choice(start, nodes) != line[0] for nodes in GRADING_NODES)
    rating = 650 + 250 * (len(line) // 2) + 130 * missed - 100 * ("hangingPiece" in kinds)
    return rating + 250 * ("sacrifice" in kinds) + 200 * ("quietMove" in kinds)


def band(rating: int) -> int:
    return max(lowest for lowest in QUOTAS if lowest <= rating)


def find(engines: Engines, seed: int, counts: Counter[int]) -> Iterator[tuple[int, str]]:
    """Each puzzle's rating and row. No two of a game share their first move, or their ply."""
    firsts, plies = set(), set()
    for board, blunder in engines.blunders(seed):
        start = played(board, [blunder])
        if board.ply() in plies:
            continue
        for effort in (FIRST_EFFORT, LAST_EFFORT):
            line, whole = only_line(engines.analyst, start, effort)
            if not line or line[0] in firsts:
                break
            kinds = themes(start, whole, (len(line) + 1) // 2)
            rating = grade(engines, start, whole, kinds)
            quota = QUOTAS[band(rating)]
            if counts[band(rating)] >= (quota if "mate" in kinds else quota - KEPT_FOR_MATES):
                break
        else:
            firsts.add(line[0])
            plies.add(board.ply())
            counts[band(rating)] += 1
            moves = " ".join(move.uci() for move in [blunder, *line])
            yield rating, f"{seed}-{board.ply()},{board.fen()},{moves},{rating},{' '.join(kinds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300, help="it goes on after those in the file")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    args = parser.parse_args()
    found = args.output.read_text().splitlines()[1:] if args.output.exists() else []
    rows = [(int(row.split(",")[3]), row) for row in found]
    counts = Counter(band(rating) for rating, _ in rows)
    done = max((int(row.partition("-")[0]) for row in found), default=0)
    with ExitStack() as stack:
        engines = Engines(stack)
        for seed in range(done + 1, args.games + 1):
            rows += find(engines, seed, counts)
            rows.sort(key=lambda row: row[0])
            args.output.write_text("\n".join([HEAD, *(row for _, row in rows), ""]))
            print(f"game {seed}: {sorted(counts.items())}", flush=True)


if __name__ == "__main__":
    main()
