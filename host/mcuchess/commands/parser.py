"""Command lines on which options may stand anywhere among the arguments."""

import argparse
from collections.abc import Iterable
from typing import Any


class AnyOrderParser(argparse.ArgumentParser):
    """argparse's intermixed parsing, extended to a parser with actions, as `network` has."""

    _parsing = False

    def parse_known_args(  # type: ignore[override]
        self, args: Iterable[str] = (), namespace: Any = None
    ) -> tuple[argparse.Namespace, list[str]]:
        words = list(args)
        actions = next((a for a in self._actions if a.nargs == argparse.PARSER), None)
        if actions and isinstance(actions.choices, dict):
            return super().parse_known_args(_action_first(words, actions.choices), namespace)
        if self._parsing or "--" in words:  # Intermixed parsing calls this, and forgets `--`.
            return super().parse_known_args(words, namespace)
        self._parsing = True
        try:
            return self.parse_known_intermixed_args(words, namespace)
        finally:
            self._parsing = False


def _action_first(words: list[str], actions: dict[str, argparse.ArgumentParser]) -> list[str]:
    options = [option for parser in actions.values() for option in parser._actions]
    valued = {name for option in options if option.nargs != 0 for name in option.option_strings}
    for at, word in enumerate(words):
        if word in actions and not (at and words[at - 1] in valued):
            return [word, *words[:at], *words[at + 1 :]]
    return words
