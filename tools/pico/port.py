"""Puts the emulated board's USB serial on a pty, where pyserial and mpremote see a real port."""

import os
import select
import threading
import time
import tty
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from tools.pico.board import Pico

_SLICE_SECONDS = 0.005


@contextmanager
def serve(pico: Pico) -> Iterator[str]:
    """Run the board freely, never ahead of the real clock; yields the port's path.

    The board belongs to another thread until the block ends.
    """
    board_end, port = os.openpty()
    tty.setraw(port)
    os.set_blocking(board_end, False)
    ending = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        relay = pool.submit(_relay, pico, board_end, ending)
        try:
            yield os.ttyname(port)
        finally:
            ending.set()
            relay.result()
            os.close(port)
            os.close(board_end)


def _relay(pico: Pico, board_end: int, ending: threading.Event) -> None:
    unsent = b""
    while not ending.is_set():
        began, board_began = time.monotonic(), pico.seconds
        pico.advance(_SLICE_SECONDS)
        if unsent := unsent + pico.read():
            with suppress(BlockingIOError):
                unsent = unsent[os.write(board_end, unsent) :]
        ahead = (pico.seconds - board_began) - (time.monotonic() - began)
        if select.select([board_end], [], [], max(ahead, 0))[0]:
            pico.send(os.read(board_end, 4096))
