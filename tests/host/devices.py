"""Stand-ins for what is on the other end of a serial port."""

import os
import select

from tools.cable import Pty

BANNER = "mcuchess 0.2.0 protocol 1 micropython 1.29.0 chip rp2040 profile none mode chess"


class Device(Pty):
    """Gives each line that arrives to `answer`, and sends back the text that it returns."""

    def __init__(self, answer):
        self.answer = answer
        self.received = []

    def say(self, text):
        os.write(self.end, text.replace("\n", "\r\n").encode("latin-1"))

    def serve(self):
        unended = b""
        while self.open:
            if select.select([self.end], [], [], 0.02)[0]:
                *lines, unended = (
                    (unended + os.read(self.end, 4096)).replace(b"\x04", b"\x04\n").split(b"\n")
                )
                for line in filter(None, (line.decode().strip() for line in lines)):
                    self.received.append(line)
                    self.say(self.answer(line))


def firmware(line, banner=BANNER):
    """Just enough to shake hands."""
    replies = {"version": f"version {banner}\n", "get echo": "echo off\n"}
    return replies.get(line, "") + "ok\n"
