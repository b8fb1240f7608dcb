"""Games on `sensor-board` with no PC must all reach the PCs that connect now and then, each once.

A hand makes every move, and the keys end each game and begin the next. The power
fails between moves, and while a game goes into the archive. Two PCs connect, between games and in
the middle of them; they watch a move or two, or leave before they have fetched all. What they
have saved in the end is held against the hand's own record. Then probes/archive.py tries littlefs.
"""

import argparse
import contextlib
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import chess

from mcuchess.board.discovery import open_link
from mcuchess.formats.pgn import read_game
from mcuchess.link import Link, fields, value_of
from mcuchess.progress import track
from mcuchess.session.archive import Archive, saved_games
from mcuchess.session.session import Session
from mcuchess.sim.client import BoardError, SimBoard
from mcuchess.sim.runtimes import run_script
from tools.measure.shipped import shipped
from tools.person import EXAMPLES, Person

SETTINGS = {"nodes": 20, "level": 1, "book": "off", "draws": "off", "settle_ms": 250}
PROBE = Path(__file__).parents[1] / "probes" / "archive.py"
FEWEST_ON_A_PICO_W = 500
KEY_MS, LONGEST_CUT_MS = 200, 250  # After the key, a game is kept and the next saved by then.
SETTLED_MS, PATIENCE = 600, 20
# How often each of these happens, for each game
CUTS_IN_A_GAME, CUT_CHANGES, WATCHED_GAMES, VISITS = 0.4, 0.3, 0.2, 0.1
TAKEN_BACK, SHUFFLED = 0.15, 0.15

Played = tuple[str, tuple[str, ...], str, str]  # The start, the moves, the result and the sides.


def probe(*trials: str) -> dict[str, int]:
    said = run_script(PROBE, *trials, runtime="micropython", timeout=None)
    return {name: int(figure) for name, figure in fields(said).items()}


class Evening(Person):
    """The person, who notes each game, and the PCs' data folders."""

    def __init__(self, board: SimBoard, pcs: list[Path], chance: random.Random) -> None:
        super().__init__(board)
        self.pcs, self.chance = pcs, chance
        self.played: list[Played] = []
        self.counts = Counter[str]()
        self._session: Session | None = None

    def do(self, *actions: str) -> None:
        """The simulator's lines share the port with a PC that is connected."""
        if not self._session:
            return super().do(*actions)
        for action in actions:
            self.heard += self._session.link.command(f"sim {action}")
        return None

    def game(self, most_plies: int) -> None:
        chance = self.chance
        board, side = self._begin()
        plies = chance.randint(2, most_plies)
        while len(board.move_stack) < plies and self._turn(board, side):
            if self._happens(CUTS_IN_A_GAME / plies, "cuts between moves"):
                self._cut(0, "wait 100")
                self._catch_up(board, side)
            if self._happens(WATCHED_GAMES / plies, "games that a PC saw part of"):
                with self.connected(chance.choice(self.pcs)):
                    self._turn(board, side)
        resigns = any(board.legal_moves) and chance.random() < 0.6
        self._end(board, side, resigns)
        if resigns and self._happens(TAKEN_BACK, "resignations taken back"):
            self.open_menu("Take back")
            if self._turn(board, side):
                self._end(board, side, any(board.legal_moves))
        if chance.random() < VISITS:
            with self.connected(chance.choice(self.pcs), patient=chance.random() < 0.5):
                pass

    @contextlib.contextmanager
    def connected(self, pc: Path, patient: bool = False) -> Iterator[None]:
        @contextlib.contextmanager
        def connect() -> Iterator[Link]:
            with open_link(self.board.simulator.port, 120) as link:
                link.simulated = True
                yield link

        with mock.patch.dict(os.environ, MCUCHESS_DATA=str(pc)):
            session = self._session = Session(connect, Archive())
            session.start()
            session.wait()
            try:
                yield
                session.enqueue(session.fetch_games if patient else None)
                session.wait()
            finally:
                self._session = None
                session.close()
        if session.failure:
            raise session.failure
        self.counts["connections"] += 1

    def open_menu(self, *labels: str) -> None:
        self.press("back")
        self.choose(*labels)

    def _happens(self, likelihood: float, what: str) -> bool:
        happens = self.chance.random() < likelihood
        self.counts[what] += happens
        return happens

    def _ask(self, line: str) -> list[str]:
        """A question changes nothing, and stands in for reading the display."""
        return self._session.link.command(line) if self._session else self.board.ok(line)

    def _state(self) -> dict[str, str]:
        lines = self._ask("state")
        more = {word: value_of(word, lines) or "" for word in ("start", "ask")}
        return fields(value_of("state", lines) or "") | more

    def _cut(self, ms: int, action: str) -> None:
        self.do(f"cut {ms}")
        if self.board.send(f"sim {action}")[-1] == "ok":  # It was over too soon.
            self._cut(0, "wait 100")

    def _begin(self) -> tuple[chess.Board, str]:
        """From the menu. If the power fails as the last key is pressed, the person tries again."""
        side = self.chance.choice(("manual", "manual", "white", "black"))
        *sides, last = ["Two players"] if side == "manual" else [side.title(), "Level 1 "]
        shuffled, before = self._happens(SHUFFLED, "games of Chess960"), self._state()["id"]
        while self._state()["id"] == before:
            same = shuffled == (self.board.value("get variant") == "chess960")
            self.open_menu("New game" if same else "Chess960" if shuffled else "Standard", *sides)
            self.point_at(last)
            if self._happens(CUT_CHANGES, "cuts as a game was replaced"):
                self._cut(KEY_MS + self.chance.randrange(LONGEST_CUT_MS), "press select")
            else:
                self.press("select")
        board = chess.Board(self._state()["start"], chess960=shuffled)
        self.do("clear", f"arrange {board.board_fen()}", f"wait {SETTLED_MS}")
        self._catch_up(board, side)
        return board, side

    def _turn(self, board: chess.Board, side: str) -> bool:
        """The person's move and the machine's. False if the person has none to make."""
        moves = [move for move in board.legal_moves if not move.promotion]
        moves = [move for move in moves if not (board.chess960 and board.is_castling(move))]
        if moves:
            self._make(board, self.chance.choice(moves))
            self._catch_up(board, side)
        return bool(moves)

    def _catch_up(self, board: chess.Board, side: str) -> None:
        """Do what the board waits for, until it is the person's turn."""
        for _ in range(PATIENCE):
            history = (value_of("history", self._ask("history")) or "").split()
            made = [move.uci() for move in board.move_stack]
            to_move = side in ("manual", chess.COLOR_NAMES[board.turn])
            if history[:-1] == made and history and not to_move:
                self._make(board, chess.Move.from_uci(history[-1]))
            elif history != made:
                self.do(f"wait {SETTLED_MS}")
            elif self._state()["ask"] or (any(board.legal_moves) and not to_move):
                self.do(f"wait {SETTLED_MS}")
                if self._ask("history") == [" ".join(["history", *made])]:
                    self.do(*["press select"] * (not to_move or bool(self._state()["ask"])))
            else:
                return
        raise BoardError(f"the hand has made {made}, and the board says {self._ask('status')}")

    def _make(self, board: chess.Board, move: chess.Move) -> None:
        before = board.piece_map()
        board.push(move)
        after = board.piece_map()
        lifts = [at for at in before if before[at] != after.get(at)]
        puts = [at for at in after if after[at] != before.get(at)]
        taken = Counter(before[at] for at in lifts) - Counter(after[at] for at in puts)
        self.do(
            *(f"lift {chess.square_name(at)}" for at in lifts),
            *(f"put {chess.square_name(at)} {after[at]}" for at in puts),
            *(f"put box {piece}" for piece in taken),
            f"wait {SETTLED_MS}",
        )

    def _end(self, board: chess.Board, side: str, resigns: bool) -> None:
        result = "*" if any(board.legal_moves) else board.result()
        if resigns:
            self.open_menu("Resign", "Yes")
            result = "0-1" if board.turn else "1-0"
        moves = tuple(move.uci() for move in board.move_stack)
        self.played.append((board.root().fen(), moves, result, side))


def saved_in(pc: Path) -> Counter[Played]:
    games = [read_game(path, 1) for path in saved_games(pc / "games")]
    return Counter(
        (
            game.board().fen(),
            tuple(move.uci() for move in game.mainline_moves()),
            game.headers["Result"],
            game.headers["MCUChessSides"],
        )
        for game in games
    )


def run(games: int, most_plies: int, seed: int, firmware: Path | None = None) -> bool:
    with (
        tempfile.TemporaryDirectory() as folder,
        SimBoard(EXAMPLES / "sensor-board.conf", settings=SETTINGS, firmware=firmware) as board,
    ):
        pcs = [Path(folder, name) for name in ("desk", "laptop")]
        evening = Evening(board, pcs, random.Random(seed))
        for _ in track(range(games), "games", games, "games"):
            evening.game(most_plies)
        played, right = Counter(evening.played), True
        plies = sum(len(game[1]) for game in evening.played)
        print(f"{games} games, {played.total()} records, {plies} plies; {dict(evening.counts)}")
        for pc in pcs:
            with evening.connected(pc, patient=True):
                pass
            saved = saved_in(pc)
            missing, extra = played - saved, saved - played
            counts = saved.total(), missing.total(), extra.total()
            print("{}: {} saved, {} missing, {} extra".format(pc.name, *counts))
            for game in (*missing, *extra):
                print("  missing" if game in missing else "  extra", game)
            right = right and saved == played
    return right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--plies", type=int, default=30, help="at most, in a game")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    right = run(args.games, args.plies, args.seed, shipped())
    figures = probe("pico_w", "pico_w_chess960", "cuts", "giving_way")
    held = figures["pico_w"], figures["pico_w_chess960"]
    print("a full Pico W keeps at least {} games of 80 plies, or {} of Chess960".format(*held))
    print(f"no game is lost in {figures['cuts']} cuts of the archive's writes to littlefs")
    return int(not right or min(held) < FEWEST_ON_A_PICO_W)


if __name__ == "__main__":
    sys.exit(main())
