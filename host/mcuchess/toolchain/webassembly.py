"""Calls the kernels as compiled to WebAssembly, which any PC runs at nearly its own speed."""

import struct

import wasmtime

_PAGE = 0x10000
_ALIGNMENT = 16
_NOTHING, _BOOL = range(2)  # types of a result, as in prelude.h


class Kernels:
    """WebAssembly sees only its own memory, so each call copies its buffers there and back."""

    def __init__(self, code: bytes) -> None:
        self._store = store = wasmtime.Store()
        exports = wasmtime.Instance(store, wasmtime.Module(store.engine, code), []).exports(store)
        entry, memory = exports["entry"], exports["memory"]
        assert isinstance(entry, wasmtime.Func) and isinstance(memory, wasmtime.Memory)
        self._entry, self._memory = entry, memory
        self._start = memory.data_len(store)  # beyond its stack
        self._room = memoryview(b"")

    def __call__(self, *arguments: int | bytearray) -> int | bool | None:
        words: list[int] = []
        placed: dict[int, tuple[int, memoryview]] = {}  # a buffer may be given twice
        end = 4 * len(arguments)
        for argument in arguments:
            if isinstance(argument, int):
                words.append(argument & 0xFFFFFFFF)
                continue
            if id(argument) not in placed:
                end += -end % _ALIGNMENT
                placed[id(argument)] = end, (view := memoryview(argument).cast("B"))
                end += len(view)
            words.append(self._start + placed[id(argument)][0])

        room = self._room if end <= len(self._room) else self._grow(end)
        struct.pack_into(f"<{len(words)}I", room, 0, *words)
        for at, view in placed.values():
            room[at : at + len(view)] = view
        result: int = self._entry(self._store, self._start)
        for at, view in placed.values():
            if not view.readonly:
                view[:] = room[at : at + len(view)]
        return None if room[0] == _NOTHING else bool(result) if room[0] == _BOOL else result

    def _grow(self, size: int) -> memoryview:
        self._memory.grow(self._store, (size - len(self._room)) // _PAGE + 1)
        self._room = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")[self._start :]
        return self._room
