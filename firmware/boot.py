"""Switch the coils off. A soft reset leaves outputs driven, and mpremote's skips main.py.

An exception here would keep main.py from running, so nothing that is stored may raise one.
"""

import sys

from base import storage
from machine import Pin

# The gantry writes this record, as [gpio, off level] pairs, whenever its pins change.
_record = storage.load("pins")
if _record and isinstance(_record[1], list):
    for _pair in _record[1]:
        try:
            Pin(_pair[0], Pin.OUT, value=_pair[1])
        except Exception:
            continue  # the other coils still matter

if storage.exists("restart"):
    from base.heap import TemporaryImports

    with TemporaryImports():
        from assembly import handover

        storage.handed_over = handover.arrive()
        del handover

if sys.platform == "esp32":
    try:
        from base import regions

        regions.take_regions()
    except (ImportError, MemoryError):
        pass  # the heap then grows by itself
