"""Iterative deepening, time management, levels, the book, tablebases and the network files."""
