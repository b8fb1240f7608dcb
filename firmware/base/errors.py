"""The exceptions that the console turns into a reply."""


class Refused(Exception):
    """`Refused(code, text)`: a command cannot be carried out, and closes with `error CODE TEXT`.

    A third argument, from events.py, lets the panel say it in its own words. The build keeps a
    text that is written inside the call in flash, so it takes no heap until it is raised.
    """

    def __str__(self) -> str:
        return "%s %s" % self.args[:2]


class Locked(Refused):
    """The machine may not move until a person has seen to it, so the game's clocks stop."""
