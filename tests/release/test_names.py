"""Every name that release 0.1.0 (a207a1f) offered is still there. names/ lists them.

commands.json    for each command, its flags and its arguments in order, with what each takes
settings.json    for each profile, `KEY: [DEFAULT, RANGE]`; a robot has those of `none` too
make.txt         the make targets
uci.txt          the UCI options, as they were announced
"""

import argparse
import importlib.util
import json
import re
import subprocess
import sys

import pytest

from mcuchess import cli
from tests.release.transcript import HERE, start_board

ROOT = HERE.parents[1]
NUMBER = r"-?\d+(?:\.\d+)?"


def text_of(name):
    return (HERE / "names" / name).read_text(encoding="utf-8")


COMMANDS = json.loads(text_of("commands.json"))
SETTINGS = json.loads(text_of("settings.json"))


class Parsing(BaseException):
    """Carries a command's parser out, before the command can run."""


def parser_of(command, monkeypatch):
    def stop(parser, *_):
        raise Parsing(parser)

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", stop)
    words = command.split()[1:]
    with pytest.raises(Parsing) as caught:
        cli.main(words[:1])
    parser = caught.value.args[0]
    for word in words:
        parser = subcommands(parser).get(word, parser)
    assert parser.prog == command
    return parser


def subcommands(parser):
    groups = [each for each in parser._actions if each.nargs == argparse.PARSER]
    return groups[0].choices if groups else {}


def arguments(parser):
    """By flag, or by position for those that have none."""
    actions = [each for each in parser._actions if each.nargs != argparse.PARSER]
    found = {flag: each for each in actions for flag in each.option_strings}
    positional = [each for each in actions if not each.option_strings]
    return found | {str(number): each for number, each in enumerate(positional, 1)}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_what_it_took(command, monkeypatch):
    now, released = arguments(parser_of(command, monkeypatch)), COMMANDS[command]
    assert not released.keys() - now.keys()
    for name, was in released.items():
        action = now[name]
        assert action.nargs == was.get("nargs") or (action.nargs, was.get("nargs")) == ("?", None)
        if action.choices is not None:
            assert set(was.get("choices", ["anything"])) <= set(action.choices), name
        if "default" in was:
            assert str(action.default) == was["default"], name
    required = {name for name, was in released.items() if was.get("required")}
    assert {name for name, action in now.items() if action.required} <= required


def test_the_make_targets_are_there():
    targets = text_of("make.txt").split()
    done = subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    modules = set(re.findall(r" -m (tools\.\S+)", done.stdout))  # `measure-%` takes any name
    assert modules
    assert [name for name in modules if not importlib.util.find_spec(name)] == []


def covers(now, released):
    """Whether a range, as `settings` words it, allows all that the released one did."""
    span = f"({NUMBER}) to ({NUMBER})"
    old, new = re.match(span, released), re.match(span, now)
    if old:
        if not (new and float(new[1]) <= float(old[1]) and float(old[2]) <= float(new[2])):
            return False
        released = released[old.end() :]
    return set(re.findall(r"\w+", released)) <= set(re.findall(r"\w+", now))


def settings_of(board, profile):
    board.ok(f"set profile {profile}")
    for line in "use", "unset hash":  # the simulator's own choices
        board.ok(line)
    rows = [line.split(" | ") for line in board.ok("settings") if line.startswith("setting ")]
    return {row[0].split()[1]: [row[0].split(" ", 2)[2], row[1]] for row in rows}


def test_the_settings_keep_their_defaults_and_ranges():
    with start_board("none") as board:
        for profile in "none", "cornell", "corexy":
            now = settings_of(board, profile)
            for key, (default, allowed) in (SETTINGS["none"] | SETTINGS[profile]).items():
                assert key in now
                assert now[key][0] == default, (profile, key)
                assert covers(now[key][1], allowed), (profile, key)


def test_the_uci_options_are_there():
    command = [sys.executable, "-m", "mcuchess", "uci", "--sim", "--fast"]
    typed = "uci\nposition startpos moves f2f3 e7e5 g2g4\ngo nodes 300\n"
    done = subprocess.run(command, input=typed, capture_output=True, text=True, check=True)
    lines = done.stdout.splitlines()
    assert [line for line in text_of("uci.txt").splitlines() if line not in lines] == []
    assert lines[-1].split()[:2] == ["bestmove", "d8h4"]
