"""The thread that shares the board between searches and travel, which never overlap.

A search comes first and moves nothing; the pieces follow once `bestmove` is out, on the
opponent's time.
"""

import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from mcuchess.formats.textfile import printable
from mcuchess.game import Game
from mcuchess.link import Connect, Link, Refusal, Reply
from mcuchess.problems import Problem
from mcuchess.session.board import REMEDIES, Board
from mcuchess.session.follower import Follower
from mcuchess.uci.requests import Search

RECONNECT_SECONDS = 30.0
NO_GO_SECONDS = 1.0  # A `position` with no `go` for this long is a move to be made as it is.
ABANDON_SECONDS = 1.0  # For a stopped search to get its turn on the board.
CLOSE_SECONDS = 0.2


class Worker:
    """Methods without an underscore are for the threads that read the GUI and the person."""

    def __init__(self, connect: Connect, say: Callable[[str], None]) -> None:
        self.overhead = 0
        self.failure: BaseException | None = None
        self.table = Follower(Board(connect, timeout=RECONNECT_SECONDS), self._make_way)
        self._say = say
        self._changed = self.table.changed
        self._commands: list[tuple[str, Future[None]]] = []
        self._search: Search | None = None
        self._analysing: Reply | None = None
        self._unsearched: tuple[Game, float] | None = None  # A position, and when to follow it.
        with contextlib.ExitStack() as stack:
            stack.enter_context(self.table.board)
            self._listen()
            self._connection = stack.pop_all()
        self.table.target = self.table.latest = self.table.seen.game
        self._thread = threading.Thread(target=self._run, name="uci", daemon=True)
        self._thread.start()

    @property
    def link(self) -> Link:
        return self.table.board.link

    def submit(self, line: str) -> Future[None]:
        """Have a command sent; an empty one only takes the board. A ponder search makes way."""
        done: Future[None] = Future()
        with self._changed:
            self._commands.append((line, done))
            self._make_way()
        return done

    def greet(self) -> None:
        for note in self.table.board.boot_notes():
            self.info(note)
        if self.table.board.state.needs_hand:
            self.info(self.table.waiting_for())

    def get_ready(self) -> None:
        """A search that is being stopped answers first; a running one goes on."""
        with self._changed:
            self._changed.wait_for(
                lambda: not (self._search and self._search.stopped and self._analysing)
            )
            if not self._search:
                self.submit("")

    def new_game(self) -> None:
        with self._changed:
            self._abandon_search()
            self._changed.wait_for(lambda: not self._search)
            self._follow_unsearched()
            self.table.new_game = True
            if not self.table.has_table:
                self.table.target, self.table.behind = Game(), False
                self.submit("new manual")  # Also clears the hash table.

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
                self._interrupt()
                if search.pondering and not self._analysing:
                    self._answer_at_once(search)  # A ponder miss.

    def ponderhit(self) -> None:
        with self._changed:
            if (search := self._search) and search.pondering:
                search.pondering = False
                search.asked_at = time.monotonic()
                self._interrupt()

    def finish_search(self) -> None:
        """A script that ends after `go` still wants its answer."""
        with self._changed:
            if self._search and self._search.open_ended:
                self.stop()
            self._changed.wait_for(lambda: not self._search)

    def halt(self) -> Reply:
        """The board tells of this alarm only when asked; the reply is to that question."""
        self.table.behind = False
        self.link.send("halt")
        return self.link.send("state")

    def close(self) -> None:
        """Let go at once. The board is sent the moves that the table lacks, and goes on alone."""
        with self._changed:
            if self.table.closing:
                return
            self._abandon_search()
            self._follow_unsearched()
            self.table.board.closing.set()
            self._changed.notify_all()
        self._thread.join(CLOSE_SECONDS)  # It may be waiting for pieces; it sends no more.
        with self._connection:
            answers = [line for line, _ in self._commands[:] if line in REMEDIES]
            self.table.leave(answers, finish=not self.failure)

    def info(self, text: str) -> None:
        self._say("info string " + printable(text))

    def _interrupt(self) -> None:
        if self._analysing:
            self.link.send("stop")
        self._changed.notify_all()

    def _make_way(self) -> None:
        """An open-ended search is broken off for other work, and begun again after it."""
        if self._search and self._search.open_ended:
            self._interrupt()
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

    def _listen(self) -> None:
        try:
            self.table.refresh()
        finally:
            self.link.listeners.append(self._receive)

    def _receive(self, line: str) -> None:
        (word, _, rest), seen = line.partition(" "), self.table.seen
        if word == "note" or (word == "chore" and rest not in seen.chores):
            self.info(rest)
        elif word in ("ask", "alarm") and rest not in (seen.ask, seen.alarm):
            button = "Placed" if word == "ask" else "Resume"
            ways = f"`mcuchess tell {button.lower()}`, or engine option {button}"
            self.info(f"{rest.partition(' ')[2]} ({ways})")
        elif line == "event placed":
            self.table.follow(self.table.target)

    def _run(self) -> None:
        try:
            self.table.board.stay_connected(
                self._serve, lambda lost: self.info(f"{lost.fault}; reconnecting")
            )
        except BaseException as error:  # Raised again by the thread that reads the GUI.
            with self._changed:
                if not self.table.closing:
                    self.failure = error
                    self.info(str(error))
                if self._search:
                    self._answer([])

    def _serve(self, is_back: bool) -> None:
        if is_back:
            with contextlib.suppress(Refusal):  # It has restarted, and `acquire` asks again.
                self._listen()
            self.greet()
        while task := self._next_task():
            try:
                self.table.acquire()
                task()
            except Refusal as refusal:
                self.info(refusal.text)

    def _next_task(self) -> Callable[[], object] | None:
        table = self.table
        with self._changed:
            while not table.closing:
                search, now = self._search, time.monotonic()
                if self._unsearched and self._unsearched[1] <= now:
                    self._follow_unsearched()
                if self._commands:
                    return self._run_command
                if search and (search.timed or search.stopped or not table.behind):
                    return lambda: self._run_search(search)
                if table.behind and (table.not_before <= now or search):
                    return table.step
                times = [table.not_before] if table.behind else []
                times += self._unsearched[1:] if self._unsearched else ()
                self._changed.wait(min(times) - now if times else None)
        return None

    def _run_command(self) -> None:
        with self._changed:
            line, done = self._commands.pop(0)
            self.table.behind |= line in REMEDIES
        try:
            if line:
                self.table.answer(line)
            if line in REMEDIES:
                self.table.follow(self.table.target)
            done.set_result(None)
        except Problem as problem:
            done.set_exception(problem)
            raise

    def _run_search(self, search: Search) -> None:
        board = search.game.board()
        if not any(board.legal_moves):
            self._say(f"info depth 0 score {'mate' if board.is_check() else 'cp'} 0")
            self._conclude(search, [], search.open_ended)
            return
        self.table.load(search.game, search.timed)
        with self._changed:
            if self._search is not search or self._in_the_way(search):
                return
            provisional = search.open_ended
            line = search.command(self.table.seen.game, self.overhead, self.info)
            reply = self._analysing = self.link.send(line, lambda line: self._report(line, search))
            if search.stopped:
                self._interrupt()
        try:
            best = next(line for line in reply.wait() if line.startswith("best ")).split()
        except Refusal as refusal:
            if refusal.code != "restarted":
                self.info(refusal.text)
                self._conclude(search, [], provisional)
        else:
            self._conclude(search, best[1:2] + best[3:5], provisional)
        finally:
            with self._changed:
                self._analysing = None
                self._changed.notify_all()

    def _in_the_way(self, search: Search) -> bool:
        other_work = bool(self._commands or self.table.behind)
        return search.open_ended and not search.stopped and other_work

    def _conclude(self, search: Search, answer: list[str], provisional: bool) -> None:
        with self._changed:
            # UCI forbids an answer to an open-ended search before the GUI ends it.
            self._changed.wait_for(
                lambda: search.stopped or not search.open_ended or self._in_the_way(search)
            )
            if self._search is not search or (provisional and not search.stopped):
                return  # Answered already; or it is begun again, after a ponder hit on the clock.
            if answer[1:] and search.game.played(answer[0]).played(answer[2]).is_over():
                answer = answer[:1]  # A GUI that ponders on the last move never says that it came.
            played = not (search.analysis or search.pondering)
            near = played and self.table.follow_move(search.game, answer[0] if answer else None)
            if near and search.clock:
                self.table.pace(search.clock, search.allowance, search.opponents_clock)
            self._answer(answer)
            if played and not near:
                ways = "`mcuchess tell follow`, or engine option Follow"
                self.info(f"the game has jumped: shall the pieces follow? ({ways})")

    def _answer(self, answer: list[str]) -> None:
        self._say("bestmove " + (" ".join(answer) or "0000"))
        self._search = None
        self._changed.notify_all()

    def _follow_unsearched(self) -> None:
        unsearched, self._unsearched = self._unsearched, None
        if unsearched and unsearched[0].moves:
            self.table.follow_unsearched(unsearched[0])

    def _report(self, line: str, search: Search) -> None:
        if info := search.info_line(line):
            self._say(info)
