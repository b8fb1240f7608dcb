"""Three players share a month of evenings, each of which ends in a kill; then a long list is timed.

The script keeps its own ledger, from what the board says and from the rules in the manual.
"""

import argparse
import contextlib
import datetime
import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn

from mcuchess.board.discovery import open_link
from mcuchess.game import Game
from mcuchess.session.export import Exporter, tags_of
from mcuchess.session.seats import Seats
from mcuchess.session.state import State
from mcuchess.sim.simulator import Simulator
from mcuchess.study.lines import Line
from mcuchess.study.report import annotated
from mcuchess.study.review import Review
from tools.measure.games import random_game

NAMES = ("Ada", "Ben", "Chloé")
STEPS = (200, 160, 120, 100, 80, 60, 50, 40)
MOST_SECONDS = 1.0
DISTINCT_GAMES = 50
COMMAND = [sys.executable, "-m", "mcuchess"]
TIMED = """
import json, time
from mcuchess.session import library, progress
from mcuchess.study import players
start = time.process_time(), time.perf_counter()
rows = {}
print(json.dumps([time.process_time() - start[0], time.perf_counter() - start[1], rows]))
"""
VIEWS = {
    "the list": "library.listing()",
    "a search": "library.listing(query='opening won')",
    "progress": "progress.in_words(progress.of(players.current()))",
}


@dataclass
class Ledger:
    games: list[tuple[tuple[str, ...], str]] = field(default_factory=list)  # Moves and result.
    rating: int = 1200
    rated: int = 0
    solved: int = 0
    increment: str = ""

    def count(self, gain: int) -> None:
        self.rating = min(2600, max(600, self.rating + gain * STEPS[min(self.rated, 7)]))
        self.rated += 1


class Month:
    def __init__(self, port: str, folder: Path, seed: int) -> None:
        self.ledgers = {name: Ledger() for name in NAMES}
        self.kills = 0
        self._port, self._folder, self._random = port, folder, random.Random(seed)
        self._unfinished: tuple[list[str], str] | None = None  # Its players, and any rated side.
        self._board, self._result = chess.Board(), "*"
        for words in (("rename", "Player", NAMES[0]), *(("add", name) for name in NAMES[1:])):
            _run("players", *words)

    def evening(self, number: int) -> None:
        """Someone finishes what the kill cut short, and each of two plays. Then comes a kill."""
        with self._terminal():
            self._finish()
            for name in self._random.sample(NAMES, 2):
                self._finish()
                self._type(f"player {name}")
                self._solve(name, number)
                self._begin(name)
            # At any moment of a move, a result or a change of player.
            self._send(self._random.choice(["resign", f"player {NAMES[0]}", self._move()]))
            time.sleep(self._random.uniform(0, 0.03))

    def faults(self) -> list[str]:
        """Everyone's export, read by python-chess, and the listed rating, against the ledger."""
        with self._terminal():
            self._finish()
        faults, listed = [], _run("players")
        for name, ledger in self.ledgers.items():
            export = self._folder / f"{name}.zip"
            _run("players", "export", name, str(export))
            with zipfile.ZipFile(export) as files:
                names = sorted(n[:-4] for n in files.namelist() if re.fullmatch("games/[^/]*", n))
                texts = [files.read(f"{n}.pgn").decode() for n in names]
                has_solved = "solved.json" in files.namelist()
                solved = json.loads(files.read("solved.json"))["solved"] if has_solved else []
            games = [_moves_and_result(text) for text in texts]
            shown = re.search(rf"{name} +(\d+)", listed)
            found = games, int(shown[1]) if shown else 0, len(solved)
            if found != (wanted := (ledger.games, ledger.rating, ledger.solved)):
                faults.append(f"{name} has {found}, and not {wanted}")
        return faults

    @contextlib.contextmanager
    def _terminal(self) -> Iterator[None]:
        pipe = subprocess.PIPE
        command = [*COMMAND, "play", "--port", self._port]
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as self._process:
            try:
                self._type("")
                yield
            finally:
                self._process.kill()
                self.kills += 1
        with open_link(self._port, 120) as link:  # The board finishes what it was doing.
            link.command("state")

    def _send(self, line: str) -> None:
        assert self._process.stdin
        print(line, file=self._process.stdin, flush=True)

    def _type(self, line: str) -> dict[str, str]:
        """Gives what was said, by first words, and learns what the board holds."""
        assert self._process.stdout
        self._send(f"{line}\nstate\nhistory")
        told: dict[str, str] = {}
        while "history" not in told:
            if not (said := self._process.stdout.readline()):
                raise SystemExit(f"the terminal ended after {line!r}")
            told.update([said.strip().partition(" ")[::2]])
        self._board = chess.Board(told["start"])
        for move in told["history"].split():
            self._board.push_uci(move)
        self._result = told["state"].partition("result ")[2].split()[0]
        return told

    def _move(self) -> str:
        return str(self._random.choice([*self._board.legal_moves] or [chess.Move.null()]))

    def _solve(self, name: str, number: int) -> None:
        """Everyone gets the evening's puzzle, whoever has solved it already."""
        board = chess.Board("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1")
        squares = [square for square in range(chess.A2, chess.A7) if square % 8]
        board.set_piece_at(squares[number % len(squares)], chess.Piece.from_symbol("P"))
        (path := self._folder / "puzzle.epd").write_text(f"{board.epd()} bm Ra8#;")
        self._type(f"puzzles {path}")
        self._type("Ra8")
        self.ledgers[name].solved += 1

    def _begin(self, name: str) -> None:
        ledger, side = self.ledgers[name], self._random.choice(["white", "black"])
        if not ledger.increment:
            ledger.increment = str(10 + NAMES.index(name))
            self._type(f"set clock 90+{ledger.increment}\nset elo auto")
        if self._random.random() < 0.25:
            other = self._random.choice([one for one in NAMES if one != name])
            self._type(f"new {side} against {other}")
            self._unfinished = [name, other], ""
        else:
            state = self._type(f"new {side}")["state"]
            if f" elo {ledger.rating} " not in state:
                raise SystemExit(f"{name}'s opponent is not rated {ledger.rating}: {state}")
            self._unfinished = [name], side
        for _ in range(self._random.randint(1, 3)):
            self._type(self._move() if self._result == "*" else "")
        if (clock := self._type("get increment")["increment"]) != ledger.increment:
            raise SystemExit(f"{name} has another's increment, {clock}")

    def _finish(self) -> None:
        if not self._unfinished:
            return
        (names, side), self._unfinished = self._unfinished, None
        if self._result == "*":
            self._type(f"declare {self._random.choice(['1-0', '0-1', '1/2-1/2'])}")
        for name in names:
            self.ledgers[name].games.append((tuple(map(str, self._board.move_stack)), self._result))
        if side:
            whites = {"1-0": 1, "0-1": -1}.get(self._result, 0)
            self.ledgers[names[0]].count(whites if side == "white" else -whites)


def _moves_and_result(text: str) -> tuple[tuple[str, ...], str]:
    game = chess.pgn.read_game(io.StringIO(text))
    assert game
    return tuple(map(str, game.mainline_moves())), game.headers["Result"]


def _run(*words: str) -> str:
    return subprocess.check_output([*COMMAND, *words], encoding="utf-8")


def month(folder: Path, evenings: int, seed: int) -> Month:
    """$MCUCHESS_DATA must name an empty folder."""
    with Simulator("none", fast=True, settings={"nodes": 100}) as board:
        played = Month(board.port, folder, seed)
        for number in range(evenings):
            played.evening(number)
        if faults := played.faults():
            raise SystemExit("\n".join(faults))
    return played


def fill(folder: Path, count: int) -> None:
    """Rated games of 80 plies, each with a review, written by the product's own code."""
    pairs = []
    for seed in range(DISTINCT_GAMES):
        moves = tuple(move.uci() for move in random_game(seed=seed, plies=80))
        game, chance = Game().with_moves("chess", chess.STARTING_FEN, moves), random.Random(seed)
        result = chance.choice(["1-0", "0-1", "1/2-1/2"])
        seats = Seats(rated_side="white", elo="1200")
        state = State(game=game, result=result, reason="agreement", seats=seats)
        tags = tags_of(state, "Ada", "2027.01.01") | {"MCUChessGame": "ID"}
        lines = tuple(Line(chance.randint(-150, 150), None, ()) for _ in moves)
        review = Review(game.start, moves, (*lines, Line(0)), "none")
        pairs.append((Exporter().pgn(game, tags), annotated(review, chess.pgn.Headers(tags))))
    (folder / "reviews").mkdir(parents=True)
    for number in range(count):
        when = datetime.datetime(2020, 1, 1) + datetime.timedelta(hours=12 * number)
        for place, text in zip(("", "reviews"), pairs[number % len(pairs)], strict=True):
            path = folder / place / f"{when:%Y-%m-%d-%H%M%S}.pgn"
            path.write_text(text.replace('"ID"', f'"{number:012x}"'))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evenings", type=int, default=30)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.evenings:
            os.environ["MCUCHESS_DATA"] = f"{scratch}/month"
            played = month(Path(scratch), args.evenings, args.seed)
            print(
                f"after {args.evenings} evenings and {played.kills} kills, all is whole and apart:"
            )
            for name, one in played.ledgers.items():
                print(f"  {name}: {len(one.games)} games, {one.solved} puzzles, rated {one.rating}")
        os.environ["MCUCHESS_DATA"] = f"{scratch}/many"
        fill(Path(scratch, "many/games"), args.games)
        slowest = 0.0
        for name, call in VIEWS.items():
            output = subprocess.check_output([sys.executable, "-c", TIMED.format(call)])
            cpu, wall, rows = json.loads(output)
            slowest = max(slowest, cpu)
            print(
                f"{name} of {args.games:,} games, {len(rows)} rows: {cpu:.2f} s CPU, {wall:.2f} s"
            )
    return 0 if slowest <= MOST_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
