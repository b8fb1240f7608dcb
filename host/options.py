"""Types for command-line options, with messages that give the range."""

import argparse

MOST_SECONDS = 3600


def seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= MOST_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a time from 0 to {MOST_SECONDS} seconds")


def ordinal(text: str) -> int:
    if text.isdecimal() and len(text) < 10 and int(text) >= 1:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 up")
