"""Keeps the table in step with a game that other chess software owns, a command at a time.

The board is held in `manual`, with the GUI's options and without its own clocks. Nothing changes
on it until `acquire`, so a GUI may start the engine just to look.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import chess

from mcuchess.formats.fen import board_of
from mcuchess.game import Game, epd, shared_plies
from mcuchess.link import Refusal, Reply
from mcuchess.problems import Problem
from mcuchess.session import sync, words
from mcuchess.session.board import NO_LIMITS, Board
from mcuchess.session.state import State

MOST_PLIES_ON, MOST_PLIES_BACK = 2, 4  # Further is a jump, which waits for the person's word.
FIRST_TRAVEL_SECONDS = 5.0  # What a move is taken to cost until some have been timed.
QUICK_REPLY_SECONDS = 2.0
SAFE_TRAVELS = 10  # With fewer moves' travel than this on the clock, the table waits.
TRANSIENT = ("halted", "restarted")  # Refusals after which the task is tried again.
CLOSING_BYTES = 40  # Of the board's queue, for the lines that close the link.
SIMULATED_HAND = {"placed": "sim obey", "home": "sim mark"}


class Follower:
    """`changed` guards its fields. `wake` is called under it, when there is a way to go."""

    def __init__(self, board: Board, wake: Callable[[], None]) -> None:
        self.board = board
        self.changed = threading.Condition()
        self.settings = NO_LIMITS | {"ponder": "off", "variant": "standard"}
        self.seen = State()  # At the last refresh.
        self.target = Game()  # Where the table is, or is heading.
        self.latest = Game()  # The GUI's game: further on, if it has jumped.
        self.behind = False
        self.new_game = True  # En Croissant starts an engine for each game, and does not say so.
        self.not_before = 0.0
        self._wake = wake
        self._found: Game | None = None  # The person's game, once it has been saved.
        self._sent = Game()  # The board's game, once it has done all that it was sent.
        self._jumped = False
        self._travel = FIRST_TRAVEL_SECONDS

    @property
    def closing(self) -> bool:
        return self.board.closing.is_set()

    @property
    def has_table(self) -> bool:
        return self.seen.profile != "none"

    def waiting_for(self) -> str:
        if self._jumped and not self.board.state.needs_hand:
            return "The game has jumped: shall the pieces follow? (mcuchess tell follow)"
        return words.waiting_for(self.board.state)

    def refresh(self) -> None:
        """The person may have begun a game at the board itself, while the GUI was idle."""
        with _fatal("the board cannot report its game"):
            self.board.refresh()
        state, sent = self.board.state, self._sent
        is_guis = state.game.starts_at(sent.start) and sent.has_moves_of(state.game)
        if self.board.held and state.game_id != self.seen.game_id and not is_guis:
            self.board.save_game()
        with self.changed:
            self.seen, self._sent = state, state.game

    def acquire(self) -> None:
        """Take the board over, unless it is still held, and put the settings in force."""
        board = self.board
        with _fatal("the board cannot be made ready"):
            if not board.held:
                self._disown()
                board.take_over(self.settings)
                self._found = self._found or board.state.game
                self.seen = board.state
                self.refresh()
            elif changed := self.settings.items() - board.overrides.items():
                board.hold(dict(changed))

    def answer(self, line: str) -> None:
        """Send a command for the person, whose hand a simulated table lacks."""
        if self.seen.simulated and self.has_table and line in SIMULATED_HAND:
            self.board.command(SIMULATED_HAND[line])
        self.board.command(line)
        self.refresh()

    def follow(self, game: Game) -> None:
        """Head for `game` now, however far it is."""
        with self.changed:
            self.target = self.latest = game
            self.behind, self._jumped, self.not_before = True, False, 0
            self._wake()

    def follow_unsearched(self, given: Game) -> None:
        """Make a move that gets no search, as a game's last does. Browsing moves nothing."""
        game, near = self._locate(given)
        if near and (self.new_game or (game.extends(self.target) and game != self.target)):
            self.new_game = False
            self.follow(game)

    def follow_move(self, given: Game, move: str | None) -> bool:
        """The engine plays this move. False if the game has jumped."""
        game, near = self._locate(given)
        self.new_game, self._jumped = False, not near
        self.latest = game.played(move) if move else game
        if near:
            self.follow(self.latest)
            if self.has_table and self.latest.is_over():
                self._send_ahead()  # En Croissant kills its engine as soon as it has this move.
        return near

    def pace(self, clock_ms: int, move_ms: int, opponents_ms: int) -> None:
        """Hold the pieces back, if a quick reply would leave no time to wait for the motors."""
        if self.has_table and move_ms < 1000 * self._travel and not self.latest.is_over():
            safe = clock_ms > 1000 * SAFE_TRAVELS * self._travel
            self.not_before = time.monotonic() + (
                QUICK_REPLY_SECONDS if safe else opponents_ms / 1000
            )

    def step(self) -> None:
        self.refresh()
        started = time.monotonic()
        with self.changed:
            reply = self._send_next(self.target)
            self.behind = self.behind and (reply is not None or self.closing)
        if reply:
            try:
                reply.wait()
            except Refusal:
                self.behind = False
                raise
            if b" " not in reply.sent:
                self._travel = (self._travel + time.monotonic() - started) / 2

    def load(self, game: Game, timed: bool) -> None:
        """Before a search. Where nothing can move, the board may as well hold the whole history."""
        self.refresh()
        if not self.has_table and (not timed or _is_near(self.seen.game, game)):
            self.behind = False
            with contextlib.suppress(Refusal):  # Too long a game, say: it is then searched by FEN.
                while reply := self._send_next(game):
                    reply.wait()
            self.refresh()

    def leave(self, answers: list[str], finish: bool) -> None:
        """With `finish`, the board is sent all that the table lacks, and goes on alone."""
        board = self.board
        if finish and self.behind and not self._found:
            board.save_game()
            self._found = board.state.game
        with self.changed:
            if finish and (self.behind or answers):
                if "draws" not in board.overrides:
                    board.hold({"draws": "off"}, wait=False)
                for line in answers:
                    board.link.send(line)
                self._send_ahead()
            self._disown()
            board.link.leave()

    def _disown(self) -> None:
        """If the GUI has put a game of its own in the place of the one that was found."""
        if self._found and self._found != self._sent:
            self.board.disown(replace(self.seen, game=self._sent))

    def _send_next(self, game: Game) -> Reply | None:
        with self.changed:
            command = sync.next_command(self._sent, game, full_history=True)
            return self._send(command) if command and not self.closing else None

    def _send_ahead(self) -> None:
        for command in sync.batch(self._sent, self.target, self.board.link.room - CLOSING_BYTES):
            self._send(command)

    def _send(self, command: str) -> Reply:
        self._sent = sync.after(self._sent, command)
        return self.board.link.send(command)

    def _locate(self, given: Game) -> tuple[Game, bool]:
        """The GUI's game as the board is to hold it, and whether the table is near it."""
        fresh = given.until(0)
        is_start = fresh.board().chess960_pos(ignore_counters=False) is not None
        if not self.has_table or (self.new_game and is_start and _is_near(fresh, given)):
            return given, True
        game = splice(self.target, given)
        return game, _is_near(self.target, game)


@contextlib.contextmanager
def _fatal(what: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.code in TRANSIENT:
            raise
        raise Problem(f"{what}: {refusal.text}") from refusal


def _is_near(here: Game, there: Game) -> bool:
    shared = shared_plies(here.moves, there.moves)
    back, on = len(here.moves) - shared, len(there.moves) - shared
    return here.starts_at(there.start) and back <= MOST_PLIES_BACK and on <= MOST_PLIES_ON


def splice(known: Game, given: Game) -> Game:
    """`given` as a continuation of `known`, for GUIs that send a fresh FEN with every move."""
    if given.start == known.start:
        return given
    plies = [ply for ply, fen in enumerate(known.positions) if epd(fen) == epd(given.start)]
    if plies:
        stem = known.moves[: plies[-1]]
    elif (path := _path_to(known.board(), board_of(given.start), MOST_PLIES_ON)) is not None:
        stem = (*known.moves, *path)
    else:
        return given
    return known.with_moves(known.mode, known.start, (*stem, *given.moves))


def _path_to(board: chess.Board, goal: chess.Board, plies: int) -> list[str] | None:
    if board.occupied == goal.occupied and board.epd() == goal.epd():
        return []
    for move in board.legal_moves if plies else ():
        board.push(move)
        rest = _path_to(board, goal, plies - 1)
        board.pop()
        if rest is not None:
            return [move.uci(), *rest]
    return None
