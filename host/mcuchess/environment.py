"""The secrets in the environment, which are for this program and for none that it starts."""

import contextlib
import os
from collections.abc import Iterator

LICHESS_TOKEN = "LICHESS_TOKEN"
SECRETS = (LICHESS_TOKEN,)

_withheld: dict[str, str] = {}


def secret(name: str) -> str:
    return os.environ.get(name) or _withheld.get(name, "")


def without_secrets() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in SECRETS}


@contextlib.contextmanager
def secrets_withheld() -> Iterator[None]:
    """Meanwhile no child inherits them, not even one that a library starts."""
    taken = {name: os.environ.pop(name) for name in SECRETS if name in os.environ}
    _withheld.update(taken)
    try:
        yield
    finally:
        for name in taken:
            os.environ[name] = _withheld.pop(name)
