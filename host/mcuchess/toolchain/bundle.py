"""Bundle: puts all the modules into one file, under numbers and without packages.

Each file takes at least a 4 KB block of a board's flash, and each package takes heap. And no file
that an older version left behind can shadow a module in the bundle. board/bundle.py reads it.
"""

import ast
import re
import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from mcuchess.toolchain import sources
from mcuchess.toolchain.sources import Module, Modules

FILE = "firmware.bin"
TEXTS = "_txt0"  # the last entry, which is no module: see texts.py
VERSION = 3
LOADER = Module("bundle.py", (Path(__file__).with_name("board") / "bundle.py").read_text())
SCRIPTS = ("boot", "main")  # MicroPython looks for these as source, by their full names

_HEADER = struct.Struct("<4sHH")
_ENTRY_BYTES = 11
_BUCKETS = "0123456789abcdef"
_DEFLATED = b"Z"  # a .mpy file starts with M
_WINDOW_BITS = 10  # as in the loader; the window is on the heap while a module loads
_WORTH_DEFLATING = 1000  # bytes; a Pico takes 4 ms longer to load each 1,000
_RARE_COMMANDS = ("archive", "calibrate", "chesslink", "levels", "scripted", "trial")


class Names:
    """A module's number is a hash, so that the board can work it out from the name."""

    def __init__(self, modules: Iterable[str]) -> None:
        wanted = set(modules)
        self._repeats = 1  # of the name, until no two hashes are the same
        while len(set(map(self.number, wanted))) < len(wanted):
            self._repeats += 1

    def number(self, name: str) -> int:
        return zlib.crc32(name.encode() * self._repeats) & 0xFFFF

    def short(self, name: str) -> str:
        """As the index has it."""
        return f"_{self.number(name):04x}"

    def numbering(self, variable: str) -> str:
        """`number`, as an expression for the board."""
        return f"__import__('binascii').crc32({variable}.encode() * {self._repeats}) & 0xFFFF"


def _load(number: object) -> str:
    """An expression for a module. It calls `import` itself, as a helper would take more stack."""
    return f"(_m({number}) or __import__('m'))"


def relink(name: str, module: Module, modules: Modules, names: Names) -> Module:
    """The module with its imports turned to numbers, as board/bundle.py has them."""

    def bind(home: str, members: dict[str, str]) -> list[ast.stmt]:
        """Give each name that member of the module, or with "" the module itself."""
        source, lines = _load(names.number(home)), []
        if len(members) > 1:  # the last name stands for the module until its own turn
            lines, source = [f"{[*members][-1]} = {source}"], [*members][-1]
        lines += [f"{bound} = {source}.{member}".rstrip(".") for bound, member in members.items()]
        return ast.parse("\n".join(lines)).body

    class Relinker(ast.NodeTransformer):
        def generic_visit(self, node: ast.AST) -> ast.AST:
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = _merged(body)
            return super().generic_visit(node)

        def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
            statements: list[ast.stmt] = []
            for one in node.names:
                ours, whole = one.name in modules, {one.asname or one.name: ""}
                statements += bind(one.name, whole) if ours else [ast.Import([one])]
            return statements

        def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
            homes: dict[str, dict[str, str]] = {}
            for one in node.names:
                home, member = sources.origin(node, one, modules)
                homes.setdefault(home, {})[one.asname or one.name] = member
            if homes.keys() - modules.keys():
                return [node]
            return [line for home, members in homes.items() for line in bind(home, members)]

        def visit_Name(self, node: ast.Name) -> ast.expr:
            return ast.Constant(names.number(name)) if node.id == "__name__" else node

        def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
            """`heap.module`, which imports by a name that it is given."""
            match node.body:
                case [ast.Expr(ast.Call(ast.Name("__import__"), [ast.Name(variable)])), _]:
                    node.body = ast.parse(f"return {_load(names.numbering(variable))}").body
                    return node
            return self.generic_visit(node)

    text = ast.unparse(Relinker().visit(ast.parse(module.text)))
    last = f"_m({names.number(name)}, __name__)"
    return Module(module.path, f"{text}\n{last}")


def _merged(body: list[ast.stmt]) -> list[ast.stmt]:
    """With one statement for each run of imports from the same module."""
    merged: list[ast.stmt] = []
    for node in body:
        match merged[-1:], node:
            case [ast.ImportFrom(source, names)], ast.ImportFrom() if node.module == source:
                names += node.names
            case _:
                merged.append(node)
    return merged


def file_of(module: Module) -> ast.expr:
    """What `__file__` would be, if the module were a file beside the bundle."""
    return ast.parse(f"__import__('bundle').ROOT + {module.path!r}", mode="eval").body


def script(number: int) -> bytes:
    return f"import bundle\n\nwith bundle.Mounted({number}):\n    __import__('m')\n".encode()


def deflated(name: str, mpy: bytes) -> bytes:
    """A module as it is stored. Small ones and most commands load too often to be slowed."""
    often = name.startswith("console.commands") and name.rpartition(".")[2] not in _RARE_COMMANDS
    if len(mpy) < _WORTH_DEFLATING or often:
        return mpy
    return _DEFLATED + zlib.compress(mpy, 9, -_WINDOW_BITS)


def pack(mpy_files: Mapping[str, bytes], texts: bytes = b"") -> bytes:
    """The bundle of these files, which are given by their short names."""
    mpy_files = {**mpy_files, TEXTS: texts} if texts else mpy_files
    size = _ENTRY_BYTES * max(Counter(name[-1] for name in mpy_files).values(), default=0)
    offset, buckets = _HEADER.size + size * len(_BUCKETS), dict.fromkeys(_BUCKETS, "")
    for name, data in mpy_files.items():
        buckets[name[-1]] += f"{name}{offset:06x}"
        offset += len(data)
    index = "".join(bucket.ljust(size) for bucket in buckets.values())
    return b"".join([_HEADER.pack(b"MCUP", VERSION, size), index.encode(), *mpy_files.values()])


def unpack(bundle: bytes) -> dict[str, bytes]:
    index = bundle[_HEADER.size :][: _HEADER.unpack_from(bundle)[2] * len(_BUCKETS)].decode()
    entries = sorted((int(at, 16), name) for name, at in re.findall(r"(_\w{4})(\w{6})", index))
    ends = [*(at for at, _ in entries[1:]), len(bundle)]
    stored = {name: bundle[at:end] for (at, name), end in zip(entries, ends, strict=True)}
    return {
        name: zlib.decompress(data[1:], -_WINDOW_BITS) if data.startswith(_DEFLATED) else data
        for name, data in stored.items()
        if name != TEXTS
    }
