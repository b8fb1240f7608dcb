"""No stored file or folder stops the boot, even one whose checksum is right."""

import json
import shutil

import pytest

from mcuchess.sim.client import SimBoard
from tests.support.records import checked
from tests.support.talk import history, only

WRONG = [  # a record's name, its version, and its data
    ("pins", 1, 7),
    ("pins", 1, [[99, 0], [2], "x"]),
    ("settings", 1, []),
    ("settings", 1, {"common": {"level": 3}, "profiles": {}}),
    ("game", 1, None),
    ("game", 1, {}),
    ("restart", 1, {}),
    ("restart", 2, "text"),
]


def record(version, data, blob=b""):
    return checked(json.dumps([version, data]).encode() + b"\n" + blob)


class Flash:
    """A board in mid-game, whose stored files are put back before each trial."""

    def __init__(self, board, saved):
        self.board, self.saved = board, saved
        self._files = {path.name: path.read_bytes() for path in saved.iterdir()}
        _, text, self.moves = self._files["game.a"].split(b"\n", 2)
        self.game = json.loads(text)[1]

    def boot_with(self, name, content):
        """The notes of a boot with this in place of a record; None makes folders of it."""
        shutil.rmtree(self.saved)
        self.saved.mkdir()
        for file, data in self._files.items():
            if not file.startswith(name):
                (self.saved / file).write_bytes(data)
        for path in (self.saved / f"{name}.a", self.saved / f"{name}.b"):
            path.mkdir() if content is None else path.write_bytes(content)
        return self.boot()

    def boot(self):
        self.board.ok("sim cut 0")
        assert self.board.send("stop")[-1].startswith("error power")
        for line in ("status", "state", "get level"):
            self.board.ok(line)
        return only("note", self.board.greeting)


@pytest.fixture
def flash(simulate, tmp_path):
    board = simulate("cornell", state=tmp_path, settings={"nodes": 50, "clock": 600})
    board.ok("sides manual")
    board.ok("e4")
    return Flash(board, tmp_path / "flash" / "saved")


def test_records_of_any_shape(flash):
    trials = [(name, record(version, data)) for name, version, data in WRONG]
    trials += [("pins", checked(b"{\n")), ("pins", None), ("game", None), ("restart", None)]
    for name, content in trials:
        notes = flash.boot_with(name, content)
        if name in ("settings", "game"):
            assert any(" damaged" in note for note in notes), (name, content)
        else:
            assert history(flash.board) == ["e2e4"]


def test_a_game_with_any_field_wrong(flash):
    wrong = [(key, 7) for key in flash.game if key != "extra"]
    wrong += [("mode", "../main"), ("start", "8/8"), ("clock", ["a", "b"]), ("robot", [1, 2])]
    for key, value in wrong:
        assert flash.boot_with("game", record(1, {**flash.game, key: value}, flash.moves)), key
        assert history(flash.board) == []
    for moves in (b"\xff\xff", b"\0", flash.moves * 2):
        assert " damaged" in flash.boot_with("game", record(1, flash.game, moves))[-1]


def test_a_wrong_table_is_asked_about_and_the_game_stays(flash):
    game = {**flash.game, "robot": ["cornell", {"steps": 7}]}
    flash.boot_with("game", record(1, game, flash.moves))
    assert history(flash.board) == ["e2e4"] and only("ask", flash.board.ok("state"))


def test_a_plain_file_in_place_of_the_folder(flash):
    shutil.rmtree(flash.saved)
    flash.saved.write_text("mine")
    flash.boot()
    assert only("note", flash.board.ok("new manual"))[0].startswith("storage the game could not")
    assert flash.saved.read_text() == "mine"


def test_memory_answers_after_a_change_to_damaged_tables(simulate, use_firmware_copy):
    (use_firmware_copy() / "data" / "tables.net").write_bytes(b"MCUN")
    board = simulate("none")
    board.ok("set eval tables")
    assert board.value("memory").endswith(" spare 0")


def test_damaged_weights_are_named(simulate, use_firmware_copy, tmp_path):
    with SimBoard("none", state=tmp_path / "state"):
        pass
    for path in (use_firmware_copy() / "data").glob("*.net"):
        path.write_bytes(b"MCUN")
    board = simulate(state=tmp_path / "state")
    assert "the engine cannot play" in only("note", board.greeting)[0]
    for line in ("go nodes 9", "evals", "bench"):
        assert board.send(line)[-1] == "error network not a network file"
    board.ok("new manual")
