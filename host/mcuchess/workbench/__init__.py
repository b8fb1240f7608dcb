"""Octavius's workbench: networks and training sets that are kept, and training in a process."""
