"""Nothing that the terminal showed is lost, whatever is done to it.

A real `mcuchess play` runs behind a cable that is pulled, is killed, and has its writes fail
part-way through a limit on file size. ROUGH_SEEDS=FIRST-LAST runs other seeds than the usual.
"""

import contextlib
import io
import os
import random
import re
import resource
import shutil
import subprocess
import sys

import chess
import pytest

from mcuchess.board.discovery import open_link
from mcuchess.formats.pgn import read_games
from mcuchess.session.archive import games_folder
from tests.release.transcript import STORED
from tools.cable import Cable

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")

FIRST, LAST = map(int, os.environ.get("ROUGH_SEEDS", "1-3").split("-"))
STEPS = 45
# The command itself, without its waits for a lost board and between a replay's moves.
TERMINAL = """
import sys
from mcuchess import cli
from mcuchess.session import board, session
board.RETRY_SECONDS = 0.02
session.REPLAY_SECONDS = 0
sys.exit(cli.main())
"""
SHOWN = re.compile(r"\d+\.(?:\.\.)? (\S+)")
REFUSED = "game is not saved, so it stays"


def lines_in(path):
    """The start and the moves of each game of a file, which must be readable."""
    games = [entry.checked(path) for entry in read_games(path)]
    return [(game.board().fen(), *map(str, game.mainline_moves())) for game in games]


def is_in_its_tag(path, old, new):
    """Whether the file names all the moves that it has lost to a take-back out of sight."""
    board, lost = chess.Board(old[0]), []
    for ply, move in enumerate(old[1:], 2):
        san = board.san_and_push(chess.Move.from_uci(move))
        lost += [san] * (old[:ply] != new[:ply])
    tag = next(read_games(path)).checked(path).headers.get("MCUChessTakenBack", "")
    return bool(lost) and tag.split()[-len(lost) :] == lost


def line_of(board):
    return (board.root().fen(), *map(str, board.move_stack))


class RoughUser:
    def __init__(self, seed, port, folder, run_command):
        self.random = random.Random(seed)
        self.port, self.plug, self.run_command = port, folder / "tty", run_command
        self.replayed, self.collection = folder / "replay.pgn", folder / "collection.pgn"
        self.replayed.write_text("1. a3 a5 2. a4 b6 3. b3 *")
        self.collection.write_text("1. d4 d5 *", self.random.choice(["utf-8", "utf-16"]))
        games_folder().mkdir(parents=True)
        shutil.copy(STORED / "2026-12-29-120000.pgn", games_folder())
        self.before = {path: path.read_bytes() for path in self.files()}
        self.seen = {}
        self.cable = self.terminal = None
        self.board, self.over = chess.Board(), False
        self.owed = [()]  # For each game, what was shown and not taken back. The last goes on.
        self.in_puzzle = False
        self.full = False
        self.only_in_memory = False  # A kill would now lose what neither disk nor board holds.
        self.took_back = False  # Since the files were last seen up to date.
        self.false_starts = []  # A lone first move stays in its file until another replaces it.

    def files(self):
        saved = [path for path in games_folder().glob("*.pgn") if path.stat().st_size]
        return [self.replayed, self.collection, *saved]

    # The terminal

    def start(self):
        self.cable = Cable(self.port, self.plug).__enter__()
        self.terminal = subprocess.Popen(
            [sys.executable, "-B", "-c", TERMINAL, "play", "--port", str(self.plug)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            bufsize=1,
        )
        self.full = self.in_puzzle = False
        self.type()

    def stop(self):
        if self.terminal:
            self.terminal.kill()
            self.terminal.communicate()
        if self.cable:
            self.cable.__exit__()

    def read_until(self, pattern):
        lines = []
        while not (lines and re.match(pattern, lines[-1])):
            lines.append(self.terminal.stdout.readline())
            assert lines[-1], f"the terminal has ended:\n{''.join(lines)}"
        return lines

    def type(self, line="", own_moves=False):
        """Gives all that the terminal says, and learns what the board then holds."""
        print(">", line)
        self.terminal.stdin.write(f"{line}\nstate\nhistory\n")
        lines = self.read_until("history")
        if own_moves:
            self.witness(lines)
        told = dict(line.strip().partition(" ")[::2] for line in lines)
        self.board, self.over = chess.Board(told["start"]), "result *" not in told["state"]
        for move in told["history"].split():
            self.board.push_uci(move)
        return "".join(lines)

    def witness(self, lines):
        for shown in filter(None, map(SHOWN.match, lines)):
            self.board.push_san(shown[1])
            self.owed[-1] = line_of(self.board)

    def replace_game(self, line, own_moves=False):
        """A refusal for want of room is answered by making room."""
        before, self.owed = self.board, [*self.owed, ()]
        self.board = chess.Board()
        if REFUSED in self.type(line, own_moves):
            assert self.full and line_of(self.board) == line_of(before)
            self.limit_files(resource.RLIM_INFINITY)
            self.board = chess.Board()
            assert REFUSED not in self.type(line, own_moves)
        self.in_puzzle = False

    def limit_files(self, size):
        print("files are limited to", size)
        resource.prlimit(self.terminal.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        self.full = size != resource.RLIM_INFINITY

    def some_move(self, board):
        """One of so few that games often begin alike."""
        return self.random.choice(sorted(map(str, board.legal_moves))[:3])

    # What the user does

    def move(self):
        if self.in_puzzle or self.over:
            self.new_game()
        for _ in range(self.random.randint(1, 3)):
            if not self.over:
                self.type(self.some_move(self.board), own_moves=True)

    def take_back(self):
        if not self.in_puzzle:
            first_move = line_of(self.board)[:2]
            self.type("undo")
            if first_move[1:] and not self.board.move_stack:
                self.false_starts.append([first_move])
            self.owed[-1] = self.owed[-1][: len(line_of(self.board))]
            self.took_back = True

    def new_game(self):
        self.replace_game(f"new {self.random.choice(['manual', 'white', 'black'])}", True)

    def retry(self):
        if self.board.move_stack and not self.in_puzzle:
            self.replace_game(f"retry ply {self.random.randrange(len(self.board.move_stack))}")

    def puzzle(self):
        self.replace_game("puzzles again")
        self.in_puzzle = True
        self.type(self.random.choice(["solution", "hint", "next"]))

    def replay(self):
        self.replace_game(f"open {self.replayed}")

    def save(self):
        before = lines_in(self.collection)
        said = self.type(f"save {self.collection}")
        assert len(lines_in(self.collection)) == len(before) + ("Saved in" in said)
        if found := re.search("Saved in (.*)", self.type("save")):
            [saved] = lines_in(games_folder() / found[1])
            assert saved == line_of(self.board)

    def fill_or_free_the_disk(self):
        self.limit_files(resource.RLIM_INFINITY if self.full else self.random.choice([0, 60, 200]))

    def pull_the_cable(self):
        self.cable.__exit__()
        self.read_until(".*Reconnecting")
        self.only_in_memory = self.only_in_memory or self.full
        self.play_at_the_board()
        self.cable = Cable(self.port, self.plug).__enter__()
        self.read_until("The link is back")
        self.type()

    def play_at_the_board(self):
        what = self.random.choice(["nothing", "another game", "another game", "another line"])
        print("at the board:", what)
        with open_link(self.port, 120) as link:
            if what == "another game":
                link.command("new manual")
                self.owed.append(())
                board = chess.Board()
            elif what == "another line" and self.board.move_stack and not self.in_puzzle:
                board = self.board.copy()
                link.command("sides manual")
                link.command("undo 1")
                board.pop()
                self.owed[-1] = self.owed[-1][: len(line_of(board))]
            else:
                return
            for _ in range(self.random.randint(0, 3)):
                link.command(move := self.some_move(board))
                board.push_uci(move)

    def kill(self):
        """As soon as a move shows. If the disk is full, the board alone has the game."""
        if self.only_in_memory:
            self.limit_files(resource.RLIM_INFINITY)
            self.type()
        if not (self.in_puzzle or self.over):
            self.terminal.stdin.write(self.some_move(self.board) + "\n")
            self.witness(self.read_until(SHOWN.pattern))
        print("killed")
        self.terminal.kill()
        self.witness(self.terminal.stdout.readlines())
        self.stop()
        if self.random.random() < 0.5:
            self.run_command(self.random.choice(["puzzles", "uci"]))
            self.owed.append(())
        elif not self.full:
            self.play_at_the_board_afresh()
        self.start()

    def play_at_the_board_afresh(self):
        with open_link(self.port, 120) as link:
            link.command("new manual")
            link.command(self.some_move(chess.Board()))
        self.owed.append(())

    # What must hold

    def check_files(self):
        for path, data in self.before.items():
            assert path.read_bytes().startswith(data), f"{path.name} was changed"
        now = {path: lines_in(path) for path in self.files()}
        cut = [
            games
            for path, games in self.seen.items()
            if any(old != new[: len(old)] for old, new in zip(games, now[path], strict=False))
            and not is_in_its_tag(path, games[0], now[path][0])
        ]
        for games in [games for games in cut if games in self.false_starts]:
            self.false_starts.remove(games)
            cut.remove(games)
        assert len(cut) <= self.took_back, f"moves are gone from {cut}"
        self.seen = now

    def check_games(self):
        """Each game has a file of its own."""
        saved = [lines[0] for path, lines in self.seen.items() if path.parent == games_folder()]
        for line in sorted((line for line in self.owed if line[1:]), key=len, reverse=True):
            holders = [game for game in saved if game[: len(line)] == line]
            assert holders, f"no file holds {line}"
            saved.remove(holders[0])

    def step(self):
        weights = {self.move: 8, self.take_back: 3, self.new_game: 2, self.pull_the_cable: 2}
        weights |= {self.fill_or_free_the_disk: 3, self.save: 1, self.kill: 1}
        weights |= {self.puzzle: 1, self.replay: 1, self.retry: 1}
        self.random.choices(list(weights), weights.values())[0]()
        self.check()

    def check(self):
        self.type()
        self.check_files()
        if not self.full:
            self.check_games()
            self.took_back = self.only_in_memory = False


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_every_move_that_was_shown_is_saved(seed, simulator, tmp_path, mcuchess, monkeypatch):
    port = simulator(nodes=20).port

    def run_command(name):
        print("runs", name)
        typed = "position startpos moves h2h3\ngo nodes 20\n" if name == "uci" else "quit\n"
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert mcuchess(name, "--port", port).status == 0

    user = RoughUser(seed, port, tmp_path, run_command)
    with contextlib.ExitStack() as stack:
        stack.callback(user.stop)
        user.start()
        for _ in range(STEPS):
            user.step()
        user.limit_files(resource.RLIM_INFINITY)
        user.check()
    assert any(line[1:] for line in user.owed)
