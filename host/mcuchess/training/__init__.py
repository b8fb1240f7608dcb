"""Makes the networks and the book that the firmware loads."""

import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager

from mcuchess.problems import Problem

EXTRA_PACKAGES = {"matplotlib", "numba", "numpy", "torch"}


@contextmanager
def needing_extra() -> Iterator[None]:
    """Turn a missing package of the `train` extra into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in EXTRA_PACKAGES:
            raise
        raise _missing(error.name) from error


def check_extra() -> None:
    """Refuse unless the `train` extra is installed, without the seconds that loading it takes."""
    for name in sorted(EXTRA_PACKAGES, reverse=True):
        if not importlib.util.find_spec(name):
            raise _missing(name)


def _missing(name: str) -> Problem:
    return Problem(
        f"this needs {name}, which is not installed",
        "Install mcuchess[train], or run `make setup-train` in a checkout.",
    )
