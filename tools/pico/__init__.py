"""An emulated Raspberry Pi Pico that boots the official MicroPython image."""

from tools.pico.board import Pico
from tools.pico.emulated import BoardError, Edge
from tools.pico.port import serve

__all__ = ["BoardError", "Edge", "Pico", "serve"]
