"""The board as a UCI engine, for other chess software."""
