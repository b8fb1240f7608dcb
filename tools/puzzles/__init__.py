"""Finds, proves and rates the shipped puzzles."""
