"""The archive's files: numbered records, packed so that few of littlefs's blocks hold many.

A segment, archive/NUMBER, is named by its first record and fills at most one block:

    MCUA | version:1 | the archive's id:6
    size:2 | CRC-32 of number and data:4 | number:4 | data        for each record, little-endian

Only the newest is ever written, under a temporary name and then renamed, so a power cut leaves it
with or without the new record. Numbers only rise. A PC fetches in their order, so one number says
which records it has, and the oldest segment is always the first to go.
"""

import os
import struct
from binascii import crc32, hexlify, unhexlify

from micropython import const

from base import storage
from base.events import NOTICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from base.types import Report

    Record = tuple[int, bytes]  # number and data

_FOLDER = "archive"
_TEMPORARY = "archive/new"
_MAGIC = b"MCUA\x01"
_MARKS_VERSION = const(1)
_HEADER = const(11)
_FRAME = const(10)
_BLOCK = const(4096)
_SPAN = const(10_000)  # more numbers than a segment can have used up
_ENOSPC = const(28)

# In blocks. The firmware's budget is 748 KB; the folder takes two more, and the temporary file one.
_NOT_OURS = const(187 + 3)
_FEWEST_SEGMENTS = const(22)  # what that leaves of a Pico W
_MOST_SEGMENTS = const(96)  # littlefs spreads the wear only over free blocks, so a Pico keeps 70
_KEPT_FREE = const(5)  # for the game in progress to grow, and for the next copy of any record


class Archive:
    def __init__(self) -> None:
        names = os.listdir(_FOLDER) if _FOLDER in os.listdir() else []
        self.segments = sorted([int(name) for name in names if name.isdigit()])
        self.id = ""  # tells this archive's numbers from those of any other, or of an erased one
        for segment in reversed(self.segments):
            with open(_path(segment), "rb") as file:
                header = file.read(_HEADER)
            if len(header) == _HEADER and header.startswith(_MAGIC):
                self.id = hexlify(header[len(_MAGIC) :]).decode()
                break
        self._newest: Record | None = None
        self._size = 0  # of its segment
        # A PC has all records up to `fetched`. `_warned` is the segment that was said to go next.
        self.fetched = self._warned = 0
        marks = storage.load("archive")
        if marks and marks[0] == _MARKS_VERSION and marks[1][0] == self.id:
            self.fetched, self._warned = marks[1][1:]

    def records(self, segment: int) -> Iterator[Record]:
        """To be read to its end, which closes the file."""
        with open(_path(segment), "rb") as file:
            yield from _walk(file, segment)

    def after(self, number: int) -> Record | None:
        """The oldest record with a higher number."""
        passed = len([segment for segment in self.segments if segment <= number + 1])
        for segment in self.segments[max(0, passed - 1) :]:
            with open(_path(segment), "rb") as file:
                for record in _walk(file, segment):
                    if record[0] > number:
                        return record
        return None

    def newest(self) -> Record | None:
        """None also if the last segment cannot be read."""
        if not self._newest:
            self._size = _HEADER
            for segment in self.segments[-1:]:
                for record in self.records(segment):
                    self._newest, self._size = record, self._size + _FRAME + len(record[1])
        return self._newest

    def last(self) -> int:
        """The highest number that may have been given out."""
        newest, unreadable = self.newest(), self.segments[-1] + _SPAN if self.segments else 0
        return max(self.fetched, newest[0] if newest else unreadable)

    def append(self, data: bytes, supersedes: bool = False) -> None:
        """Add a record after the newest, or if it fits there, in its place. Raises OSError."""
        newest, record = self.newest(), (self.last() + 1, data)
        gone = newest if supersedes else None
        size = self._size + len(data) + (-len(gone[1]) if gone else _FRAME)
        fits = newest and size <= _BLOCK and record[0] - self.segments[-1] < _SPAN
        self.id, self._newest = self.id or hexlify(os.urandom(6)).decode(), None
        while True:
            try:
                return self._write(self.segments[-1] if fits else record[0], record, gone)
            except OSError as error:
                if error.args[0] != _ENOSPC or not self._may_drop():
                    raise
                self.drop()

    def trim(self) -> str:
        """Drop what there is no room for. Gives a warning if no PC has the games that go next."""
        _, block, blocks, free = os.statvfs(_FOLDER)[:4]
        free *= free <= blocks  # littlefs may count a block twice, and so wrap below zero
        share = min(max(blocks * block // _BLOCK - _NOT_OURS, _FEWEST_SEGMENTS), _MOST_SEGMENTS)
        room = min(share - len(self.segments), free * block // _BLOCK - _KEPT_FREE)
        while room < 0 and self._may_drop():
            self.drop()
            room += 1
        if room > 1 or len(self.segments) < 2 or self.oldest_is_fetched():
            return ""
        if self._warned != self.segments[0]:
            self.mark(self.fetched, self.segments[0])
        return "the archive is nearly full: connect a PC, or its oldest games will be dropped"

    def mark(self, fetched: int, warned: int = 0) -> None:
        storage.save("archive", _MARKS_VERSION, [self.id, fetched, warned])
        self.fetched, self._warned = fetched, warned

    def oldest_is_fetched(self) -> bool:
        segments = self.segments
        return self.fetched >= (segments[1] - 1 if segments[1:] else self.last())

    def drop(self) -> None:
        with storage.guard:
            os.remove(_path(self.segments.pop(0)))

    def _may_drop(self) -> bool:
        segments = self.segments
        return len(segments) > 1 and (self._warned == segments[0] or self.oldest_is_fetched())

    def _write(self, segment: int, record: Record, gone: Record | None) -> None:
        """The segment's records are copied one at a time, since the heap may have no 4 KB."""
        with storage.guard:
            if _FOLDER not in os.listdir():
                os.mkdir(_FOLDER)
            with open(_TEMPORARY, "wb") as file:
                file.write(_MAGIC + unhexlify(self.id))
                if segment in self.segments:
                    with open(_path(segment), "rb") as old:
                        for earlier in _walk(old, segment):
                            if earlier != gone:
                                _put(file, *earlier)
                _put(file, *record)
            os.rename(_TEMPORARY, _path(segment))
        if segment not in self.segments:
            self.segments.append(segment)


def _walk(file: BinaryIO, segment: int) -> Iterator[Record]:
    """The records that are whole. After a damaged one, the next is sought a byte at a time."""
    at = _HEADER if file.read(_HEADER).startswith(_MAGIC) else _BLOCK
    while at < _BLOCK and len(frame := file.read(_FRAME)) == _FRAME:
        size, checksum, number = struct.unpack("<HII", frame)
        data = file.read(size) if size < _BLOCK and 0 <= number - segment < _SPAN else b""
        if data and crc32(data, crc32(frame[6:])) == checksum:
            at += _FRAME + size
            yield number, data
        else:
            at = file.seek(at + 1)


def _put(file: BinaryIO, number: int, data: bytes) -> None:
    file.write(
        struct.pack("<HII", len(data), crc32(data, crc32(struct.pack("<I", number))), number)
    )
    file.write(data)


def give_way(error: OSError, report: Report) -> bool:
    """Another record could not be written. If the flash is full, free a block of the archive's."""
    if error.args[0] != _ENOSPC:
        return False
    archive = Archive()
    if not archive.segments:
        return False
    if not archive.oldest_is_fetched():
        warning = "the flash is full, so the archive's oldest games must go, though no PC has them"
        report("note storage " + warning, NOTICE, warning)
    archive.drop()
    return True


def _path(segment: int) -> str:
    return "%s/%d" % (_FOLDER, segment)
