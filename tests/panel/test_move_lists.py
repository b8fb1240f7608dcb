"""Moves entered with the keys, where a piece has many or a pawn promotes."""

import pytest

from tests.engine.test_crowded import MOST_MOVES


@pytest.mark.parametrize(
    ("fen", "labels", "move"),
    [
        (MOST_MOVES, ("Queen a3", "to b2  Qaxb2#"), "a3b2"),
        ("7k/P7/8/8/8/8/8/K7 w - - 0 1", ("Pawn a7", "to a8  a8=R+"), "a7a8r"),
    ],
)
def test_the_chosen_move_is_played(visit, fen, labels, move):
    person = visit("sensor-board", sensors="none", display="lcd16x2")
    for line in ("new manual", f"setup {fen}"):
        person.board.ok(line)
    person.press("select")
    person.choose(*labels)
    assert person.moves_heard() == [move]
