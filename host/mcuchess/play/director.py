"""What the PC adds to the board's own commands: files, replays and a UCI opponent.

It also gives Lichess, the puzzles and the coach their turns.
"""

import random
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from mcuchess.link import MAX_LINE_BYTES
from mcuchess.play import library, steps, timecontrol
from mcuchess.play.activity import Stage, typed_path
from mcuchess.play.coach import Coach
from mcuchess.play.game import CONNECT_FOUR
from mcuchess.play.online import Online
from mcuchess.play.puzzling import Puzzling
from mcuchess.play.script import Saved, Script, load_script
from mcuchess.play.state import State
from mcuchess.problems import Problem

if TYPE_CHECKING:
    from mcuchess.play.opponent import Opponent

REPLAY_WORDS = ("pause", "continue", "step", "back")
REPLAY_SETTINGS = steps.NO_LIMITS
CLOCK_WORDS = {"pause": "clock pause", "continue": "clock run"}
ASKING_WORDS = ("hint", "evals", "analyse")
UNCOLOURED = {
    name: getattr(State, name)
    for name in (
        *("activity", "banner", "names", "user", "wants_token", "searching", "offer", "pending"),
        *("awaiting", "review", "analysing", "analysis", "opponent"),
    )
}
ANY_POSITION_MODES = ("chess", "octavius")
SIDES = ("white", "black", "manual", "demo")


class Director:
    """Runs on the session's thread, but for `interrupt` and `colour`."""

    def __init__(
        self,
        opponent: "Opponent | None" = None,
        interval: float = 1.0,
        online: Online | None = None,
        coach: Coach | None = None,
    ) -> None:
        """`interval` is the seconds between the moves of a replay."""
        self.online, self.puzzles, self.coach = online or Online(), Puzzling(), coach or Coach()
        self.evaluating = False  # The machine's scores show during a game.
        self._activities = self.online, self.puzzles, self.coach
        self._asking = False  # The last line asked for scores.
        self._solving = False  # The file's short games from a position are puzzles.
        self._opponent = opponent
        self._interval = interval
        self._script: Script | None = None
        self._upcoming: Script | None = None
        self._paused = False
        self._resuming: Saved | None = None

    def open(self, script: Script, paused: bool = False, resume: bool = False) -> None:
        """Have a game or puzzle set up as soon as the board is free.

        With `resume`, an unfinished game that we saved then goes on as it was being played.
        """
        self._solving = resume
        self._upcoming, self._paused = script.to_solve() if resume else script, paused
        self._resuming = (
            script.saved if resume and script.saved and not script.saved.result else None
        )

    def colour(self, state: State) -> State:
        """Add to the board's state what only the PC knows."""
        script = self._script
        state = replace(
            state,
            script=script.title if script else "",
            script_names=script.players if script else None,
            script_plies=len(script.moves) if script else 0,
            paused=self._paused,
            evaluating=self.evaluating or self._asking,
            **UNCOLOURED,
        )
        if opponent := self._playing(state):
            state = replace(state, person=opponent.person, opponent=opponent.name)
        for activity in self._activities:
            state = activity.colour(state)
        return state

    def record(self, state: State) -> State | None:
        """What to save, if the game is the person's own."""
        script = self._script
        if self.puzzles.has_table or self.coach.has_table:
            return None
        if script and script.players:
            return None if script.is_followed_by(state.game) else replace(state, script_names=None)
        return self.online.record(state)

    def vacate(self, session: Stage) -> None:
        session.save_game()
        self._upcoming = self._resuming = None
        self._clear_table(session)
        if self._opponent:
            self._opponent.person = "manual"

    def close(self) -> None:
        for activity in self._activities:
            activity.close()

    def prepare(self, session: Stage) -> None:
        state = session.state
        for activity in self._activities:
            activity.prepare(session)
        if self._script and self._script.players:
            steps.lift_limits(session)
            return
        if state.link != "simulator":
            session.command("use")  # Whatever a program that was killed has left in force.
        if self._opponent and state.game.mode == "chess" and not state.activity:
            sided = state.person in ("white", "black") or self._opponent.person
            self._opponent.person = state.person if sided else state.game.turn
            steps.hold(session)

    def leave(self, session: Stage) -> None:
        self._clear_table(session)
        opponent = self._playing(session.state)
        if opponent and opponent.person != "demo":
            session.command(f"sides {opponent.person}")

    def interrupt(self) -> None:
        for activity in self._activities:
            activity.interrupt()
        if self._opponent:
            self._opponent.hurry()
        if self._script:
            self._paused = True

    def due(self, state: State) -> float | None:
        """Seconds until `act` has something to do, or None if it has nothing."""
        delays = [due for one in self._activities if (due := one.due(state)) is not None]
        if delays or self._upcoming:
            return min(delays, default=0)
        if state.needs_hand or state.result:
            return None
        if self._script and self._resuming:
            return None if self._paused else 0
        if self._script and self._script.players:
            going = not self._paused and len(state.game.moves) < len(self._script.moves)
            return self._interval if going else None
        opponent = self._playing(state)
        return (
            0 if opponent and opponent.person not in (state.game.turn, "manual", "demo") else None
        )

    def act(self, session: Stage) -> None:
        if busy := [one for one in self._activities if one.due(session.state) is not None]:
            busy[0].act(session)
        elif self._upcoming:
            script, self._upcoming = self._upcoming, None
            self._set_up(session, script)
        elif self._script and self._script.players:
            if self._resuming and len(session.state.game.moves) == len(self._script.moves):
                self._resume(session, self._script, self._resuming)
            elif not self._paused:
                self._step(session, self._script)
        elif opponent := self._playing(session.state):
            session.command(opponent.choose(session.state, session.tell))

    def obey(self, session: Stage, line: str) -> None:
        word, _, rest = line.partition(" ")
        word, rest = word.lower(), rest.strip()
        key, _, value = rest.lower().partition(" ")
        if word == "takeback" and not self.online.has_table:
            word, line = "undo", f"undo {rest}".strip()
        earlier = re.fullmatch(r"(hint|evals) ply (\d{1,4})", f"{word} {rest}".lower())
        if word == "review" and not rest and self._script and self._script.players:
            rest = (
                f'"{self._script.path}" {self._script.number}'  # All of it, however far it has got.
            )
        if any(activity.obey(session, word, rest) for activity in self._activities):
            return
        self._asking = word in ASKING_WORDS or (word == "go" and bool(rest))
        session.examine(int(earlier[2]) if earlier else None)
        if earlier:
            state = session.state
            session.command(state.studied.named_in(word, state.game, MAX_LINE_BYTES))
        elif word == "open":
            self.open(load_script(*library.file_and_number(rest)), resume=True)
        elif word in ("next", "previous") and not rest:
            self._turn_page(1 if word == "next" else -1)
        elif word in CLOCK_WORDS and not (rest or session.state.script_names):
            session.command(CLOCK_WORDS[word])
        elif word == "eval":
            if rest.lower() not in ("", "on", "off"):
                raise Problem(
                    "`eval on` shows the machine's scores during a game, `eval off` hides them"
                )
            self.evaluating = rest.lower() == "on" if rest else not self.evaluating
            session.tell(
                f"note scores are {'shown' if self.evaluating else 'hidden'} during a game"
            )
        elif word == "games" and not rest:
            for row in library.listing():
                session.tell(f"list {row}")
        elif word in REPLAY_WORDS and not rest:
            self._steer_replay(session, word)
        elif word == "save":
            self._save(session, rest)
        elif word in ("set", "use") and key in timecontrol.KEYS and value:
            timecontrol.set_time(session, word, key, value)
        elif line.lower() == "commands":
            session.command("help")
        else:
            if session.state.link == "simulator":
                _lend_a_hand(session, line.lower())
            if _replaces_game(word, rest):
                session.save_game()
                self._clear_table(session)
            self._pass_on(session, line, word, rest.lower())

    def review(self, session: Stage) -> None:
        """See what the last command made of the game."""
        for activity in self._activities:
            activity.follow_up(session)
        script = self._script
        if script and not (self.puzzles.has_table or script.is_followed_by(session.state.game)):
            self._drop_script(session)

    def _clear_table(self, session: Stage) -> None:
        self._drop_script(session)
        for activity in self._activities:
            activity.drop(session)

    def _playing(self, state: State) -> "Opponent | None":
        replaying = self._script and self._script.players
        seated = self._opponent and self._opponent.person and state.game.mode == "chess"
        taken = replaying or state.online or any(one.has_table for one in self._activities)
        return self._opponent if seated and not taken else None

    def _pass_on(self, session: Stage, line: str, word: str, rest: str) -> None:
        """Send a line, in other words if the UCI opponent must stand in for the board."""
        state = session.state
        opponent = self._playing(state)
        side, _, count = rest.partition(" ")
        if opponent and (word, side) == ("new", "random"):
            side = random.choice(SIDES[:2])
        if (
            opponent
            and word in ("new", "sides")
            and (side in SIDES or word == line.lower() == "new")
        ):
            side = side or "white"
            session.command(f"{word} {'demo' if side == 'demo' else 'manual'} {count}")
            opponent.person = side
        elif opponent and line.lower() == "go" and not state.result:
            session.command(opponent.choose(state, session.tell))
        elif opponent and word == "draw" and opponent.person in SIDES[:2] and not state.result:
            if opponent.takes_draw(state):
                session.command(line)
            else:
                session.tell(f"note {opponent.name} declines the draw")
        elif opponent and line.lower() == "undo" and opponent.person == state.game.turn:
            session.command("undo 2" if len(state.game.moves) > 1 else "undo")
        else:
            session.command(line)
            if word == "mode" and self._opponent:
                self._opponent.person = ""
                session.look()
                self.prepare(session)

    def _turn_page(self, pages: int) -> None:
        if not self._script:
            raise Problem("no file is open: type `open FILE`")
        if self._script.number + pages < 1:
            raise Problem("this is the first in the file")
        script = load_script(self._script.path, self._script.number + pages)
        self._upcoming = script.to_solve() if self._solving else script
        self._paused, self._resuming = False, None

    def _set_up(self, session: Stage, script: Script) -> None:
        session.save_game()
        self._clear_table(session)
        if script.puzzle and not script.players:
            self._script = script
            session.tell(f"note {script.title}")
            self.puzzles.begin(script.puzzle)
            return
        mode, saved = session.state.game.mode, script.saved
        if saved and (self._resuming or saved.mode == CONNECT_FOUR):
            wanted = saved.mode
        else:
            wanted = mode if mode in ANY_POSITION_MODES else "chess"
        steps.take_over(session, wanted)
        self._script = script
        session.tell(f"note {script.title}")
        if script.players:
            steps.lift_limits(session)
        elif self._opponent:
            self._opponent.person = "manual"
        held = session.state
        if not (self._resuming and script.is_followed_by(held.game) and not held.result):
            steps.set_up_exactly(session, script.start or "-")
        if not script.players:
            session.look()
            self._pass_on(session, f"sides {(side := session.state.game.turn)}", "sides", side)

    def _resume(self, session: Stage, script: Script, saved: Saved) -> None:
        self._resuming = None
        self._drop_script(session)
        if saved.elo != session.state.elo and session.setting("elo") not in ("auto", ""):
            session.command(f"set elo {saved.elo or 'off'}")
        if saved.level and not saved.elo:
            session.command(f"set level {saved.level}")
        for key, value in zip(("clock", "increment"), saved.time_control, strict=True):
            session.command(f"set {key} {value}")
        if saved.clocks:
            session.command("clock {} {}".format(*saved.clocks))
        self._pass_on(session, f"sides {saved.person}", "sides", saved.person)
        session.archive.pick_up(script.path, session.state)
        session.tell("note the game goes on where it was saved")

    def _drop_script(self, session: Stage) -> None:
        script, self._script = self._script, None
        if script and script.players:
            steps.restore_limits(session)
            if self._opponent:
                self._opponent.person = "manual"

    def _steer_replay(self, session: Stage, word: str) -> None:
        if not self._script or not self._script.players:
            raise Problem(f"`{word}` is for replays: type `open FILE`")
        self._paused = word != "continue"
        if word == "step":
            self._step(session, self._script)
        elif word == "back":
            session.command("undo")

    def _step(self, session: Stage, script: Script) -> None:
        ply = len(session.state.game.moves)
        if ply >= len(script.moves):
            raise Problem("the game ends here")
        session.command(script.moves[ply])

    def _save(self, session: Stage, name: str) -> None:
        archive, script, own = session.archive, self._script, self.record(session.state)
        if name and script and script.players and not own:
            archive.copy_to(typed_path(name), script)
        elif name:
            archive.add_to(typed_path(name), own or session.state)
        elif own and archive.holds(own.game):
            try:
                archive.flush()
            except Problem as problem:
                if not archive.path:
                    raise Problem(f"the game is not saved: {problem.fault}") from problem
        else:
            raise Problem("there is no game of yours to save yet")
        session.tell(f"note saved in {name or archive.path}")


def _replaces_game(word: str, rest: str) -> bool:
    return (
        word in ("new", "setup")
        or (word == "mode" and bool(rest))
        or (word, rest.lower()) == ("placed", "start")
    )


def _lend_a_hand(session: Stage, line: str) -> None:
    """Nobody can touch a simulated table, so saying that a thing is done also does it."""
    state = session.state
    if line == "placed" and state.ask:
        session.command("sim obey")
    if line in ("placed", "resume", "home") and not state.carriage and _has_mark(session):
        session.command("sim mark")
        session.command("home")


def _has_mark(session: Stage) -> bool:
    """Whether there is a gantry, and it has no endstops."""
    if session.state.profile == "none":
        return False
    said = session.command("get gantry") + session.command("get switch_x_pin")
    return "gantry on" in said and "switch_x_pin none" in said
