"""What chess players are used to typing."""

import pytest


def test_a_clock_is_set_as_players_write_it_and_the_terminal_says_what_it_made_of_it(play):
    session = play()
    for typed, control, said in [
        ("15+10", "900+10", "15 minutes, and 10 seconds more for each move"),
        ("3 | 0", "180+0", "3 minutes"),
        ("10:00", "600+0", "10 minutes"),
        ("1:30:00", "5400+0", "90 minutes"),
        ("90:00", "5400+0", "90 minutes"),
        ("5 min", "300+0", "5 minutes"),
        ("15", "15+0", "15 seconds; 15:00 would be minutes"),
        ("0.5+1", "30+1", "30 seconds, and 1 second more for each move"),
    ]:
        assert session.do(f"set clock {typed}").time_control == control
        assert f"note each side has {said}" in session.heard
    assert session.do("set odds 1:30").clock.ms == {"white": 30_000, "black": 90_000}
    assert session.do("set clock 0").clock is None


def test_a_time_that_is_wrong_changes_nothing(play):
    session = play()
    session.do("set clock 300", "set increment 2")
    for typed in ("clock 15+9999", "clock 9999+1", "clock 10:75", "clock 5+", "odds 5+3"):
        assert session.do(f"set {typed}").time_control == "300+2"
        assert session.refusal
    assert session.do("stage apply").time_control == "300+2"


@pytest.mark.parametrize(("typed", "left"), [("takeback", 2), ("Takeback 2", 1)])
def test_takeback_is_undo_when_there_is_nobody_to_ask(play, typed, left):
    assert len(play().do("new manual", "e4", "e5", "d4", typed).game.moves) == left
