"""Settings of the game, the engine and the serial links; the same for every profile."""

import sys

from base.arguments import integer
from base.errors import Refused
from engine.ratings import HIGHEST, LOWEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from base.types import Values

    from config.settings import Fault


def _profile(text: str) -> str:
    if text.lower() == "none":
        return "none"
    from config import profiles

    names = profiles.names()
    for name in names:
        if name.lower() == text.lower():
            return name
    raise Refused("setting", "profile: must be one of: none, %s" % ", ".join(names))


def _elo(text: str) -> str | int:
    if text.lower() in ("off", "auto"):
        return text.lower()
    return integer(text, LOWEST, HIGHEST, "elo, if not off or auto,", "setting")


def _threads(text: str) -> str | int:
    if text.lower() == "auto":
        return "auto"
    count = integer(text, 1, 2, "threads, if not auto,", "setting")
    if count > 1 and sys.platform == "esp32":
        raise ValueError("MicroPython uses only one of this chip's cores")
    return count


_ELO = _elo, "%d to %d, off or auto" % (LOWEST, HIGHEST)
_THREADS = _threads, "1 to 2 or auto"

SETTINGS = (
    ("profile", "none", (_profile, "none or a profile's name"), "the machine; none drives no pin"),
    ("level", "10", (1, 10), "playing strength; 10 is the strongest"),
    ("elo", "off", _ELO, "in chess, a rating in place of level; auto follows your results"),
    ("movetime", "3000", (1, 3600000), "thinking time for a move, in ms"),
    ("nodes", "0", (0, 1000000000), "nodes for a move; 0 thinks by time"),
    ("hash", "auto", (0, 256, "auto"), "hash table in KB; auto takes the free heap"),
    ("threads", "auto", _THREADS, "cores that the engine uses; auto is 2 on a Pico"),
    ("eval", "network", "network|tables", "how the engine judges a position"),
    ("book", "on", "on|off", "play from the opening book"),
    ("ponder", "on", "on|off", "think on the person's time"),
    ("draws", "on", "on|off", "repetition, fifty moves and bare material end the game"),
    ("variant", "standard", "standard|chess960", "the kind of chess that new and setup start"),
    ("seed", "auto", (0, 16777215, "auto"), "a number makes book and level choices repeat"),
    ("clock", "0", (0, 86400), "seconds on each side's clock; 0 plays without clocks"),
    ("increment", "0", (0, 3600), "seconds added for each move"),
    ("odds", "0", (0, 86400), "seconds that your opponent has instead; 0 is the same as you"),
    ("cpu_mhz", "125", "125|200", "the RP2040's clock; other chips ignore it"),
    ("uart", "off", "off|0|1|2", "the machine.UART that is a second link"),
    ("uart_tx_pin", "0", (0, 48), "its transmit GPIO"),
    ("uart_rx_pin", "1", (0, 48), "its receive GPIO"),
    ("uart_baud", "115200", (9600, 921600), "its speed"),
)


def faults(values: Values) -> Iterable[Fault]:
    if values["uart"] == "off":
        return ()
    from config import pincheck

    return pincheck.uart_faults(
        "uart", values["uart"], values["uart_tx_pin"], values["uart_rx_pin"]
    )
