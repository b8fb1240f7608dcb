"""Makes the networks and the book that the firmware loads."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcuchess.problems import Problem

EXTRA_PACKAGES = {"matplotlib", "numpy", "torch"}


@contextmanager
def needing_extra() -> Iterator[None]:
    """Turn a missing package of the `train` extra into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in EXTRA_PACKAGES:
            raise
        raise Problem(
            f"this needs {error.name}, which is not installed",
            "Install mcuchess[train], or run `make setup-train` in a checkout.",
        ) from error
