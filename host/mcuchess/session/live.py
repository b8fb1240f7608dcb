"""An engine that keeps analysing whatever position is in view, on a thread of its own."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from mcuchess.game import Game
from mcuchess.problems import Problem
from mcuchess.session.state import Analysis

if TYPE_CHECKING:
    from mcuchess.study.analyst import Analyst

USUAL_LINES, MOST_LINES = 3, 8
CLOSE_SECONDS = 2.0  # For the search to stop, before its engine is killed.


class LiveAnalysis:
    """Any thread may use it. Its engine runs only while it is switched on."""

    def __init__(
        self, program: str | None, changed: Callable[[], None], failed: Callable[[str], None]
    ) -> None:
        self.count = 0  # How many lines; 0 while it is off.
        self._program, self._changed, self._failed = program, changed, failed
        self._found: Analysis | None = None
        self._analyst: Analyst | None = None
        self._viewed: Game | None = None
        self._restart = threading.Event()
        self._switching = threading.Lock()
        self._thread: threading.Thread | None = None

    @property
    def found(self) -> Analysis | None:
        """The latest, which may be of the position before."""
        return self._found if self.count else None

    def view(self, game: Game | None) -> None:
        if game != self._viewed:
            self._viewed = game
            self._search_again()

    def switch(self, count: int) -> None:
        with self._switching:
            self.count, self._found = count, None
            self._search_again()
            if count and not self._thread:
                self._thread = threading.Thread(target=self._run, name="analysis", daemon=True)
                self._thread.start()

    def close(self) -> None:
        thread, analyst = self._thread, self._analyst
        self.switch(0)
        if thread:
            thread.join(CLOSE_SECONDS)
        if analyst:
            analyst.close()

    def _search_again(self) -> None:
        self._restart.set()
        if analyst := self._analyst:
            analyst.stop()

    def _run(self) -> None:
        from mcuchess.study.analyst import Analyst  # Slow to load.

        analyst, fault = None, ""
        while self._restart.wait():
            with self._switching:
                self._restart.clear()
                if fault or not self.count:
                    fault = fault if self.count else ""  # `close` has ended the engine.
                    self.count, self._thread, self._analyst = 0, None, None
                    break
            try:
                self._analyst = analyst = analyst or Analyst(self._program)
                if (game := self._viewed) and game.is_chess and not self._restart.is_set():
                    self._search(analyst, game)
            except Problem as problem:
                fault = problem.fault
                self._restart.set()
        if analyst:
            analyst.close()
        if fault:
            self._failed(fault)

    def _search(self, analyst: "Analyst", game: Game) -> None:
        for lines in analyst.analyse(game.with_history(), max(1, self.count)):
            if self._restart.is_set():
                analyst.stop()  # And let it finish, since the engine may be closed next.
            else:
                self._found = Analysis(game, tuple(lines))
                self._changed()
