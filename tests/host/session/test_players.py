"""Players keep their games, choices and ratings apart."""

import io
import shutil
import zipfile

import pytest

from mcuchess.formats.pgn import read_game
from mcuchess.paths import data_dir
from mcuchess.problems import Problem
from mcuchess.session import adapting, catalogue, intents, progress, roster
from mcuchess.session.board import Board
from mcuchess.sim.simulator import Simulator
from mcuchess.study import analyst, openings, players
from tests.release.transcript import STORED
from tools.measure.players import month


@pytest.fixture
def family(play):
    session = play()
    session.archive.name = "Player"
    session.do("player rename Ada", 'player add Ben "B" [red]', "player rename Ben", "player ada")
    return session


def games(name):
    return catalogue.games_of(players.find(name))


def rating(name):
    return adapting.rating_of(players.find(name), games(name))


def test_each_has_their_own_games_settings_and_adapting_opponent(family):
    family.do("set elo auto", "set clock 5+3", "new white", "e4", "resign")
    assert "note your next opponent is rated 1000" in family.heard
    state = family.do("player Ben", "set elo off", "set level 2", "set clock 0", "new", "d4")
    assert (state.level, state.elo, state.time_control) == ("2", "", "")
    state = family.do("player Ada")
    assert (state.level, state.seats.names) == ("2", ("Ben",))  # His game is still on the table.
    form = intents.new_game_form(state)
    assert (form["level"].usual, form["clock"].usual) == ("auto", "300+3")
    state = family.do("c4", "new black")
    assert (state.elo, state.time_control) == ("1000", "300+3")
    family.do("declare 0-1", "player Ben", "set elo auto", "new white", "e4", "resign")
    assert [row.names() for row in games("Ada")] == [
        ("Ada", "MCU Chess rated 1200"),
        ("MCU Chess rated 1000", "Ada"),
    ]
    assert [row.plies for row in games("Ben")] == [4, 2]
    assert (rating("Ada"), rating("Ben")) == (1160, 1000)


def test_only_a_game_that_was_played_to_its_end_on_one_side_counts(family):
    family.do("set elo auto", "new white", "e4", "resign", "undo")
    assert rating("Ada") == 1200
    family.do("resign", "retry 1.", "d4", "declare 1-0")
    assert rating("Ada") == 1000  # Trying again does not undo the loss.
    family.do("new white", "e4", "sides manual", "d4", "sides white", "resign")
    family.do("new white", "e4")
    family.players.unrate()
    family.do("resign", "setup 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "e4", "resign")
    assert (rating("Ada"), family.state.elo) == (1000, "1000")
    family.do("new white", "e4", "player Ben", "new manual", "d4", "player Ada", "open 1")
    family.do("declare 1-0")
    assert rating("Ada") == 1160  # It was put aside, and taken up again.


@pytest.mark.slow
def test_two_play_under_their_names_and_the_game_is_each_ones(family, monkeypatch):
    monkeypatch.setattr(analyst, "NODES", dict.fromkeys(analyst.NODES, 1000))
    state = family.do("new black against Ben", "f3", "e5", "g4", "Qh4", "review")
    assert state.study.names == ("Ben", "Ada")
    [row] = games("Ada")
    assert games("Ben") == [row]
    ada, ben = (progress.of(players.find(name)) for name in ("Ada", "Ben"))
    assert (ada.by_colour[1][1:], ben.by_colour[0][1:]) == ((1, 0, 0), (0, 0, 1))
    assert ada.series[2].points[0].value == 0 < ben.series[2].points[0].value
    assert ada.series[1].points[0].value > ben.series[1].points[0].value
    family.do("new against Nobody")
    assert "name another player" in family.refusal.fault
    family.do("player Ben", "new manual", "e4", "player rename Bo", "player remove Bo", "state")
    family.do("yes")  # It no longer answers the question.
    assert [one.names(players.everyone()) for one in games("Bo")] == [("Bo", "Ada"), ("Bo", "Bo")]
    family.do("player remove Bo", "yes")
    assert [player.name for player in players.everyone()] == ["Ada"]
    assert catalogue.all_games() == [row]
    assert progress.of(players.current()).by_colour == ada.by_colour


def test_another_program_that_saves_the_game_leaves_it_its_players(play, simulator, connect_to):
    connect = connect_to(simulator())
    session = play(connect=connect)
    session.do("player add Ben", "new manual", "e4")
    session.close()
    with Board(connect) as board:
        board.command("e5")
        board.save_game()
    assert [row.plies for row in games("Ben")] == [2]
    assert games("Player") == []


def test_a_game_can_be_given_to_another(family):
    family.do("new white", "e4", "games give 1 ben", "d4")
    assert (games("Ada"), [row.plies for row in games("Ben")]) == ([], [4])
    assert read_game(games("Ben")[0].path, 1).headers["White"] == "Ben"


def test_what_the_release_stored_becomes_the_first_players(play, connect_to, cleanup, tmp_path):
    """Its `play --name Ada` lost three games to `elo auto`, reviewed one, and solved a puzzle."""
    shutil.copytree(STORED / "family/data", data_dir())
    before = {path: path.read_bytes() for path in data_dir().rglob("*.*")}
    state = shutil.copytree(STORED / "family/board", tmp_path / "board")
    session = play(connect=connect_to(cleanup.enter_context(Simulator("none", state=state))))
    session.do("player rename Ada", "player add Ben")
    assert (rating("Ada"), rating("Ben"), len(games("Ada")), games("Ben")) == (840, 1200, 3, [])
    assert session.do("player Ada", "new white").elo == "720"  # The board had one loss to count.
    session.do("e4", "declare 1-0")
    assert session.do("new white").elo == "820"
    ada, ben = players.everyone()
    assert (ada.solved in before, ben.solved.exists()) == (True, False)
    assert [point.value for point in progress.of(ada).series[1].points] == [80]
    assert {path: path.read_bytes() for path in before} == before
    with zipfile.ZipFile(io.BytesIO(roster.exported(ada))) as export:
        for path, data in before.items():
            assert export.read(path.relative_to(data_dir()).as_posix()) == data


def test_the_command_line_asks_before_it_removes(mcuchess, monkeypatch, tmp_path):
    shutil.copytree(STORED / "family/data", data_dir())
    assert "only player" in mcuchess("players", "remove", "Player", "--yes").err
    mcuchess("players", "add", "Ben")
    assert "already" in mcuchess("players", "add", " BEN ").err
    assert mcuchess("games", "lost", "white").out.count("Ada") == 2
    assert "no saved game" in mcuchess("games", "--player", "ben").out
    assert mcuchess("players", "export", "Player", tmp_path / "p.zip").status == 0
    assert "exists" in mcuchess("players", "export", "Ben", tmp_path / "p.zip").err
    for answer, left in (("", 3), ("y\n", 3), ("yes\n", 0)):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        assert "with 3 games" in mcuchess("players", "remove", "Player").out
        assert len(catalogue.all_games()) == left
    assert [path.name for path in data_dir().rglob("*.*")] == ["player.json"]


@pytest.mark.parametrize("name", ["", "x" * 31, "a\x1b[31m"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(Problem, match="a name has"):
        players.add(name)


def test_a_damaged_record_is_left_alone_and_its_player_stays():
    path = (ben := players.add("Ben")).folder / "player.json"
    path.write_text('{"version": 2}')
    assert players.everyone()[1].id == ben.id
    with pytest.raises(Problem, match="later version"):
        ben.remember(level="3")
    assert path.read_text() == '{"version": 2}'


def test_the_list_names_openings_as_review_does():
    found = [openings.opening_by_san(before + own) for before, own, _ in openings._lines()]
    assert found == [opening for _, _, opening in openings._lines()]
    assert openings.opening_by_san(["Nf3", "Nc6", "e4", "e5", "Bb5", "h5"]).code == "C60"


@pytest.mark.slow
def test_three_players_keep_their_records_through_kills(tmp_path):
    played = month(tmp_path, evenings=4, seed=2)
    assert sum(ledger.rated for ledger in played.ledgers.values()) > 2


def test_lines_that_are_typed_ahead_go_to_the_right_player(family):
    family.do("set level 3", "player Ben", "set level 5", "player Ada", "new manual", "e4")
    family.submit("set level 2", "player Ben", "new manual", "d4")
    family.wait()
    assert (family.state.level, players.find("Ada").choices["level"]) == ("5", "2")
    assert [len(games(name)) for name in ("Ada", "Ben")] == [1, 1]
