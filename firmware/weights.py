"""Loads an evaluation's weights. Needed only when the evaluation changes."""

import gc

import loader
import netfile
from errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NETWORK_SHAPE = (768, 32, 8)
_TABLES_SHAPE = (768, 0, 0)


def _read(name: str, shape: tuple[int, ...], size: int) -> bytearray:
    gc.collect()
    weights = bytearray(size)
    found, length = netfile.read(netfile.shipped_path(name), "engine", weights)
    if found[: len(shape)] != shape or length != size:
        raise Refused("network", "data/" + name + ".net does not fit this firmware: flash again")
    return weights


def load(want_network: bool, reserve_kb: int) -> "tuple[bool, Any, bytearray]":
    """Whether it is the network, the kernel, and its weights.

    The tables stand in where the network would leave less than the reserve, or is damaged.
    """
    if want_network:
        import neural

        loader.keep("neural")
        gc.collect()
        if gc.mem_free() >= neural.NETWORK_BYTES + reserve_kb * 1024 // 2:
            try:
                return True, neural.network, _read("engine", _NETWORK_SHAPE, neural.NETWORK_BYTES)
            except (MemoryError, Refused):
                pass
    import evaluate

    loader.keep("evaluate")
    return False, evaluate.tables, _read("tables", _TABLES_SHAPE, evaluate.TABLE_BYTES)
