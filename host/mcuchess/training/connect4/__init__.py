"""Trains the Connect Four network by self-play."""
