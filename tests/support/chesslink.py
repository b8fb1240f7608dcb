"""A chess app's side of the ChessLink protocol, written from the protocol's description."""

import functools
import operator
import os
import select

import chess

TIMEOUT = 120
REPLY_BYTES = {"s": 67, "v": 7, "w": 7, "r": 7, "l": 3, "x": 3}


def checked(text):
    return f"{text}{functools.reduce(operator.xor, text.encode()):02X}"


def message(text, parity=True):
    data = checked(text).encode()
    return bytes(b | 128 * (b.bit_count() % 2 == 0) for b in data) if parity else data


def lights(codes, turned=False):
    """The L command that lights each square's corners. LED 1 is at a8, 9 at a1, and 73 at h8."""
    leds = [0] * 81
    for name, code in codes.items():
        square = chess.parse_square(name)
        square = 63 - square if turned else square
        for file in (0, 1):
            for row in (7, 8):
                leds[9 * (square % 8 + file) + row - square // 8] = code
    return "L20" + bytes(leds).hex().upper()


def changes(now, wanted):
    """Codes for the squares that differ: those to be emptied blink first."""
    return {
        chess.square_name(at): 0x0F if wanted.piece_at(at) else 0xF0
        for at in chess.SQUARES
        if now.piece_at(at) != wanted.piece_at(at)
    }


def status(board):
    return "s" + str(board).replace(" ", "").replace("\n", "")


def replies(data):
    """The whole replies, without their checksums, and the rest. Capitals between are an echo."""
    found = []
    while data:
        size = REPLY_BYTES.get(chr(data[0] & 127), 1)
        if len(data) < size:
            break
        text, data = bytes(byte & 127 for byte in data[:size]).decode(), data[size:]
        if size > 1:
            assert text == checked(text[:-2])
            found.append(text[:-2])
    return found, data


class App:
    """On a simulated board's port."""

    def __init__(self, path, parity=True):
        self.port = os.open(path, os.O_RDWR | os.O_NOCTTY)
        self.parity = parity
        self.raw = self._unread = b""

    def close(self):
        os.close(self.port)

    def write(self, data):
        os.write(self.port, data)

    def take(self, seconds=0):
        """What has arrived."""
        data = b""
        while select.select([self.port], [], [], 0 if data else seconds)[0]:
            data += os.read(self.port, 4096)
        self.raw += data
        return data

    def heard(self, seconds=0):
        found, self._unread = replies(self._unread + self.take(seconds))
        return found

    def until(self, start):
        """The latest reply that starts so, once there is one."""
        while not (found := [reply for reply in self.heard() if reply.startswith(start)]):
            assert select.select([self.port], [], [], TIMEOUT)[0], f"no reply {start}"
        return found[-1]

    def lines(self):
        """The board's own protocol, up to an `ok`."""
        data = b""
        while b"ok\r\n" not in data:
            more = self.take(TIMEOUT)
            assert more, data
            data += more
        return data

    def ask(self, text):
        self.heard()
        self.write(message(text, self.parity))
        return self.until(text[0].lower())
