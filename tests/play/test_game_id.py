"""Each game has an id of its own, by which a program knows it again."""

import re
import shutil

from mcuchess.link import fields, value_of
from mcuchess.sim.client import SimBoard
from tests.release.transcript import STORED


def id_of(board):
    return fields(value_of("state", board.ok("state"))).get("id")


def test_a_game_keeps_its_id_through_take_backs_and_refusals_and_the_next_has_another(bare):
    seen = []
    for line in ("new manual", "new manual", "setup 518", "mode connect4"):
        bare.ok(line)
        seen.append(id_of(bare))
    assert len(set(seen)) == 4
    assert all(re.fullmatch("[0-9a-f]{12}", each) for each in seen)
    bare.ok("sides manual")
    bare.ok("4")
    assert f" id {seen[-1]} start" in value_of("event", bare.ok("undo"))
    bare.send("setup nonsense")
    assert id_of(bare) == seen[-1]


def test_the_id_outlasts_a_power_cut(simulate, tmp_path):
    with SimBoard("none", state=tmp_path) as board:
        board.ok("new manual")
        before = id_of(board)
    assert id_of(simulate(state=tmp_path)) == before is not None


def test_a_game_that_the_release_stored_has_none_until_it_is_replaced(simulate, tmp_path):
    board = simulate(state=shutil.copytree(STORED / "chess", tmp_path / "state"))
    assert id_of(board) == "-"
    board.ok("new manual")
    assert len(id_of(board)) == 12
