"""The workbench, without a browser."""

import importlib.util
import json
import sys

import chess
import pytest

from mcuchess.formats import netfile
from mcuchess.formats.pgn import read_games
from mcuchess.web.features.workbench.training import Workbench
from mcuchess.workbench import networks, sources
from tests.host.web.made_games import greedy_games
from tests.host.web.wire import Refused

SMALL = {"layers": "4", "outputs": "3", "invert_first_node": True}
ITALIAN = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/3P1N2/PPP2PPP/RNBQK2R w KQkq - 1 5"
needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="no train extra")


@pytest.fixture
def screen(serve, wire):
    server = serve()
    screen = wire(server)
    screen.server = server
    return screen


def upload(screen, count=2):
    _, body = screen.fetch("/study/uploads?name=ada.pgn", "POST", data=greedy_games(count))
    return json.loads(body)["id"]


def look(screen, fen=ITALIAN, **options):
    return screen.send("inspect.position", **{"network": "shipped", "fen": fen} | options)


def test_networks_are_made_copied_downloaded_uploaded_and_deleted(screen):
    made = screen.send("workbench.make", name="../small", settings=SMALL)
    details = screen.send("workbench.network", network=made)
    assert (details["rows"]["layers"], details["hasWeights"]) == ("1788 -> 4 -> 3", False)
    copy = screen.send("workbench.copy", name="Copy", network="shipped")
    _, data = screen.fetch(f"/workbench/network?network={copy}")
    assert data == netfile.find("octavius").read_bytes()
    assert screen.fetch("/workbench/network?name=Again", "POST", data=data)[0] == 200
    for bad, why in (
        (data[:-1], b"cut short"),
        (netfile.find("connect4").read_bytes(), b"not for"),
    ):
        assert why in screen.fetch("/workbench/network?name=Bad", "POST", data=bad)[1]
    screen.send("workbench.delete", network=copy)
    names = [one["name"] for one in screen.send("workbench.list")["networks"]]
    assert names == ["The shipped network", "../small", "Again"]
    for intent, arguments, why in (
        ("make", {"name": "again", "settings": {}}, "already"),
        ("make", {"name": "", "settings": {}}, "1 to 40"),
        ("make", {"name": "Big", "settings": {"layers": "64"}}, "too big"),
        ("copy", {"name": "Empty", "network": made}, "no weights"),
        ("to_board", {"network": made}, "no weights"),
        ("go_on", {"network": "shipped", "epochs": 3}, "stays as it is|not installed"),
        ("delete", {"network": "shipped"}, "stays as it is"),
        ("delete", {"network": ".."}, "no such network"),
        ("network", {"network": str(netfile.find("octavius"))}, "no such network"),
    ):
        with pytest.raises(Refused, match=why):
            screen.send(f"workbench.{intent}", **arguments)


def test_a_training_set_is_kept_and_goes_to_and_from_its_file_by_names_alone(screen, tmp_path):
    games = [upload(screen)]
    wanted = {"games": games, "settings": {"epochs": "7", "alternate": True, "other_test": "< 3"}}
    screen.send("workbench.keep_set", name="Mine", network="shipped", **wanted)
    with pytest.raises(Refused, match="already"):
        screen.send("workbench.keep_set", name="mine", network="shipped", **wanted)
    (kept,) = screen.send("workbench.list")["sets"]
    assert (kept["games"], kept["settings"]["epochs"]) == (games, 7)
    _, text = screen.fetch(f"/workbench/set?kept={kept['id']}")
    assert b'games = ["ada.pgn"]' in text
    (outside := tmp_path / "outside.pgn").write_bytes(greedy_games(1))
    text = text.replace(b'"ada.pgn"', f"'far/ada.pgn', '{outside}'".encode())
    found = json.loads(screen.fetch("/workbench/set", "POST", data=text)[1])
    assert found == {"games": games, "settings": kept["settings"], "missing": ["outside.pgn"]}
    assert b"The file is not valid TOML" in screen.fetch("/workbench/set", "POST", data=b"x y")[1]


def test_saved_games_are_a_source_and_a_run_gets_its_own_copy(screen, tmp_path):
    for move in ("e4", "d4"):
        screen.run("new manual")
        screen.run(move)
    (saved,) = screen.send("workbench.list")["sources"]
    assert saved["count"] == 2
    (path,) = sources.copy(sources.chosen([saved["id"]]), tmp_path / "games")
    assert {entry.game.next().san() for entry in read_games(path)} == {"e4", "d4"}


@needs_torch
def test_a_start_that_is_refused_starts_nothing(screen):
    network, games = screen.send("workbench.make", name="Small", settings=SMALL), [upload(screen)]
    for chosen, settings, why in (
        ([], {}, "Choose some games"),
        (["../ada.pgn"], {}, "no longer there"),
        (games, {"player": "Tal"}, "played by Tal"),
        (games, {"folder": "elsewhere"}, "no setting called"),
        (games, {"played_test": "> 3"}, "from 0 to 3"),
        (games, {"batch": 4096, "every_move": True}, "at most 500"),
    ):
        with pytest.raises(Refused, match=why):
            screen.send("workbench.start", network=network, games=chosen, settings=settings)
    assert [path.name for path in networks.find(network).path.parent.iterdir()] == ["record.json"]


def test_without_the_extra_it_says_how_to_get_it_and_a_network_still_reaches_the_board(
    screen, monkeypatch
):
    for name in ("torch", "numpy", "mcuchess.workbench.inspection"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, "mcuchess.training.octavius.views", raising=False)
    monkeypatch.delattr("mcuchess.training.octavius.views", raising=False)
    assert "mcuchess[train]" in screen.send("workbench.list")["lacks"]
    copy = screen.send("workbench.copy", name="Copy", network="shipped")
    with pytest.raises(Refused, match=r"mcuchess\[train\]"):
        screen.send("workbench.start", network=copy, games=[], settings={})
    with pytest.raises(Refused, match=r"mcuchess\[train\]"):
        look(screen)
    for network, origin in ((copy, "user"), ("shipped", "shipped")):
        screen.send("workbench.to_board", network=network)
        assert f"network octavius {origin}" in screen.run("network")


def test_a_move_is_played_while_a_network_is_on_its_way(screen):
    screen.run("new manual")
    copy = screen.send("workbench.copy", name="Copy", network="shipped")
    session, sent = screen.server.session, []
    command = session.command

    def move_meanwhile(line):
        if line.startswith("network begin"):
            session.submit("e4")
        sent.append((line, len(session.state.game.moves)))
        return command(line)

    session.command = move_meanwhile
    screen.send("workbench.to_board", network=copy)
    assert ("network end", 1) in sent
    assert "network octavius user" in screen.run("network")


def test_every_move_has_the_score_that_the_board_gives_it(screen):
    pytest.importorskip("numpy")
    screen.run("mode octavius", "set material 0", "set output highest", f"setup {ITALIAN}")
    rows = [line.split() for line in screen.run("evals") if line.startswith("eval ")]
    found = look(screen, output="highest")
    assert {one["move"]: int(one["score"] * 1000) for one in found["moves"]} == {
        row[1]: int(row[4]) for row in rows
    }
    best = found["moves"][0]
    assert look(screen, output="highest", move=best["move"])["score"] == best["score"]
    game = screen.send(
        "inspect.game", network="shipped", output="highest", start=ITALIAN, moves=[best["move"]]
    )
    assert game["places"] == [[1, len(rows)]]
    for options in ({"fen": "8/8 w"}, {"move": "e1e8"}, {"noise": 2}, {"merge": "max"}):
        with pytest.raises(Refused):
            look(screen, **options)


def test_the_image_comes_apart_and_merges_the_right_way_up(screen):
    pytest.importorskip("numpy")

    def planes(**options):
        return look(screen, **{"pieces": "Qq", "layers": ["pieces"]} | options)["planes"]

    for move, white in (("", -1), ("e1g1", 1)):
        queens = [plane["values"] for plane in planes(move=move)]
        assert (queens[0][chess.D1], queens[1][chess.D8]) == (white, -white)
    (total,), (mean,) = planes(merge="sum"), planes(merge="mean")
    assert [total["values"][at] for at in (chess.D1, chess.D8)] == [-1, 1]
    assert mean["values"] == [value / 2 for value in total["values"]]
    (pawns,) = planes(pieces="P", layers=["counts"])
    assert pawns["outOfRange"] == [at for at, one in enumerate(pawns["values"]) if abs(one) > 1]
    assert pawns["outOfRange"]
    for move, lit in (("", False), ("e1g1", True)):
        *_, made = planes(layers=["tactics"], merge="sum", move=move)
        assert made["values"][made["names"].index("to g1")] == lit
    clean, noisy = look(screen), look(screen, noise=0.2)
    assert noisy["outOfRange"] > clean["outOfRange"] and noisy["nodes"] != clean["nodes"]
    assert look(screen, "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1")["moves"] == []


def test_an_online_game_closes_it(screen):
    session = screen.server.session
    session.call(lambda: session.command("online white")).result()
    for intent, arguments in (
        ("inspect.table", {}),
        ("inspect.position", {"network": "shipped", "fen": ITALIAN}),
        ("inspect.game", {"network": "shipped", "output": "raw", "start": "", "moves": []}),
        ("workbench.network", {"network": "shipped"}),
        ("workbench.to_board", {"network": "shipped"}),
    ):
        with pytest.raises(Refused, match=r"(?i)online|lichess"):
            screen.send(intent, **arguments)


@needs_torch
@pytest.mark.slow
def test_training_leaves_the_game_alone_ends_with_the_server_and_goes_on_in_the_next(serve, wire):
    screen = wire(first := serve())
    network = screen.send("workbench.make", name="Small", settings=SMALL)
    settings = {"epochs": 9000, "validation": 0.3, "player": "ada"}
    screen.send("workbench.start", network=network, games=[upload(screen, 8)], settings=settings)
    screen.until(lambda state: state["training"] and state["training"]["history"])
    screen.run("e4")
    screen.send("halt")
    for intent, arguments in (("delete", {}), ("go_on", {"epochs": 9001})):
        with pytest.raises(Refused, match="being trained"):
            screen.send(f"workbench.{intent}", network=network, **arguments)
    (process,) = (one.training._process for one in first.hub.features if isinstance(one, Workbench))
    assert process.poll() is None
    first.__exit__()
    assert process.poll() is not None

    screen = wire(serve())
    progress = screen.send("workbench.network", network=network)["progress"]
    assert progress["phase"] == "stopped"
    epochs = int(progress["done"]) + 2
    screen.send("workbench.go_on", network=network, epochs=epochs)
    screen.until(lambda state: not state["training"])
    details = screen.send("workbench.network", network=network)
    assert (details["progress"]["phase"], details["progress"]["done"]) == ("done", epochs)
    assert details["progress"]["history"][-1]["epoch"] == epochs
    with pytest.raises(Refused, match="ask for more"):
        screen.send("workbench.go_on", network=network, epochs=epochs)
