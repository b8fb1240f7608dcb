"""What viper code calls in the checking mode.

A value that fits 32 signed bits is the same on a PC and on a board, and stays a plain int. Any
other becomes a `Split`, which follows both machines. Wrapping on purpose is therefore allowed: the
error comes only when the two disagree about a branch, an index, a store or a result.
"""

import operator
from collections.abc import Callable
from typing import Any

from mcuchess.sim.cpython.pointers import ViperError, ptr8, ptr16, ptr32

__all__ = ["ptr8", "ptr16", "ptr32"]

_SIGN = 1 << 31


def _wrap(value: int, bits: int, unsigned: bool) -> int:
    half = 0 if unsigned else 1 << (bits - 1)
    return (value + half) % (1 << bits) - half


def _join(pc: int, board: int, unsigned: bool) -> "int | Split":
    pc, board = _wrap(pc, 64, unsigned), _wrap(board, 32, unsigned)
    return pc if pc == board and pc < _SIGN else Split(pc, board, unsigned)


def _sides(value: "int | Split", unsigned: bool) -> tuple[int, int]:
    pc, board = (value.pc, value.board) if isinstance(value, Split) else (value, value)
    return _wrap(pc, 64, unsigned), _wrap(board, 32, unsigned)


def _agreed(pc: Any, board: Any, what: str) -> Any:
    if pc != board:
        raise ViperError(f"32-bit overflow: {what} is {pc} on a PC but {board} on a board")
    return pc


def _arithmetic(apply: Callable[[int, int], int], swapped: bool = False) -> Callable[..., Any]:
    def method(self: "Split", other: "int | Split") -> "int | Split":
        left, right = (other, self) if swapped else (self, other)
        unsigned = self.unsigned or (isinstance(other, Split) and other.unsigned)
        pc, board = map(apply, _sides(left, unsigned), _sides(right, unsigned))
        return _join(pc, board, unsigned)

    return method


def _comparison(apply: Callable[[int, int], bool]) -> Callable[..., Any]:
    def method(self: "Split", other: "int | Split") -> Any:
        unsigned = self.unsigned or (isinstance(other, Split) and other.unsigned)
        pc, board = map(apply, _sides(self, unsigned), _sides(other, unsigned))
        return _agreed(pc, board, f"a comparison of {self} with {other}")

    return method


class Split:
    """A viper integer beyond 32 signed bits, as a PC holds it and as a board does."""

    def __init__(self, pc: int, board: int, unsigned: bool) -> None:
        self.pc = pc
        self.board = board
        self.unsigned = unsigned

    def __repr__(self) -> str:
        return f"{self.pc} ({self.board} on a board)"

    def __bool__(self) -> bool:
        return bool(_agreed(self.pc != 0, self.board != 0, f"the truth of {self}"))

    def __index__(self) -> int:
        return int(_agreed(self.pc, self.board, "a value"))

    def __neg__(self) -> "int | Split":
        return _join(-self.pc, -self.board, self.unsigned)

    def __invert__(self) -> "int | Split":
        return _join(~self.pc, ~self.board, self.unsigned)


for _name in ("add", "sub", "mul", "floordiv", "mod", "lshift", "rshift", "and", "or", "xor"):
    setattr(Split, f"__{_name}__", _arithmetic(getattr(operator, f"__{_name}__")))
    setattr(Split, f"__r{_name}__", _arithmetic(getattr(operator, f"__{_name}__"), swapped=True))
for _name in ("lt", "le", "eq", "ne", "ge", "gt"):
    setattr(Split, f"__{_name}__", _comparison(getattr(operator, _name)))


def word(value: Any) -> Any:
    """The result of an operation that can outgrow 32 bits."""
    if type(value) is int and not -0x8000_0000 <= value < 0x8000_0000:
        return Split(_wrap(value, 64, False), _wrap(value, 32, False), False)
    return value


def integer(value: Any) -> Any:
    if type(value) is Split:
        return _join(value.pc, value.board, False)
    return word(int(value))


def uinteger(value: Any) -> Any:
    return _join(*_sides(value, True), True)


def boxed(value: Any) -> Any:
    """A value on its way out of viper, as an argument or a result."""
    return operator.index(value) if type(value) is Split else value


def shift_count(count: Any) -> Any:
    if not 0 <= count < 32:
        raise ViperError(f"a shift by {count}: boards and PCs agree only from 0 to 31")
    return count


def load(pointer: memoryview, index: Any) -> Any:
    if not 0 <= index < len(pointer):
        raise ViperError(f"load from item {index} of a buffer of {len(pointer)} items")
    value = pointer[index]
    return value if value < 0x8000_0000 else Split(value, value - (1 << 32), False)


def store(pointer: memoryview, index: Any, value: Any, mask: int) -> None:
    if not 0 <= index < len(pointer):
        raise ViperError(f"store to item {index} of a buffer of {len(pointer)} items")
    if pointer.readonly:
        raise ViperError("store into a read-only object, which a board may keep in flash")
    if type(value) is Split:
        value = _agreed(value.pc & mask, value.board & mask, "a stored value")
    pointer[index] = value & mask
