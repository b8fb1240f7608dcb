"""Writing to a file that the user has named, without losing what it holds."""

import argparse
import json
import re
from collections.abc import Callable
from pathlib import Path

from mcuchess.problems import Problem

MOST_BYTES = 1_000_000  # No command's own output is longer.
HEAD_BYTES = 4096
NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def add_force_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace a file that this command did not write"
    )


def check_output(path: Path, what: str, is_own: Callable[[bytes], bool], force: bool) -> None:
    """Refuse to replace a file, unless it is empty or `is_own` knows its contents as `what`."""
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise Problem(f"cannot write {path}: it is a folder, or its folder does not exist")
    if force or not path.is_file() or not (size := path.stat().st_size):
        return
    if size > MOST_BYTES or not is_own(path.read_bytes()):
        raise Problem(
            f"{path} exists, and is not {what} that this command wrote",
            "Choose another name, or add --force to replace it.",
        )


def append_text(path: Path, text: str) -> None:
    """Add a paragraph in the file's own encoding: all of it, or nothing."""
    is_new = not path.exists()
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, 2)
        file.seek(0)
        data = _encoded_like(file.read(HEAD_BYTES), size, text) if size else text.encode()
        if data is None:
            raise Problem(f"{path} is not plain text, so nothing can be added to it")
        try:
            while data:
                data = data[file.write(data) :]
        except OSError as error:
            file.truncate(size)
            file.close()
            if is_new:
                path.unlink()
            raise Problem(f"cannot write {path}: {error.strerror}") from error


def _encoded_like(head: bytes, size: int, text: str) -> bytes | None:
    """None if the file is compressed, binary or cut in the middle of a character."""
    encoding = json.detect_encoding(head).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):  # Without its order, the text would get a second BOM.
        encoding += "-le" if head.startswith(b"\xff") else "-be"
    if size % len(" ".encode(encoding)) or NOT_TEXT.search(head.decode(encoding, "replace")):
        return None
    return f"\n\n{text}".encode(encoding)
