"""The record of what the wizard has learnt about each profile's analog sensors.

Its data is {profile: [checksum of the wiring, empty levels, thresholds]}, by channel, in counts of
a 12-bit ADC. A threshold is negative where a white piece lowers the level.
"""

from array import array
from binascii import crc32

from base import chip, storage
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Json, Values

TOP = const(4095)
SHIFT = const(4)  # from counts to what `read_u16` gives

_VERSION = const(1)
_WIRING = "sensors sensor_address_pins sensor_select_pins sensor_data_pins"


def is_sound(empty: Json, threshold: Json) -> bool:
    """Whether a piece could be told from an empty square with these."""
    whole = isinstance(empty, int) and isinstance(threshold, int)
    return whole and 0 < abs(threshold) <= TOP // 2 and 0 < empty + threshold < TOP > empty > 0


def load(profile: str, values: Values) -> tuple[array[int], array[int]] | None:
    """Scaled as `read_u16` is; None unless they were learnt with the wiring that is set now."""
    try:
        wiring, empty, thresholds = _all()[profile]
        if wiring != _checksum(values) or sum(map(is_sound, empty, thresholds)) != 64:
            return None
    except (KeyError, TypeError, ValueError):
        return None
    return _scaled(empty), _scaled(thresholds)


def save(profile: str, values: Values, empty: list[int], thresholds: list[int]) -> None:
    storage.save("levels", _VERSION, _all() | {profile: [_checksum(values), empty, thresholds]})


def _all() -> dict[str, Json]:
    record = storage.load("levels")
    return record[1] if record and record[0] == _VERSION and isinstance(record[1], dict) else {}


def _scaled(counts: list[int]) -> array[int]:
    return array("i", [count << SHIFT for count in counts[:64]])


def _checksum(values: Values) -> int:
    volts = "%.2f" % (values["sensor_volts"] * values["sensor_divider"])
    texts = [chip.wired_as(), volts] + [str(values[key]) for key in _WIRING.split()]
    return int(crc32(" ".join(texts).encode()) >> 2)  # a small integer on every chip
