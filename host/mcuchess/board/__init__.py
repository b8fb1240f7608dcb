"""A real board: its port, the handshake, and its files."""
