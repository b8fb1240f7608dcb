"""The record that restart.py leaves for the next boot. boot.py takes it, before all else loads."""

import time

from base import chip, storage
from base.rx_buffer import Uart
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json

VERSION = const(2)
_BUSY_LINE_MS = const(3)  # over two characters at the slowest speed
_KEYS = "kit layout lease links mode overrides robot sender uart"


def arrive() -> Json:
    """The record, if the power has stayed on. Its `uart` is then the UART, listening again.

    `mid_line` is added: the UART's sender was under way, so the start of its line is lost.
    """
    found = storage.load("restart")
    try:
        if not (chip.reset_was_ours() and found and found[0] == VERSION):
            return None
        record = {"lease": None} | found[1]  # release 0.1.0 kept none
        if " ".join(sorted(record)) != _KEYS:
            return None
        if record["uart"]:
            record["uart"] = Uart(*record["uart"])
            time.sleep_ms(_BUSY_LINE_MS)
        record["mid_line"] = record["uart"] and record["uart"].any()
        return record
    except Exception:
        return None  # an ordinary boot follows, and its banner voids what was pending
    finally:
        storage.remove("restart")
