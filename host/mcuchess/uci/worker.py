"""The thread that shares the board between searches and travel, which never overlap.

A search comes first and moves nothing; the pieces follow once `bestmove` is out, on the
opponent's time.
"""

import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import replace

from mcuchess.formats.textfile import printable
from mcuchess.link import LEASE_ENDED, Link, LinkLost, Refusal, Reply
from mcuchess.play import words
from mcuchess.play.game import Game
from mcuchess.play.state import State
from mcuchess.problems import Problem
from mcuchess.uci.info import to_uci
from mcuchess.uci.loan import PARTING_BYTES, Loan, look
from mcuchess.uci.requests import Search
from mcuchess.uci.table import after, all_at_once, commands_between, graft, is_near, is_over

RECONNECT_SECONDS = 30.0
FIRST_TRAVEL_SECONDS = 5.0  # What a move is taken to cost until some have been timed.
QUICK_REPLY_SECONDS = 2.0
SAFE_TRAVELS = 10  # With fewer moves' travel than this on the clock, the table waits.
NO_GO_SECONDS = 1.0  # A `position` with no `go` for this long is a move to be made as it is.
ABANDON_SECONDS = 1.0  # For a stopped search to get its turn on the board.
LEAVING_SECONDS = 0.2
ERRANDS = ("placed", "resume", "home")
SIMULATED_HAND = {"placed": "sim obey", "home": "sim mark"}
REQUESTS = ("ask ", "alarm ", "event placed")


class Worker:
    """Methods without an underscore are for the threads that read the GUI and the person."""

    def __init__(
        self, connect: Callable[[], AbstractContextManager[Link]], say: Callable[[str], None]
    ) -> None:
        self.overhead = 0
        self.show_wdl = False
        self.failure: BaseException | None = None
        self._connect = connect
        self._say = say
        self._connection = contextlib.ExitStack()
        self._changed = threading.Condition()
        self._loan = Loan()
        self._errands: list[tuple[str, Future[None]]] = []
        self._search: Search | None = None
        self._analysing: Reply | None = None
        self._board = State()
        self._requests = State()  # As last heard, where `_board` is as last looked at.
        self._sent = Game()  # The board's game, once it has done all that it was sent.
        self._unsearched: tuple[Game, float] | None = None  # A position, and when to follow it.
        self._behind = False
        self._jumped = False
        self._new_game = True  # En Croissant starts an engine for each game, and does not say so.
        self._not_before = 0.0
        self._travel = FIRST_TRAVEL_SECONDS
        self._closing = False
        self._open()
        self.wanted = self._board.game  # Where the table is, or is heading.
        self.latest = self.wanted  # The GUI's game: further on, if it has jumped.
        self._thread = threading.Thread(target=self._work, name="uci", daemon=True)
        self._thread.start()

    @property
    def _has_table(self) -> bool:
        return self._board.profile != "none"

    @property
    def _expected(self) -> State:
        return replace(self._board, game=self._sent)

    def use(self, key: str, value: str) -> None:
        self._loan.settings[key] = value

    def errand(self, line: str) -> Future[None]:
        """Have a command sent; an empty one only takes the board. A ponder search makes way."""
        done: Future[None] = Future()
        with self._changed:
            self._errands.append((line, done))
            self._make_way()
        return done

    def greet(self) -> None:
        for line in self.link.greeting:
            if line.startswith("note ") and line[5:] not in self._board.chores:
                self.tell(line[5:])
        if self._requests.needs_hand:
            self.tell(self.waiting_for())

    def waiting_for(self) -> str:
        if self._jumped and not self._requests.needs_hand:
            return "The game has jumped: shall the pieces follow? (mcuchess tell follow)"
        return words.waiting_for(self._requests)

    def get_ready(self) -> None:
        """A search that is being stopped answers first; a running one goes on."""
        with self._changed:
            self._changed.wait_for(
                lambda: not (self._search and self._search.stopped and self._analysing)
            )
            if not self._search:
                self.errand("")

    def new_game(self) -> None:
        with self._changed:
            self._abandon_search()
            self._changed.wait_for(lambda: not self._search)
            self._follow_unsearched()
            self._new_game = True
            if not self._has_table:
                self.wanted, self._behind = Game(), False
                self.errand("new manual")  # Also clears the hash table.

    def expect_go(self, game: Game | None) -> None:
        with self._changed:
            self._unsearched = (game, time.monotonic() + NO_GO_SECONDS) if game else None
            self._changed.notify_all()

    def start(self, search: Search) -> None:
        self.stop()
        with self._changed:
            self._unsearched = None
            self._changed.wait_for(lambda: not self._search)
            self._search = search
            if self.failure:
                self._answer([])
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            if search := self._search:
                search.stopped = True
                self._hurry()
                if search.pondering and not self._analysing:
                    self._answer_at_once(search)  # The guess was wrong.

    def ponderhit(self) -> None:
        with self._changed:
            if (search := self._search) and search.pondering:
                search.pondering = False
                search.asked_at = time.monotonic()
                self._hurry()

    def finish_search(self) -> None:
        with self._changed:
            if self._search and self._search.open_ended:
                self.stop()
            self._changed.wait_for(lambda: not self._search)

    def follow(self, game: Game) -> None:
        """Head for `game` now, however far it is."""
        with self._changed:
            self.wanted = self.latest = game
            self._behind, self._jumped, self._not_before = True, False, 0
            self._make_way()

    def halt(self) -> Reply:
        """The board tells of this alarm only when asked; the reply is to that question."""
        self._behind = False
        self.link.send("halt")
        return self.link.send("state")

    def close(self) -> None:
        """Let go at once. The board is sent the moves that the table lacks, and goes on alone."""
        with self._changed:
            if self._closing:
                return
            self._abandon_search()
            self._follow_unsearched()
            self._closing = True
            self._changed.notify_all()
        self._thread.join(LEAVING_SECONDS)  # It may be waiting for pieces; it sends no more.
        with self._connection:
            if self._behind and not self.failure:
                self._loan.save_first(self.link)
            self._part()

    def _part(self) -> None:
        with self._changed:
            answers = [line for line, _ in self._errands if line in ERRANDS]
            if (self._behind or answers) and not self.failure:
                self._loan.hasten(self.link)
                for line in answers:
                    self.link.send(line)
                self._send_ahead()
            self.link.leave(self._loan.parting(self._expected))

    def tell(self, text: str) -> None:
        self._say("info string " + printable(text))

    def _hurry(self) -> None:
        if self._analysing:
            self.link.send("stop")
        self._changed.notify_all()

    def _make_way(self) -> None:
        """An open-ended search is broken off for other work, and begun again after it."""
        if self._search and self._search.open_ended:
            self._hurry()
        self._changed.notify_all()

    def _abandon_search(self) -> None:
        if search := self._search:
            search.analysis = True
            self.stop()
            self._changed.wait_for(lambda: not self._search, ABANDON_SECONDS)
            if self._search and not self._analysing:
                self._answer_at_once(search)

    def _answer_at_once(self, search: Search) -> None:
        """For an answer that will be thrown away, and need not wait for travel."""
        self._answer([next(map(str, search.game.board().legal_moves), "0000")])

    def _open(self) -> None:
        self.link = self._connection.enter_context(self._connect())
        try:
            self._loan.lapse()
            self._look()
            self.link.listeners.append(self._hear)
        except BaseException:
            self._connection.close()
            raise

    def _reopen(self) -> None:
        self._connection.close()
        deadline = time.monotonic() + RECONNECT_SECONDS
        while not self._closing:
            try:
                self._open()
                self.greet()
                return
            except Problem:
                if time.monotonic() > deadline:
                    raise
                time.sleep(1)

    def _look(self) -> None:
        board = look(self.link, expected := self._expected)
        self._loan.save_newcomer(self.link, expected, board)
        with self._changed:
            self._board, self._requests, self._sent = board, board, board.game

    def _hear(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if line.startswith(REQUESTS):
            self._requests = self._requests.after(line)
        if word == "note" or (word == "chore" and rest not in self._board.chores):
            self.tell(rest)
        elif word in ("ask", "alarm") and rest not in (self._board.ask, self._board.alarm):
            button = "Placed" if word == "ask" else "Resume"
            ways = f"`mcuchess tell {button.lower()}`, or engine option {button}"
            self.tell(f"{rest.partition(' ')[2]} ({ways})")
        elif line == "event placed":
            self.follow(self.wanted)
        elif word == "ready" or line == LEASE_ENDED:
            self._loan.lapse()

    def _work(self) -> None:
        try:
            while task := self._next_task():
                try:
                    if self._loan.renew(self.link, self._expected):
                        self._look()
                    task()
                except Refusal as refusal:
                    self.tell(refusal.text)
                except LinkLost as lost:
                    if self.link.simulated or self._closing:
                        raise
                    self.tell(f"{lost.fault}; reconnecting")
                    self._reopen()
        except BaseException as error:  # Raised again by the thread that reads the GUI.
            with self._changed:
                if not self._closing:
                    self.failure = error
                    self.tell(str(error))
                if self._search:
                    self._answer([])

    def _next_task(self) -> Callable[[], object] | None:
        with self._changed:
            while not self._closing:
                search, now = self._search, time.monotonic()
                if self._unsearched and self._unsearched[1] <= now:
                    self._follow_unsearched()
                if self._errands:
                    return self._run_errand
                if search and (search.timed or search.stopped or not self._behind):
                    return lambda: self._run_search(search)
                if self._behind and (self._not_before <= now or search):
                    return self._step
                times = [self._not_before] if self._behind else []
                times += self._unsearched[1:] if self._unsearched else ()
                self._changed.wait(min(times) - now if times else None)
        return None

    def _run_errand(self) -> None:
        with self._changed:
            line, done = self._errands.pop(0)
            self._behind = self._behind or line in ERRANDS
        try:
            if self.link.simulated and self._has_table and line in SIMULATED_HAND:
                self.link.command(SIMULATED_HAND[line])
            if line:
                self.link.command(line)
                self._look()
            if line in ERRANDS:
                self.follow(self.wanted)
            done.set_result(None)
        except Problem as problem:
            done.set_exception(problem)
            raise

    def _send_next(self, game: Game) -> Reply | None:
        """The next command on the way to `game`, unless `close` has taken over."""
        with self._changed:
            command = next(commands_between(self._sent, game), None)
            if command is None or self._closing:
                return None
            self._sent = after(self._sent, command)
            return self.link.send(command)

    def _send_ahead(self) -> None:
        """Leave all that the table lacks with the board, to finish whatever the GUI does."""
        for command in all_at_once(self._sent, self.wanted, self.link.room - PARTING_BYTES):
            self._sent = after(self._sent, command)
            self.link.send(command)

    def _step(self) -> None:
        self._look()
        started = time.monotonic()
        with self._changed:
            reply = self._send_next(self.wanted)
            self._behind = self._behind and (reply is not None or self._closing)
        if reply:
            try:
                reply.wait()
            except Refusal:
                self._behind = False
                raise
            if b" " not in reply.sent:
                self._travel = (self._travel + time.monotonic() - started) / 2

    def _load(self, game: Game) -> None:
        """Where nothing can move, the board may as well hold the whole history."""
        self._behind = False
        with contextlib.suppress(Refusal):  # Too long a game, say: it is then searched by FEN.
            while reply := self._send_next(game):
                reply.wait()
        self._look()

    def _run_search(self, search: Search) -> None:
        board = search.game.board()
        if not any(board.legal_moves):
            self._say(f"info depth 0 score {'mate' if board.is_check() else 'cp'} 0")
            self._conclude(search, [], search.open_ended)
            return
        self._look()
        if not self._has_table and (not search.timed or is_near(self._board.game, search.game)):
            self._load(search.game)
        with self._changed:
            if self._search is not search or self._in_the_way(search):
                return
            provisional = search.open_ended
            line = search.command(self._board.game, self.overhead, self.tell)
            reply = self._analysing = self.link.send(line, lambda line: self._report(line, search))
            if search.stopped:
                self._hurry()
        try:
            best = next(line for line in reply.wait() if line.startswith("best ")).split()
        except Refusal as refusal:
            if refusal.code == "restarted":
                return
            self.tell(refusal.text)
            self._conclude(search, [], provisional)
        else:
            self._conclude(search, best[1:2] + best[3:5], provisional)
        finally:
            with self._changed:
                self._analysing = None
                self._changed.notify_all()

    def _in_the_way(self, search: Search) -> bool:
        return search.open_ended and not search.stopped and bool(self._errands or self._behind)

    def _conclude(self, search: Search, answer: list[str], provisional: bool) -> None:
        with self._changed:
            # UCI forbids an answer to an open-ended search before the GUI ends it.
            self._changed.wait_for(
                lambda: search.stopped or not search.open_ended or self._in_the_way(search)
            )
            if self._search is not search or (provisional and not search.stopped):
                return  # Answered already; or it is begun again, after a ponder hit on the clock.
            if answer[1:] and is_over(search.game.played(answer[0]).played(answer[2])):
                answer = answer[:1]  # A GUI that ponders on the last move never says that it came.
            jumped = not (search.analysis or search.pondering or self._head_for(search, answer[:1]))
            self._answer(answer)
            if jumped:
                ways = "`mcuchess tell follow`, or engine option Follow"
                self.tell(f"the game has jumped: shall the pieces follow? ({ways})")

    def _answer(self, answer: list[str]) -> None:
        self._say("bestmove " + (" ".join(answer) or "0000"))
        self._search = None
        self._changed.notify_all()

    def _place(self, told: Game) -> tuple[Game, bool]:
        """The GUI's game as the board is to hold it, and whether the table is near it."""
        if not self._has_table:
            return told, True
        fresh = told.until(0)
        is_start = fresh.board().chess960_pos(ignore_counters=False) is not None
        if self._new_game and is_start and is_near(fresh, told):
            return told, True
        game = graft(self.wanted, told)
        return game, is_near(self.wanted, game)

    def _follow_unsearched(self) -> None:
        """Make a move that gets no `go`, as a game's last does. Browsing moves nothing."""
        unsearched, self._unsearched = self._unsearched, None
        if unsearched and unsearched[0].moves:
            game, near = self._place(unsearched[0])
            if near and (self._new_game or (game.extends(self.wanted) and game != self.wanted)):
                self._new_game = False
                self.follow(game)

    def _head_for(self, search: Search, best: list[str]) -> bool:
        """False if the game has jumped."""
        game, near = self._place(search.game)
        self._new_game, self._jumped = False, not near
        self.latest = game.played(best[0]) if best else game
        if not near:
            return False
        self.follow(self.latest)
        if self._has_table and is_over(self.latest):
            self._send_ahead()  # En Croissant kills its engine as soon as it has this move.
        elif self._has_table and search.clock and search.allowance < 1000 * self._travel:
            # A quick reply would find the motors running, with too little time to wait for them.
            safe = search.clock > 1000 * SAFE_TRAVELS * self._travel
            pause = QUICK_REPLY_SECONDS if safe else search.opponents_clock / 1000
            self._not_before = time.monotonic() + pause
        return True

    def _report(self, line: str, search: Search) -> None:
        if info := to_uci(line, self.show_wdl, search.game.half_move(len(search.game.moves))):
            self._say(info)
