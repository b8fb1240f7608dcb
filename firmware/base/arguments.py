"""Checks on words that a person typed. `name` is what a refusal calls the argument."""

from base.errors import Refused


def no_arguments(args: str) -> None:
    if args:
        raise Refused("argument", "this command takes no arguments")


def integer(text: str, low: int, high: int, name: str, code: str = "argument") -> int:
    if is_integer(text, low, high):
        return int(text)
    raise Refused(code, "%s must be a whole number from %d to %d" % (name, low, high))


def is_integer(text: str, low: int, high: int) -> bool:
    digits = text[1:] if text[:1] in "+-" else text
    return digits != "" and not digits.strip("0123456789") and low <= int(text) <= high


def decimal(text: str, low: float, high: float, name: str, code: str = "argument") -> float:
    # float() alone would let "nan", "1_0" and a lone "." through on some ports.
    if not text.strip("+-.0123456789eE") and text.strip("+-.eE"):
        try:
            if low <= (value := float(text)) <= high:
                return value
        except ValueError:
            pass
    raise Refused(code, "%s must be a number from %g to %g" % (name, low, high))


def choice(text: str, words: str, name: str, code: str = "argument") -> str:
    """`text` in lower case, if it is one of `words`, which are separated by bars."""
    if text.lower() in words.split("|"):
        return text.lower()
    raise Refused(code, "%s must be one of: %s" % (name, words.replace("|", ", ")))
