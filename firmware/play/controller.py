"""The game controller: takes a move, saves it, has it carried out, judges it, and replies."""

from base import heap, storage
from base.errors import Refused
from base.events import GAME_NOT_SAVED, MOVE, RESULT
from base.heap import TemporaryImports
from micropython import const

from play.game import Game
from play.mode import Limits, Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from base.types import Json, Report, Task

    from play.mode import Mode
    from play.robot import Robot, Transfer

GAME_VERSION = const(1)
_HOLD_MS = const(20)


class GameController:
    """Where the two sides meet: the mode thinks, and the robot moves."""

    follow_script: Callable[[], Task]  # script.py's `proceed`

    def __init__(self, report: Report) -> None:
        self.report = report
        with TemporaryImports():  # it goes when a robot takes its place
            from play.norobot import NoRobot
        self.robot: Robot = NoRobot(self.save)
        self.profile = "none"  # the robot's
        self.saved_table: Json = None  # the last `table_record`, kept while there is no robot
        # While a program has the board: its ms of silence, 0 for no end, and our person and `use`.
        self.lease: tuple[int, str, dict[str, str]] | None = None
        self.trial: list[str] | None = None  # while it calibrates: the keys that are not stored
        self.replying = False  # the machine is choosing its answer to the person's move
        self._when_saved: tuple[Json, ...] = ()  # a report's arguments

    def begin(self, mode: Mode) -> None:
        """At boot, once the robot has taken its share of the heap."""
        self.mode = mode
        self.game = Game(mode)

    def play(self, text: str) -> Task:
        """The person's move, typed or sensed, and the machine's reply."""
        try:
            move = self.mode.parse(text)
        except Refused as error:
            if not isinstance(error, Unreadable):
                self.check_may_move()
                self.illegal()
            raise
        self.check_may_move()
        yield from self.carry_out(move, True)
        yield from self.proceed()

    def illegal(self) -> None:
        """A typed or sensed move was not legal."""
        if not self.game.result and self.mode.on_illegal_move():
            self.robot.signal("illegal")

    def proceed(self) -> Task:
        """Go on with the game: the machine moves if it owes a move and the table is ready."""
        game = self.game
        self.update_result()
        if game.script and not (game.result or self.robot.waiting):
            yield from self.follow_script()
        if game.result or self.robot.waiting or game.script:
            return
        if game.reply_owed or game.demo:
            game.demo = max(0, game.demo - 1)
            game.check_open()
            self.robot.check_ready()
            yield from self.machine_move(self.usual_limits(), game.reply_owed)
        elif game.clock and game.moves:
            game.clock.start(self.mode.side())

    def machine_move(self, limits: Limits, is_reply: bool = False) -> Task:
        game = self.game
        if game.clock and game.moves:
            game.clock.start(self.mode.side())
        self.replying = is_reply
        try:
            move = yield from self.mode.choose(limits)
            self.update_result()
            while is_reply and self.robot.holds_reply() and not self.mode.listener.stopping():
                game.interrupt()
                yield _HOLD_MS
        finally:
            self.replying = False
        if not game.result:
            self.robot.check_ready()  # an alarm may have come while it thought
            yield from self.carry_out(move, False)
            game.may_ponder = not (game.result or game.demo) and game.persons_turn()

    def reply_is_void(self) -> bool:
        """Whether the move that the machine is answering turns out not to be finished."""
        if self.replying and self.robot.disturbed():
            self.game.interrupt()
            return True
        return False

    def usual_limits(self) -> Limits:
        """What the settings and the clock allow for one move."""
        mode, clock = self.mode, self.game.clock
        nodes = mode.settings["nodes"]
        if clock:
            ms, hard_ms = mode.time_for_move(clock.left(mode.side()), clock.increment_ms, 0)
        else:
            ms = hard_ms = 0 if nodes else mode.settings["movetime"]
        return Limits(ms, nodes, 0, hard_ms)

    def check_may_move(self) -> None:
        self.update_result()
        self.game.check_open()
        if self.game.demo:
            raise Refused("turn", "the machine is playing both sides; send stop first")
        self.robot.check_ready()

    def choices(self) -> Iterator[tuple[str, list[Transfer]]]:
        """Each move that a hand may make now."""
        mode, online = self.mode, self.game.online
        if online and online[0] != ("white", "black")[mode.side()]:
            return
        if not (self.game.result or self.game.demo):
            for move in mode.legal_moves():
                yield mode.coordinate(move), mode.transfers(move)

    def update_result(self) -> None:
        """Bring the result up to date with position, clock and settings; say it if it is new."""
        game, mode, clock = self.game, self.mode, self.game.clock
        if clock and clock.flag_fallen():
            side = clock.fallen = mode.side()
            game.verdict = ("0-1", "1-0")[side] if mode.can_win(1 - side) else "1/2-1/2", "time"
        before, game.result = game.result, game.verdict or (None if game.script else mode.outcome())
        if game.result:
            game.reply_owed, game.demo = False, 0
            if clock:
                clock.running = None
            if not before:
                self.report("result %s %s" % game.result, RESULT)

    def follow(self, work: Task, *news: object) -> Task:
        """Have the robot follow a change of the game, which is reported once it is in flash."""
        self._when_saved = news
        try:
            yield from work
        finally:
            # Also after a fault: the change stands, and `resume` finishes it.
            if self._when_saved:
                self.save()

    def table_record(self, live: bool = False) -> Json:
        """[profile, the robot's state], or None if there never was a robot."""
        state = self.robot.state(live)
        return self.saved_table if state is None else [self.profile, state]

    def save(self) -> None:
        """Store game and robot as one record, so that they cannot disagree. Only at rest."""
        try:
            try:
                self._write()
            except MemoryError:
                heap.make_room()  # the game matters more than the hash table
                self._write()
        except (OSError, MemoryError) as error:
            self.report("note storage the game could not be saved: %r" % error, GAME_NOT_SAVED)
        news, self._when_saved = self._when_saved, ()
        if news:
            self.report(*news)

    def make_room_in_flash(self, error: OSError) -> bool:
        with TemporaryImports():
            from base import archive

            return archive.give_way(error, self.report)

    def _write(self) -> None:
        record = self.game.state()
        record["robot"] = self.table_record()
        if self.lease and self.game.person == "manual":
            record["person"] = self.lease[1]
        storage.save("game", GAME_VERSION, record, self.game.moves)

    def carry_out(self, move: int, by_person: bool) -> Task:
        game, mode, clock = self.game, self.mode, self.game.clock
        coordinate, san, transfers = mode.coordinate(move), mode.san(move), mode.transfers(move)
        if clock:
            clock.press(mode.side())
        game.push(move)
        game.note_terms(by_person)
        game.reply_owed = by_person and not game.persons_turn()
        game.may_ponder = False
        try:
            line = "move %s %s" % (coordinate, san)
            yield from self.follow(self.robot.perform(transfers), line, MOVE, coordinate, san)
        finally:
            self.robot.signal(mode.signal())
            self.update_result()
        if clock:
            if not (game.result or self.robot.waiting):
                clock.start(mode.side())
            clock.show(self.report)
