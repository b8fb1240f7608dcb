"""The robot of profile `none`, which drives no pin. robot.py says what each method is for."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Json, Reply, Task


class NoRobot:
    moving = waiting = False

    def __init__(self, save: Callable[[], None]) -> None:
        self._save = save

    def perform(self, *plan: object) -> Task:
        self._save()
        yield 0

    arrange = step_aside = perform

    def describe(self, reply: Reply) -> None:
        reply("robot: none; `set profile NAME` chooses a machine")

    def state(self, live: bool = False) -> Json:
        return None

    def service(self) -> None:
        pass

    def poll(self, choices: object, start: bytes, earlier: object) -> None:
        pass

    def holds_reply(self) -> bool:
        return False

    disturbed = holds_reply

    def _ignore(self, *arguments: object) -> None:
        pass

    restore = check_ready = signal = halt = close = report_state = _ignore
