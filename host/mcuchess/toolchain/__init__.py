"""Turns the firmware's source into what a board or the simulator loads."""
