"""The session as a face has it, and the commands that the PC adds to the board's own."""

from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mcuchess.game import CONNECT_FOUR, Game
from mcuchess.lichess.token import SERVER
from mcuchess.link import MAX_LINE_BYTES, Connect, value_of
from mcuchess.problems import Problem
from mcuchess.session import exploring, library, timecontrol
from mcuchess.session.activities.game import CoachedGame, EngineGame, LocalGame
from mcuchess.session.activities.puzzle import PuzzleActivity, parse_request, start_puzzles
from mcuchess.session.activities.replay import Replay, Resume
from mcuchess.session.advice import Adviser
from mcuchess.session.analysis import Analyser
from mcuchess.session.archive import Archive
from mcuchess.session.board import NO_LIMITS, REMEDIES
from mcuchess.session.coach import Coach
from mcuchess.session.core import NO_LINK, Core
from mcuchess.session.explorer import Explorer
from mcuchess.session.items import Item, check_not_live, load_item
from mcuchess.session.lichess import Account
from mcuchess.session.overlays import Overlays
from mcuchess.session.roster import Roster
from mcuchess.session.seating import Seating
from mcuchess.session.state import State
from mcuchess.session.words import EARLIER, SCORING, is_aside, needs_position, searched_line

if TYPE_CHECKING:
    from mcuchess.session.opponent import Opponent

IMMEDIATE = ("stop", "halt")
INTERRUPTING = {"new", "undo", "resign", "mode", "setup", "open", "next", "previous", "retry"}
# Beside moves and questions, these are meant for the position that the person sees.
ANSWERS = {"undo", "takeback", "draw", "resign", "placed", "back", "step", "solution"}
ANY_POSITION_MODES = ("chess", "octavius")
REPLAY_SECONDS = 1.0  # Between moves.
MOVED_ON = "the game has moved on, so that was not done: look at the board again"


class Session(Core):
    home: LocalGame

    def __init__(
        self,
        connect: Connect,
        archive: Archive,
        opponent: "Opponent | None" = None,
        server: str = SERVER,
        analyst: str | None = None,
        timeout: float | None = None,
    ) -> None:
        """`opponent` plays in the board's place; `analyst` is a UCI engine for review."""
        super().__init__(connect, archive, timeout)
        self.home = self.activity = EngineGame(self, opponent) if opponent else CoachedGame(self)
        self.services = self.lichess, self.analyser = Account(self, server), Analyser(self, analyst)
        self.players = Seating(self, self.home.send)
        self.roster = Roster(self, self.players, self.analyser, self.check_offline)
        self.explorer = Explorer(self, analyst, self.check_offline)
        self.services += self.explorer, self.players
        self.adviser = Adviser(self, self.analyser.engine)
        self.coach = Coach(self, self.adviser, self.players.unrate)
        self.home.allows_reply = self.coach.allows_reply
        self.overlays = Overlays(self, self.is_online, self.players.unrate)
        self.services = self.coach, self.adviser, *self.services, self.overlays
        self.interval = REPLAY_SECONDS
        self.show_scores = False  # The machine's, during a game.
        self._asked_for_scores = False  # By the last line.
        self._to_play = False  # The open file's short games from a position are puzzles.

    def submit(self, *lines: str) -> None:
        """Queue typed lines, to be carried out until one is refused. Never blocks."""
        job = [line.strip() for line in lines if line.strip()]
        if self.state.link_error:
            self.emit(f"error link {NO_LINK}")
            return
        job = self._overtake(job)
        self.enqueue((lambda: list(map(self.execute, job))) if job else None)

    def request(self, *lines: str, position: str | None = None) -> Future[list[str]]:
        """As `submit`, for one of several screens. It gives what was said, or raises the refusal.

        `position` is the `position_id` that the screen was showing. Lines that are about it are
        refused if the game is elsewhere by now, and a move also if it is when its turn comes.
        """

        def check() -> None:
            if position not in (None, self.state.position_id):
                raise Problem(MOVED_ON)

        def hear(line: str, state: State) -> None:
            if line:
                said.append(line)

        def carry_out() -> list[str]:
            if job and needs_position(job[0]):
                check()
            with self._changed:
                self.listeners.append(hear)
            try:
                for line in job:
                    self.execute(line)
            finally:
                with self._changed:
                    self.listeners.remove(hear)
            return said

        said: list[str] = []
        job = [line.strip() for line in lines if line.strip()]
        if any(needs_position(line) or line.split()[0].lower() in ANSWERS for line in job):
            check()
        job = self._overtake(job)
        return self.call(carry_out)

    def _overtake(self, lines: list[str]) -> list[str]:
        """Interrupt the board if these lines cannot wait for it. Gives those that are queued."""
        if len(lines) == 1 and lines[0].lower() in IMMEDIATE:
            self.interrupt(lines[0].lower())
            return []
        if self.state.working and any(line.split()[0].lower() in INTERRUPTING for line in lines):
            self.interrupt()
        return lines

    def execute(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        word, rest = word.lower(), rest.strip()
        if word == "takeback" and not self.lichess.game:
            word, line = "undo", f"undo {rest}".strip()
        if self.lichess.handle(word, rest) or self.roster.handle(word, rest):
            return
        if self.coach.handle(word, rest) or self.activity.handle(word, rest):
            return
        if self.analyser.handle(word, rest) or self.overlays.handle(word, rest):
            return
        if is_aside(word, rest):
            self._search_aside(line)
            return
        earlier = EARLIER.fullmatch(f"{word} {rest}".lower())
        stepwise = self.adviser.takes(word, rest)
        self._asked_for_scores = (word in SCORING and not stepwise) or (word == "go" and bool(rest))
        with self._changed:
            self._publish("", state := self.state.examining(int(earlier[2]) if earlier else None))
        match [word, *rest.lower().split(maxsplit=1)]:
            case _ if stepwise:
                self._asked_for_scores = self.adviser.hint_in(state.studied, rest)
            case _ if earlier:
                self.command(state.studied.command_for(word, state.game, MAX_LINE_BYTES))
            case ["open", *_]:
                self.open(load_item(*library.file_and_number(rest)), to_play=True)
            case ["next" | "previous"]:
                self._turn_page(1 if word == "next" else -1)
            case ["puzzles" | "puzzle", *_]:
                start_puzzles(self, self.adviser, *parse_request(rest))
            case ["solution", *_]:
                raise Problem("`solution` is for puzzles: type `puzzles`")
            case ["step" | "back"]:
                raise Problem(f"`{word}` is for replays: type `open FILE`")
            case ["pause" | "continue"]:
                self.command("clock pause" if word == "pause" else "clock run")
            case ["eval"] | ["eval", "on" | "off"]:
                self.show_scores = rest.lower() == "on" if rest else not self.show_scores
                self.note(f"scores are {'shown' if self.show_scores else 'hidden'} during a game")
            case ["eval", *_]:
                usage = "`eval on` shows the machine's scores during a game, `eval off` hides them"
                raise Problem(usage)
            case ["explore", "table"]:
                self.put_on_table(self.explorer.position())
            case ["explore", *_]:
                for row in exploring.in_lines(self.explorer, self.analyser, rest):
                    self.emit(f"list {row}")
            case _ if self.players.handle(word, rest):
                pass
            case ["save", *_]:
                self._save(rest)
            case ["set" | "use", ("clock" | "odds" | "increment") as key, value]:
                timecontrol.set_time(self, word, key, value)
            case ["commands"]:
                self.command("help")
            case words:
                if len(words) == 1 and word in REMEDIES and state.simulated:
                    self._simulate_hand(word)
                replaces = word == "setup" or (word == "mode" and rest)
                if replaces or words == ["placed", "start"]:
                    self.clear()
                self.home.send(line)
                if word == "setup":
                    self.lichess.make_way()

    def is_online(self) -> bool:
        return bool(self.state.online or self.lichess.game)

    def check_offline(self) -> None:
        if self.is_online():
            raise Problem("that must wait until the online game is over")

    def open(self, item: Item, paused: bool = False, to_play: bool = False) -> None:
        """Set a game or a position up. With `to_play`, a game that we saved unfinished goes on."""
        self._to_play = to_play
        self._set_up(item, paused, resume=to_play and bool(item.saved and not item.saved.result))

    def put_on_table(self, game: Game) -> None:
        """Its last position begins a game, with the person to move."""
        self.check_offline()
        if game.board().is_game_over():
            raise Problem("the game is over in this position: go back a move first")
        self.open(Item(Path(), 0, "the position goes onto the table", game.positions[-1]))
        self.item = None

    def _search_aside(self, line: str) -> None:
        """No panel shows its score, so the last one is said."""
        info = value_of("info", self.command_aside(line))
        if info and " multipv " not in info:
            self.emit(f"list {searched_line(info, self.state)}")

    def _turn_page(self, pages: int) -> None:
        if not self.item:
            raise Problem("no file is open: type `open FILE`")
        if self.item.number + pages < 1:
            raise Problem("this is the first in the file")
        self._set_up(load_item(self.item.path, self.item.number + pages))

    def _set_up(self, item: Item, paused: bool = False, resume: bool = False) -> None:
        check_not_live(item.path, dict(item.tags))
        self.lichess.make_way()
        item = item.as_puzzle() if self._to_play else item
        if item.puzzle and not item.players:
            self.clear()  # A UCI opponent keeps its side.
            self.activity, self.item, self.held = (
                PuzzleActivity(self, self.adviser, item.puzzle, None),
                item,
                False,
            )
            self.note(item.title)
            return
        mode = self.state.game.mode if self.state.game.mode in ANY_POSITION_MODES else "chess"
        if item.saved and (resume or item.saved.mode == CONNECT_FOUR):
            mode = item.saved.mode
        if item.players:
            replay = (Resume if resume else Replay)(self, item, self.interval, paused)
            self.begin(replay, NO_LIMITS, mode)
        else:
            self.begin(self.home, {}, mode)
        self.item = item
        self.note(item.title)
        if not (resume and item.is_followed_by(self.state.game) and not self.state.result):
            self.set_up(item.start or "-")
        if not item.players:
            self.refresh()
            self.home.send(f"sides {self.state.game.turn}")

    def _save(self, name: str) -> None:
        archive, item, own = self.archive, self.item, self.activity.record(self.state)
        if name and item and item.players and not own:
            archive.copy_to(library.typed_path(name), item)
        elif name:
            archive.add_to(library.typed_path(name), own or self.state)
        elif own and archive.is_current(own.game):
            try:
                archive.flush()
            except Problem as problem:
                if not archive.path:
                    raise Problem(f"the game is not saved: {problem.fault}") from problem
        else:
            raise Problem("there is no game of yours to save yet")
        self.note(f"saved in {name or archive.path}")

    def _simulate_hand(self, word: str) -> None:
        """Nobody can touch a simulated table, so saying that a thing is done also does it."""
        state = self.state
        if word == "placed" and state.ask:
            self.command("sim obey")
        if not state.carriage and state.profile != "none":
            said = self.command("get gantry") + self.command("get switch_x_pin")
            if "gantry on" in said and "switch_x_pin none" in said:  # It is homed on a mark.
                self.command("sim mark")
                self.command("home")

    def _publish(self, line: str, state: State) -> None:
        shown = self.show_scores or self._asked_for_scores
        super()._publish(line, replace(state, show_scores=shown))
