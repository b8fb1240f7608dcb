"""Where the firmware's source, its builds and the user's files are, installed or in a checkout."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the firmware inside the package; a checkout keeps it beside host/.
CHECKOUT: Path | None = None if (_PACKAGE / "firmware").is_dir() else _PACKAGE.parents[1]
FIRMWARE: Path = (CHECKOUT or _PACKAGE) / "firmware"


def cache_dir() -> Path:
    """The folder for what can be fetched or built again; $MCUCHESS_CACHE overrides it."""
    return Path(os.environ.get("MCUCHESS_CACHE") or platformdirs.user_cache_dir("mcuchess"))


def data_dir() -> Path:
    """The folder for what must be kept, such as games and backups; $MCUCHESS_DATA overrides it."""
    return Path(os.environ.get("MCUCHESS_DATA") or platformdirs.user_data_dir("mcuchess"))


def build_dir() -> Path:
    """The folder that holds one build for each board."""
    return (CHECKOUT or cache_dir()) / "build"
