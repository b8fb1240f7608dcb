"""The board as the steps see it: settings that are tried, and kept only when a step has passed."""

import contextlib
import math
from collections.abc import Iterator, Mapping

from mcuchess.calibration.dialogue import Dialogue
from mcuchess.formats.settings import parse_listing
from mcuchess.link import LEASE_ENDED, Link, LinkLost, Refusal, fields
from mcuchess.problems import Problem


def driver_lines(link: Link) -> list[str]:
    """What each TMC2209 says of itself; nothing if the drivers have no UART."""
    try:
        return [line for line in link.command("calibrate drivers") if line.startswith("driver ")]
    except Refusal:
        return []


def passed_steps(link: Link) -> dict[str, bool]:
    """The steps that this machine has, in order, and whether each has passed as it is set now."""
    states = fields(link.query("calibrate steps"))
    return {step: state == "passed" for step, state in states.items()}


def inverted(pins: str) -> str:
    """Each of these pins with the other polarity."""
    words = pins.replace(",", " ").split()
    return " ".join(pin[1:] if pin.startswith("!") else "!" + pin for pin in words)


class Machine:
    def __init__(self, link: Link, builder: Dialogue) -> None:
        self.link = link
        self.builder = builder
        self.homed = False  # in this run, and nothing has moved the carriage unseen since
        self._settings: dict[str, str] = {}
        self._cleared = False
        self._lease_lost = False

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """However this block ends, the board is left with what has been kept, and no more."""
        link = self.link
        link.lease()
        link.command("calibrate begin")
        link.listeners.append(self._hear)
        try:
            yield
        except KeyboardInterrupt:
            link.command("halt")
            raise
        finally:
            link.listeners.remove(self._hear)
            with contextlib.suppress(LinkLost):  # the lease then runs out by itself
                link.command("lease off")

    def _hear(self, line: str) -> None:
        self._lease_lost |= line == LEASE_ENDED or line.startswith("ready ")

    def command(self, line: str) -> list[str]:
        if self._lease_lost:  # a move that was worked out for unstored settings may not be safe now
            raise Problem("the board has restarted, or lost touch with the wizard")
        return self.link.command(line)

    def attempt(self, line: str) -> list[str] | None:
        """The reply, or None after showing why the board refused."""
        try:
            return self.command(line)
        except Refusal as refusal:
            if refusal.code in ("locked", "halted", "restarted"):
                raise
            self.builder.say(f"Refused: {refusal.text}")
            return None

    # Settings

    def get(self, key: str) -> str:
        if not self._settings:  # a board reads them all about as quickly as one
            listed = parse_listing(self.command("settings"))
            self._settings = {name: setting.text for name, setting in listed.items()}
        return self._settings[key]

    def number(self, key: str) -> float:
        return float(self.get(key).replace(",", "."))

    def set_temporary(self, changes: Mapping[str, str | float]) -> list[str]:
        """Put them in force together, unstored. Gives the board's notes."""
        texts = {k: v if isinstance(v, str) else f"{round(v, 4):g}" for k, v in changes.items()}
        texts = {key: text for key, text in texts.items() if text != self.get(key)}
        if not texts:
            return []
        self.command("stage drop")
        for key, text in texts.items():
            self.command(f"stage {key} {text}")
        notes = self.command("calibrate try")
        self._settings = {} if "profile" in texts else self._settings | texts
        return notes

    def reread(self) -> None:
        """The board has changed settings of its own accord."""
        self._settings = {}

    def swap(self, one: str, other: str) -> None:
        self.set_temporary({one: self.get(other), other: self.get(one)})
        self.builder.say(f"{one} and {other} are now swapped. Once more, to be sure.")

    # The gantry

    @property
    def has_switches(self) -> bool:
        return self.get("switch_x_pin").lower() != "none"

    @property
    def belt_ratio(self) -> float:
        """The most mm that one belt makes for a mm of the carriage."""
        return math.sqrt(2) if self.get("kinematics") == "corexy" else 1

    def homes_to_max(self, axis: str) -> bool:
        low, high = self.number(f"{axis}_min"), self.number(f"{axis}_max")
        return 2 * self.number(f"home_{axis}") > low + high

    def inputs(self) -> dict[str, str]:
        return fields(self.command("calibrate inputs")[-1].removeprefix("inputs"))

    def unlock(self) -> None:
        """Clear any alarm, but for one of a supply that is off."""
        try:
            self.command("calibrate unlock")
        except Refusal:
            if self.inputs().get("estop") == "on":
                raise Problem(
                    "the emergency stop reads as pressed",
                    "Release it, or run `mcuchess calibrate safety`.",
                ) from None

    def forget_position(self) -> None:
        self.homed = False
        self.command("halt")
        self.unlock()

    def clear_board(self) -> None:
        if not self._cleared:
            self.builder.wait("clear", "Take every piece off the squares.")
            self._cleared = True
