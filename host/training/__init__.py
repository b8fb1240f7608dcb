"""Makes the networks and the book that the firmware loads."""


class TrainingError(Exception):
    """Something that the user can put right; the command prints it without a traceback."""
