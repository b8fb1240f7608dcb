"""What the game asks of a robot. robot/ supplies the real one, and norobot.py that of `none`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Protocol

    from base.types import Json, Reply, Task

    Transfer = tuple[int, int, int]  # source, target, the piece's letter; a1 is 0, and h8 63
    Choices = Callable[[], Iterator[tuple[str, list[Transfer]]]]  # each legal move, by its name
    # The layouts before that many last moves, the latest first; None if a hand may not go back.
    Earlier = Callable[[int], list[bytes] | None]

    class Robot(Protocol):
        """It is built with `save`, which stores the game and `state()` in one record."""

        @property
        def moving(self) -> bool:
            """Motors or coils are live: no flash write, no garbage collection."""

        @property
        def waiting(self) -> bool:
            """The table is behind the game, so the machine's reply must wait."""

        def restore(self, state: Json, layout: bytes, kit: str, fresh: bool) -> None:
            """Take up what `state` gave; with None, the table is trusted only if `fresh`."""

        def state(self, live: bool = False) -> Json:
            """What is saved with the game; `live` adds what holds only while the power stays on."""

        def check_ready(self) -> None:
            """Refuse if a move could not be carried out; with `Locked`, if the clocks must stop."""

        def perform(self, transfers: list[Transfer]) -> Task:
            """Save the plan, then carry out a move that the game has already taken."""

        def arrange(self, layout: bytes, kit: str, stand_ins: bool) -> Task:
            """Save the plan, then make the table show `layout`."""

        def poll(self, choices: Choices, start: bytes, earlier: Earlier) -> str | None:
            """The command that the person gave with pieces or button, if any; or `aside`."""

        def holds_reply(self) -> bool:
            """Whether the piece that a hand has just moved may yet go on, so no reply may come."""

        def disturbed(self) -> bool:
            """Whether it does go on. If so, `poll` gives `retract PLIES`, or `resume`, or asks."""

        def step_aside(self) -> Task:
            """Take the carriage off the piece that it moved last, since no other move has come."""

        def service(self) -> None:
            """Watch deadlines and inputs; called on every pass of the console's loop."""

        def signal(self, kind: str) -> None:
            """Show check, mate, illegal or clear on lamp and buzzer."""

        def halt(self) -> None:
            """Switch the coils off at once, and lock motion."""

        def close(self) -> None:
            """Switch the coils off, stop the timer and disarm the watchdog."""

        def describe(self, reply: Reply) -> None:
            """Report its part of `status`, which is for people."""

        def report_state(self, reply: Reply) -> None:
            """Report its part of `state`, which is for programs."""
