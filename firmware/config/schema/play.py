"""Settings of the game, the engine and the serial links; the same for every profile."""

import sys

from base.arguments import integer
from base.errors import Refused
from engine.ratings import HIGHEST, LOWEST

from config.settings import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from base.types import Values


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


_ELO = _elo, "%d to %d, off or auto" % (LOWEST, HIGHEST)

SETTINGS = (
    ("profile", "none", (_profile, "none or a profile's name"), "the machine; none drives no pin"),
    ("level", "10", (1, 10), "playing strength; 10 is the strongest"),
    ("elo", "off", _ELO, "in chess, a rating in place of level; auto follows your results"),
    ("movetime", "3000", (1, 3600000), "thinking time for a move, in ms"),
    ("nodes", "0", (0, 1000000000), "nodes for a move; 0 thinks by time"),
    ("hash", "auto", (0, 256, "auto"), "hash table in KB; auto takes the free heap"),
    ("threads", "auto", (1, 2, "auto"), "cores that the engine uses; auto is 2 on a Pico"),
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
    if values["threads"] == 2 and sys.platform == "esp32":
        yield Fault("threads", "threads: MicroPython uses only one of this chip's cores")
    if values["uart"] != "off":
        from config import pincheck

        yield from pincheck.uart_faults(
            "uart", values["uart"], values["uart_tx_pin"], values["uart_rx_pin"]
        )
