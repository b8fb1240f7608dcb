"""The board as a UCI engine, for other chess software."""

from mcuchess import aliases

__getattr__ = aliases.left_behind(__name__)
