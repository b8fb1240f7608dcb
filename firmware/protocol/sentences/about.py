"""The words for the banner, `version`, `help` and `status`."""

import sys

from base import chip
from base.version import PROTOCOL, VERSION

from protocol.facts import (
    HELP,
    LEVEL_RATING,
    READY,
    STATUS_CLOCKS,
    STATUS_GAME,
    STATUS_MOVETIME,
    STATUS_NODES,
    STATUS_POSITION,
    STATUS_PROFILE,
    STATUS_RATING,
    STATUS_TEMPORARY,
    TIMING,
    TIMING_NEEDS_FLASH,
    TIMING_NEEDS_REST,
    VERSIONS,
)

_VERSIONS = "mcuchess %s protocol %d micropython %s chip %s" % (
    VERSION,
    PROTOCOL,
    "%d.%d.%d" % sys.implementation.version[:3],
    chip.name(),
)


def _game(mode: str, plies: int, result: tuple[str, str] | None, side: int, person: str) -> str:
    progress = "ended %s by %s" % result if result else ("White", "Black")[side] + " to move"
    players = "you play " + ("both sides" if person == "manual" else person)
    if person == "demo":
        players = "the machine plays both sides"
    return "game: %s, %d plies, %s; %s" % (mode, plies, progress, players)


def _temporary(texts: dict[str, str]) -> str:
    return "temporary: " + ", ".join(["%s %s" % pair for pair in texts.items()])


def _rating(elo: int, adapts: bool) -> str:
    text = "rating: %d%s" % (elo, ", following your results" if adapts else "")
    return text + "; `set elo off` plays by level"


SENTENCES = {
    READY: "ready " + _VERSIONS + " profile %s mode %s",
    VERSIONS: "version " + _VERSIONS + " profile %s mode %s",
    HELP: "%s",
    STATUS_GAME: _game,
    STATUS_POSITION: "position: %s",
    STATUS_NODES: "player: level %d, %d nodes a move",
    STATUS_MOVETIME: "player: level %d, %d ms a move",
    STATUS_PROFILE: "profile: %s",
    STATUS_CLOCKS: "clocks: %d s and %d s",
    STATUS_TEMPORARY: _temporary,
    LEVEL_RATING: "level %d elo %d",
    STATUS_RATING: _rating,
    TIMING: "timing mhz %d gap_us %d allowed_us %d stall_us %d save_ms %d reserve %d",
    TIMING_NEEDS_REST: "busy a motor or the magnet is on; ask again when it is at rest",
    TIMING_NEEDS_FLASH: "storage the flash could not be written (%r); is it full?",
}
