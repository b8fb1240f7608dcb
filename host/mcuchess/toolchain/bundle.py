"""Bundle: puts all the modules into one file, under short names and without packages.

Each file takes at least a 4 KB block of a board's flash, and each package takes heap. And no file
that an older version left behind can shadow a module in the bundle. board/bundle.py reads it.
"""

import ast
import struct
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from mcuchess.toolchain import sources
from mcuchess.toolchain.sources import Module, Modules

FILE = "firmware.bin"
TEXTS = "_text"  # the last entry, which is no module: see texts.py
VERSION = 2
LOADER = Module("bundle.py", (Path(__file__).with_name("board") / "bundle.py").read_text())
SCRIPTS = ("boot", "main")  # MicroPython looks for these as source, by their full names

_HEADER = struct.Struct("<4sHH")
_ENTRY_BYTES = 11
_DEFLATED = b"Z"  # a .mpy file starts with M
_WINDOW_BITS = 10  # as in the loader; the window is on the heap while a module loads
_WORTH_DEFLATING = 1000  # bytes; a Pico takes 4 ms longer to load each 1,000


class Names:
    """A module's short name is a hash, so that the board can work it out from the long one."""

    def __init__(self, modules: Iterable[str]) -> None:
        wanted = set(modules)
        self._repeats = 1  # of the name, until no two hashes are the same
        while len(set(map(self.short, wanted))) < len(wanted):
            self._repeats += 1

    def short(self, name: str) -> str:
        return f"_{zlib.crc32(name.encode() * self._repeats) & 0xFFFF:04x}"

    def shortening(self, variable: str) -> list[ast.stmt]:
        """The same, as code for the board."""
        repeated = f"{variable}.encode() * {self._repeats}"
        code = f"from binascii import crc32\n{variable} = '_%04x' % (crc32({repeated}) & 0xFFFF)"
        return ast.parse(code).body


def relink(module: Module, modules: Modules, names: Names) -> Module:
    """The module with its imports turned to the short names."""

    class Relinker(ast.NodeTransformer):
        def visit_Import(self, node: ast.Import) -> ast.AST:
            for one in node.names:
                if one.name in modules:
                    one.name, one.asname = names.short(one.name), one.asname or one.name
            return node

        def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
            statements: list[ast.stmt] = []
            members = []
            for one in node.names:
                home, member = sources.origin(node, one, modules)
                if member:
                    members.append(one)
                else:
                    whole = ast.alias(names.short(home), one.asname or one.name)
                    statements.append(ast.Import([whole]))
            source = names.short(node.module) if node.module in modules else node.module
            return statements + ([ast.ImportFrom(source, members, 0)] if members else [])

        def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
            """A function that imports by a name which it is given first shortens that."""
            self.generic_visit(node)
            for part in ast.walk(node):
                match part:
                    case ast.Call(ast.Name("__import__"), [ast.Name(variable)]):
                        node.body[:0] = names.shortening(variable)
                        break
            return node

    return Module(module.path, ast.unparse(Relinker().visit(ast.parse(module.text))))


def file_of(module: Module) -> ast.expr:
    """What `__file__` would be, if the module were a file beside the bundle."""
    return ast.parse(f"__import__('bundle').ROOT + {module.path!r}", mode="eval").body


def script(short_name: str) -> bytes:
    return f'import bundle\n\nbundle.run("{short_name}")\n'.encode()


def deflated(name: str, mpy: bytes) -> bytes:
    """A module as it is stored. Small ones and commands are loaded too often to be slowed."""
    if len(mpy) < _WORTH_DEFLATING or name.startswith("console.commands"):
        return mpy
    return _DEFLATED + zlib.compress(mpy, 9, -_WINDOW_BITS)


def pack(mpy_files: Mapping[str, bytes], texts: bytes = b"") -> bytes:
    """The bundle of these files, which are given by their short names."""
    mpy_files = {**mpy_files, TEXTS: texts} if texts else mpy_files
    offset, index = _HEADER.size + _ENTRY_BYTES * len(mpy_files), ""
    for name, data in mpy_files.items():
        index += f"{name}{offset:06x}"
        offset += len(data)
    header = _HEADER.pack(b"MCUP", VERSION, len(index))
    return b"".join([header, index.encode(), *mpy_files.values()])


def unpack(bundle: bytes) -> dict[str, bytes]:
    index = bundle[_HEADER.size :][: _HEADER.unpack_from(bundle)[2]].decode()
    entries = [index[at : at + _ENTRY_BYTES] for at in range(0, len(index), _ENTRY_BYTES)]
    offsets = [*(int(entry[5:], 16) for entry in entries), len(bundle)]
    stored = {entry[:5]: bundle[offsets[n] : offsets[n + 1]] for n, entry in enumerate(entries)}
    return {
        name: zlib.decompress(data[1:], -_WINDOW_BITS) if data.startswith(_DEFLATED) else data
        for name, data in stored.items()
        if name != TEXTS
    }
