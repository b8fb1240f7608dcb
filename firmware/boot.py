"""Switch the coils off. A soft reset leaves outputs driven, and mpremote's skips main.py."""

import storage
from machine import Pin

# Gantry writes this record, as [gpio, off level] pairs, whenever it is built with new pins.
_record = storage.load("pins")
if _record:
    for _number, _level in _record[1]:
        Pin(_number, Pin.OUT, value=_level)
