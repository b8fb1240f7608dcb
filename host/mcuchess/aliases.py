"""Keeps every module importable by the name that it had in a release."""

import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

# A released name, and the modules that hold its contents now.
MOVED: dict[str, tuple[str, ...]] = {
    "build": ("toolchain.build", "commands.build", "toolchain.account"),
    "calibrate": (
        "commands.calibrate",
        "calibration.coils",
        "calibration.motors",
        "calibration.squares",
    ),
    "connect": ("commands.connect", "board.discovery"),
    "console": ("commands.console",),
    "doctor": ("commands.doctor",),
    "flash": ("commands.flash", "board.install"),
    "keyboard": ("screen.keyboard",),
    "mpyfile": ("toolchain.mpyfile",),
    "pgn": ("formats.pgn",),
    "play.launch": ("commands.launch",),
    "play.linemode": ("screen.linemode",),
    "ports": ("board.ports",),
    "puzzles": ("formats.epd",),
    "remote": ("board.remote",),
    "replay": ("commands.replay",),
    "settings": ("commands.settings", "formats.settings"),
    "shrink": ("toolchain.shrink",),
    "textfile": ("formats.textfile",),
    "training.netfile": ("formats.netfile",),
    "training.network_command": ("commands.network",),
    "training.train_command": ("commands.train",),
}
# A package that was a subcommand too, and the module that is that subcommand now.
EMPTIED = {"uci": "commands.uci"}


class _Finder:
    """A module that only moved is the same object by both names; one that was split is a view."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, released = name.partition(".")
        if package != __package__ or released not in MOVED:
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, alias: ModuleType) -> None:
        names = MOVED[alias.__name__.partition(".")[2]]
        homes = [importlib.import_module(f"{__package__}.{name}") for name in names]
        if len(homes) == 1:
            sys.modules[alias.__name__] = homes[0]
            return
        for home in reversed(homes):
            vars(alias).update({k: v for k, v in vars(home).items() if not k.startswith("__")})


def left_behind(package: str) -> Callable[[str], object]:
    """The `__getattr__` of a package in EMPTIED."""

    def find(name: str) -> object:
        if name not in ("add_arguments", "run"):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = EMPTIED[package.partition(".")[2]]
        return getattr(importlib.import_module(f"{__package__}.{home}"), name)

    return find


def install() -> None:
    sys.meta_path.insert(0, _Finder())
