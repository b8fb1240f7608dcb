"""Octavius's workbench. Like the rest of Study, it is closed during an online game."""
