"""Standard input as lines, read on a thread so that waiting for one holds nothing else up."""

import contextlib
import os
import queue
import re
import sys
import threading
from collections.abc import Iterator

LONGEST_BYTES = 1024  # Enough for the board to refuse the line; more would only take longer.
LINE_END = re.compile(rb"\r\n?|\n|(?<=\x03)")  # Ctrl-C waits for no Enter.


class StdinReader:
    def __init__(self) -> None:
        self.ended = False  # The input has, though lines may still be waiting.
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def listen(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()

    def __iter__(self) -> Iterator[bytes]:
        while (line := self._lines.get()) is not None:
            yield line

    def close(self) -> None:
        """End the iteration, from any thread."""
        self._lines.put(None)

    def _read(self) -> None:
        # Not through sys.stdin, whose lock this thread would hold when the program ends.
        unended = b""
        with contextlib.suppress(OSError):
            while data := os.read(sys.stdin.fileno(), 65_536):
                *lines, unended = (line[:LONGEST_BYTES] for line in LINE_END.split(unended + data))
                for line in lines:
                    self._lines.put(line)
        self.ended = True
        if unended:
            self._lines.put(unended)
        self.close()
