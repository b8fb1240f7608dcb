"""Text files as people save them: any line end, a BOM, Latin-1 or UTF-16, gzipped or not."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from mcuchess.problems import Problem

LONGEST_LINE = 1_000_000
ARCHIVES = {
    b"PK\x03\x04": "zip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"BZh9": "bzip2",
    b"7z\xbc\xaf": "7z",
}
# What word processors and web pages make of a keyboard's characters.
PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u00a0\u202f", " ")
    | dict.fromkeys("\ufeff\u200b\x00\x1a", "")
)


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are, in chess files, Latin-1 or its Windows superset."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-text", _as_windows_text)


def read_lines(path: Path) -> Iterator[str]:
    """Stream a file's lines, without their ends."""
    with open(path, "rb") as file:
        magic = file.peek(4)[:4]
        if magic in ARCHIVES:
            raise Problem(f"{path} is a {ARCHIVES[magic]} archive", "Unpack it first.")
        try:
            stream = gzip.GzipFile(fileobj=file) if magic.startswith(b"\x1f\x8b") else file
            encoding = _encoding(stream.peek(4)[:4])
            text = io.TextIOWrapper(cast(BinaryIO, stream), encoding, "windows-text")
            while line := text.readline(LONGEST_LINE):
                if len(line) == LONGEST_LINE:
                    raise Problem(f"{path} has a line of more than {LONGEST_LINE:,} characters")
                yield line.rstrip("\n").lstrip("\ufeff")
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise Problem(f"{path} is a damaged gzip file: {error}") from error


def _encoding(start: bytes) -> str:
    if start.startswith(codecs.BOM_UTF16_LE) or start[1::2] == b"\0\0":
        return "utf-16-le"
    if start.startswith(codecs.BOM_UTF16_BE) or start[::2] == b"\0\0":
        return "utf-16-be"
    return "utf-8"


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that a crash leaves the old text or the new."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout; a folder raises.
        path.write_text(text, encoding="utf-8")
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(target)
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


def printable(text: str) -> str:
    """Blank the control characters, with which a file could steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
