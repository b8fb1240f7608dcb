"""The machine beside the game: its table, inputs, settings and wiring, and the wizard."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from mcuchess.board.staging import store
from mcuchess.board.wiring import Wire, wires_of
from mcuchess.calibration.machine import passed_steps
from mcuchess.formats.settings import Setting, parse_listing
from mcuchess.link import PrivateLink, Reply, fields
from mcuchess.problems import Problem
from mcuchess.session import checkup
from mcuchess.session.activities.calibration import Calibration, WizardView
from mcuchess.session.activity import Handler
from mcuchess.session.core import Core
from mcuchess.session.table import Table
from mcuchess.sim import schema

# Between two looks at the inputs, however many screens ask, the board has as long to itself as a
# look takes, within these seconds.
LOOK_GAPS = 0.2, 1.0
_WIRING_KEYS = ("driver", "sensors", "sensor_analog")
LINKS_OWN = ("echo",)  # The session's link needs it as it is.


@dataclass(frozen=True)
class Inputs:
    switches: dict[str, str] = field(default_factory=dict)  # `on` or `off`, by name.
    squares: str = ""  # As `sensors` gives them: from rank 8, with `x` for a piece.


class MachineService(Handler):
    def __init__(self, session: Core) -> None:
        """Joins the session, which must not have started."""
        self.table = Table(session)
        self.inputs = Inputs()
        self.settings: dict[str, Setting] = {}
        self.revision = 0  # Of the settings.
        self._session = session
        self._resting = WizardView()  # While there is no wizard: how the last one ended.
        self._knows_steps = False  # They take a Pico seconds, so only a screen's wish reads them.
        self._wizard: Calibration | None = None
        self._looking: Reply | None = None
        self._looked_at = self._next_look = 0.0
        session.services += (self,)
        session.listeners.insert(0, self.table.hear)

    # From any thread.

    @property
    def wizard(self) -> WizardView:
        wizard = self._wizard
        return wizard.view if wizard else self._resting

    def answer(self, ticket: str, text: str) -> None:
        self._running_wizard().answer(ticket, text)

    def leave_wizard(self) -> None:
        self._running_wizard().leave()

    def watch(self) -> None:
        """A screen is awake, and wants the inputs. Never blocks."""
        now = time.monotonic()
        if wizard := self._wizard:
            wizard.watched_at = now
        elif not self._knows_steps and self._session.state.link:
            self._knows_steps = True
            self._session.enqueue(self._read_steps)
        is_open = self._looking and not self._looking.closed.is_set()
        if not is_open and now >= self._next_look and self._session.state.link:
            self._looked_at, self._next_look = now, now + LOOK_GAPS[0]
            self._link.send("calibrate inputs", self._see)
            self._looking = self._link.send("sensors", self._see)

    def schema(self) -> schema.Schema:
        """It runs a script, so it is slow the first time after a change."""
        texts = {key: setting.text for key, setting in self.settings.items()}
        if not texts:
            raise Problem("the board has not been read yet", "Check its cable.")
        return schema.read(texts, self.chip)

    def wires(self) -> list[Wire]:
        pins, settings = self.schema().pins, self.settings
        if not pins:
            return []
        driver, sensors, analog = (settings[key].text.lower() for key in _WIRING_KEYS)
        return wires_of(pins, driver, "analog" if analog == "on" else sensors)

    @property
    def chip(self) -> str:
        return fields(self._link.banner)["chip"]

    def interrupt(self) -> None:
        self._knows_steps = False  # A `halt` drops the job that reads them.

    # On the session's thread.

    def prepare(self) -> None:
        self.read()

    def read(self) -> None:
        """The settings, and all that follows from them."""
        listed = parse_listing(self._link.command("settings"))
        settings = {key: setting for key, setting in listed.items() if key not in LINKS_OWN}
        if settings != self.settings:
            self.settings, self.inputs = settings, Inputs()
            self.revision += 1
        if not self.wizard.running:
            self._resting, self._wizard = self.wizard, None
        self._knows_steps = False
        self.table.measure({key: setting.text for key, setting in settings.items()})
        self._session.update()

    def change(self, texts: Mapping[str, str]) -> dict[str, str]:
        """All or none. Gives what is wrong by key, or under "" if no key is to blame."""
        self._check_known(texts)
        self._session.execute("stage drop")  # Which an online game refuses, as does the wizard.
        faults = store(self._link, texts, self.settings)
        if not faults:
            self.read()
        return faults

    def reset(self, key: str) -> None:
        self._check_known([key])
        self._session.execute(f"unset {key}")
        self.read()

    def cautions(self) -> list[str]:
        return checkup.wiring_cautions(self._link)

    def examine(self) -> list[checkup.Finding]:
        link = self._link
        link.greeting = [f"note {note}" for note in self._session.state.greeting]
        return [*checkup.of_board(link), *checkup.of_games_folder(), *checkup.of_software()]

    def calibrate(self, steps: Sequence[str]) -> None:
        """Those steps; with none, all."""
        session = self._session
        wizard = Calibration(session, steps, self.wizard.steps)
        if session.state.online and not session.state.result:
            raise Problem("the table has an online game", "Finish it, or begin another, first.")
        session.execute("stage drop")  # As in `change`.
        if session.state.clock and session.state.clock.running != "none":
            session.command("clock pause")
        session.begin(wizard)
        self._wizard = wizard

    @property
    def _link(self) -> PrivateLink:
        return PrivateLink(self._session.link)

    def _read_steps(self) -> None:
        self._resting = replace(self._resting, steps=passed_steps(self._link))

    def _running_wizard(self) -> Calibration:
        wizard = self._wizard
        if not (wizard and wizard.view.running):
            raise Problem("the wizard has ended", "Take it up again.")
        return wizard

    def _check_known(self, keys: Sequence[str] | Mapping[str, str]) -> None:
        for key in keys:
            if key not in self.settings:
                raise Problem(f"there is no setting {key!r}", "Load the page again.")

    def _see(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if word not in ("inputs", "sensors"):
            return
        seen, now = self.inputs, time.monotonic()
        self._next_look = now + min(max(now - self._looked_at, LOOK_GAPS[0]), LOOK_GAPS[1])
        seen = (
            replace(seen, switches=fields(rest))
            if word == "inputs"
            else replace(seen, squares=rest)
        )
        if seen != self.inputs:
            self.inputs = seen
            self._session.update()
