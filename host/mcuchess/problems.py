"""The exceptions that the command line turns into a message."""


class Problem(Exception):
    """Something that the user can mend: what is wrong, and what to do about it."""

    def __init__(self, fault: str, remedy: str = "") -> None:
        super().__init__(f"{fault}\n{remedy}" if remedy else fault)
        self.fault = fault
        self.remedy = remedy


def describe(error: Exception) -> str:
    """Word an error for a person: `game.pgn: No such file or directory`, without the errno."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
