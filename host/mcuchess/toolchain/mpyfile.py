"""Reads a version 6 .mpy file, for the budgets and the profiler, and puts machine code in one."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

_HEADER = b"M\x06"
_HAS_ARCH_FLAGS = 0x40

# Constants: those below _STR are their type byte alone.
_STR, _BYTES, _TUPLE = 5, 6, 10

# A function opens with one number: length << 3 | _HAS_CHILDREN | kind.
_BYTECODE, _NATIVE, _VIPER, _ASSEMBLER = range(4)
_HAS_CHILDREN = 4
_NUMBERS_AFTER_CODE = {_BYTECODE: 0, _NATIVE: 1, _VIPER: 1, _ASSEMBLER: 3}

Constant = bytes | tuple["Constant", ...] | None  # None for one that takes no heap of its own


@dataclass
class Function:
    native: bool
    code: bytes
    children: list["Function"] = field(default_factory=list)

    def family(self) -> list["Function"]:
        """This and all within it, in source order."""
        return [self, *(inner for child in self.children for inner in child.family())]


@dataclass
class Contents:
    names: list[bytes]  # empty for one that every MicroPython has
    constants: list[Constant]
    module: Function


def read(mpy: bytes) -> Contents:
    if not mpy.startswith(_HEADER):
        raise ValueError("not a version 6 .mpy file")
    stream = io.BytesIO(mpy[4:])
    if mpy[2] & _HAS_ARCH_FLAGS:
        _number(stream)
    names, constants = range(_number(stream)), range(_number(stream))
    return Contents(
        [_name(stream) for _ in names], [_constant(stream) for _ in constants], _function(stream)
    )


def native_functions(mpy: bytes) -> list[bytes]:
    """The machine code of each viper, native or assembler function, in source order."""
    return [function.code for function in read(mpy).module.family() if function.native]


def with_machine_code(mpy: bytes, code: bytes) -> bytes:
    """A module of one viper function, with this code in the function's place."""
    (old,) = native_functions(mpy)
    before, after = mpy.split(_encode(len(old) << 3 | _VIPER) + old)
    return before + _encode(len(code) << 3 | _VIPER) + code + after


def with_strings(mpy: bytes, replacements: Mapping[str, str]) -> bytes:
    """The module with other texts in place of these string constants."""
    for old, new in replacements.items():
        mpy = mpy.replace(_string(old), _string(new))
        if old.encode() in mpy:
            raise ValueError(f"{old!r} is not a constant by itself")
    return mpy


def with_names(mpy: bytes, more: Iterable[bytes]) -> bytes:
    """The module with these at the end of its table of qstrs, so that loading it interns them."""
    stream = io.BytesIO(mpy)
    stream.seek(4)
    if mpy[2] & _HAS_ARCH_FLAGS:
        _number(stream)
    header, count = mpy[: stream.tell()], _number(stream)
    start = stream.tell()
    _number(stream)
    added = sorted(set(more) - {_name(stream) for _ in range(count)} - {b""})
    table = b"".join(_encode(len(name) << 1) + name + b"\0" for name in added)
    end = stream.tell()
    return header + _encode(count + len(added)) + mpy[start:end] + table + mpy[end:]


def _string(text: str) -> bytes:
    return bytes([_STR]) + _encode(len(text.encode())) + text.encode() + b"\0"


def _number(stream: io.BytesIO) -> int:
    """Seven bits to a byte, high bits first; the top bit says that more follow."""
    value = 0
    while (byte := stream.read(1)[0]) & 0x80:
        value = value << 7 | byte & 0x7F
    return value << 7 | byte


def _encode(number: int) -> bytes:
    shifts = reversed(range(7, number.bit_length(), 7))
    return bytes([*(number >> shift & 0x7F | 0x80 for shift in shifts), number & 0x7F])


def _name(stream: io.BytesIO) -> bytes:
    length, built_in = divmod(_number(stream), 2)
    return b"" if built_in else stream.read(length + 1)[:-1]


def _constant(stream: io.BytesIO) -> Constant:
    kind = stream.read(1)[0]
    if kind == _TUPLE:
        return tuple(_constant(stream) for _ in range(_number(stream)))
    if kind < _STR:
        return None
    data = stream.read(_number(stream) + (kind in (_STR, _BYTES)))
    return data if kind in (_STR, _BYTES) else None


def _function(stream: io.BytesIO) -> Function:
    opening = _number(stream)
    function = Function(opening & 3 != _BYTECODE, stream.read(opening >> 3))
    for _ in range(_NUMBERS_AFTER_CODE[opening & 3]):
        _number(stream)
    if opening & _HAS_CHILDREN:
        function.children = [_function(stream) for _ in range(_number(stream))]
    return function
