"""Options may stand before, between and after a command's arguments."""

import importlib

import pytest

from mcuchess import cli


@pytest.fixture
def parsed(monkeypatch):
    def parse(words):
        module = importlib.import_module(f"mcuchess.commands.{words[0]}")
        found = []
        monkeypatch.setattr(module, "run", lambda args: found.append(vars(args)) or 0)
        cli.main(words)
        return found[0]

    return parse


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("settings save x.toml", "--sim"),
        ("lichess seek 15+10 rated", "--sim"),
        ("lichess challenge bob 15+10", "--name Ada"),
        ("calibrate coils motors", "--port P"),
        ("build pico esp32", "--plain"),
        ("network upload x.net", "--sim"),
        ("network reset octavius", "--port upload"),
        ("train octavius a.pgn b.pgn", "--folder book"),
        ("tell halt", "--port P"),
        ("review x.pgn", "--game 2"),
        ("replay x.pgn", "--paused"),
        ("puzzles x.csv", "--theme fork"),
        ("check x.conf", "--chip esp32"),
    ],
)
def test_an_option_means_the_same_in_every_place(parsed, line, option):
    words, option = line.split(), option.split()
    usual = parsed(words + option)
    for at in range(1, len(words)):
        assert parsed(words[:at] + option + words[at:]) == usual


def test_two_dashes_still_end_the_options(parsed):
    assert parsed(["review", "--game", "2", "--", "-x.pgn"])["file"] == "-x.pgn"
