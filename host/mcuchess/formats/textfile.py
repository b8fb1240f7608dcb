"""Text files as people save them: any line end, a BOM, Latin-1 or UTF-16, perhaps compressed."""

import bz2
import contextlib
import gzip
import io
import json
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from mcuchess.problems import Problem

LONGEST_LINE = 1_000_000
ARCHIVES = {b"7z\xbc\xaf": "7z", b"Rar!": "RAR"}
COMPRESSIONS = {
    "gzip": (b"\x1f\x8b",),
    "bzip2": tuple(b"BZh%d" % level for level in range(1, 10)),
    "xz": (b"\xfd7zX",),
    "zip": (b"PK\x03\x04", b"PK\x05\x06"),  # The second is an empty one.
    "zstd": (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),  # The second starts what pzstd writes.
}
CHESS_SUFFIXES = (".pgn", ".epd", ".fen", ".csv")
# What word processors and web pages make of a keyboard's characters.
PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u00a0\u202f", " ")
    | dict.fromkeys("\ufeff\u200b\x00\x1a", "")
)


def read_lines(path: Path) -> Iterator[str]:
    """Stream a file's lines, without their ends.

    Each is decoded by itself, because a collection of games may mix UTF-8 and Latin-1.
    """
    with open(path, "rb") as file:
        magic = file.peek(4)[:4]
        if magic in ARCHIVES:
            raise Problem(f"{path} is a {ARCHIVES[magic]} archive", "Unpack it first.")
        kind = next((kind for kind, starts in COMPRESSIONS.items() if magic.startswith(starts)), "")
        with _decompressing(path, kind) as library:
            if kind == "zip":
                yield from _zipped_lines(path, zipfile.ZipFile(file))
            else:
                yield from _lines(path, library.open(file) if kind else file)


@contextlib.contextmanager
def _decompressing(path: Path, kind: str) -> Iterator[Any]:
    """Gives the library that opens that kind, and words its complaints."""
    library: Any = {"gzip": gzip, "bzip2": bz2, "xz": lzma}.get(kind)
    damage: tuple[type[Exception], ...] = ()
    if kind:
        damage = EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile
        damage += (NotImplementedError,)  # A zip's version or method.
    if kind == "zstd":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        library, damage = zstd, (*damage, zstd.ZstdError)
    try:
        yield library
    except UnicodeError as error:
        raise Problem(f"{path} is not text, or is cut short") from error
    except damage as error:
        raise Problem(f"{path} is a damaged {kind} file: {printable(str(error))}") from error


def _zipped_lines(path: Path, archive: zipfile.ZipFile) -> Iterator[str]:
    """Its only file, or else its chess files one after another. A Mac adds hidden ones."""
    files = [one for one in archive.infolist() if not one.is_dir()]
    files = [one for one in files if not PurePosixPath(one.filename).name.startswith(".")]
    if len(files) > 1:
        files = [one for one in files if one.filename.lower().endswith(CHESS_SUFFIXES)]
    kinds = sorted({PurePosixPath(one.filename).suffix.lower() for one in files})
    if len(kinds) != 1:
        held = f"both {' and '.join(kinds)} files" if kinds else "no PGN, EPD or CSV file"
        raise Problem(f"{path} is a zip archive with {held}", "Unpack it, and name one file.")
    for count, one in enumerate(files):
        try:
            stream = archive.open(one)
        except (RuntimeError, ValueError) as error:
            why = "is encrypted" if one.flag_bits & 1 else f"cannot be read: {error}"
            raise Problem(printable(f"{path}: {one.filename} {why}"), "Unpack it first.") from error
        yield from [""] * bool(count)
        yield from _lines(path, stream)


def _lines(path: Path, stream: IO[bytes]) -> Iterator[str]:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    utf = json.detect_encoding(buffered.peek(4)[:4])  # Line ends differ between them.
    with io.TextIOWrapper(buffered, utf, "surrogateescape") as text:
        while line := text.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise Problem(f"{path} has a line of more than {LONGEST_LINE:,} characters")
            line = line.rstrip("\n\x1a")
            yield line if line.isascii() else _decoded(line)


def _decoded(line: str) -> str:
    from ftfy import guess_bytes  # Slow to load, and most files never need it.

    return guess_bytes(line.encode(errors="surrogateescape"))[0].lstrip("\ufeff")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.replace("\n", os.linesep).encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Replace a file atomically, so that a crash leaves the old contents or the new."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout; a folder raises.
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(target)
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


def printable(text: str) -> str:
    """Blank the control characters, with which a file could steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
