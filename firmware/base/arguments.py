"""Checks on words that a person typed. Each refuses with the fact that it is given."""

from base.errors import Refused
from base.facts import NO_ARGUMENTS


def no_arguments(args: str) -> None:
    if args:
        raise Refused(NO_ARGUMENTS)


def integer(text: str, low: int, high: int, fact: int, *fields: object) -> int:
    """A refusal's fields are those given, then `low` and `high`."""
    digits = text[1:] if text[:1] in "+-" else text
    if digits and not digits.strip("0123456789") and low <= int(text) <= high:
        return int(text)
    raise Refused(fact, *fields + (low, high))


def decimal(text: str, low: float, high: float, fact: int, *fields: object) -> float:
    """A refusal's fields are those given, then `low` and `high`."""
    # float() alone would let "nan", "1_0" and a lone "." through on some ports.
    if not text.strip("+-.0123456789eE") and text.strip("+-.eE"):
        try:
            if low <= (value := float(text)) <= high:
                return value
        except ValueError:
            pass
    raise Refused(fact, *fields + (low, high))


def choice(text: str, words: str, fact: int, *fields: object) -> str:
    """`text` in lower case, if it is one of `words`, which are separated by bars.

    A refusal's fields are those given, then the words with commas between them.
    """
    if text.lower() in words.split("|"):
        return text.lower()
    listed = words.replace("|", ", ")
    raise Refused(fact, *fields + (listed,))
