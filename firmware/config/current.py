"""The settings in force. The rest of config/ is loaded only to read or change them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Json, Report, Task, Values


class Settings:
    restart: Callable[[str], Task]  # into that mode, or with "" into the same game

    def __init__(self, apply: Callable[[Values, list[str], bool], None], report: Report) -> None:
        """`apply(values, changed keys, whether the robot is built anew)` puts values in force."""
        self.apply = apply
        self.report = report
        self.values: Values = {}  # but for the machine's, of which the robot keeps what it needs
        self.overrides: dict[str, str] = {}  # from `use`: in force until the next boot
        self.staged: dict[str, str] = {}  # from `stage`: not in force yet

    def __getitem__(self, key: str) -> Json:
        return self.values[key]
