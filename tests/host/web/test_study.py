"""The study screens' intents and routes, without a browser."""

import json

import pytest

from mcuchess.session import uploads
from mcuchess.study import players
from tests.host.web.wire import Refused

TWO_GAMES = '[White "Müller"]\n\n1. e4 c5 *\n\n[White "Other"]\n\n1. e4 e5 2. Sf3 *\n'


def test_games_are_listed_searched_uploaded_and_downloaded(serve, wire, tmp_path):
    screen = wire(serve())
    for line in ("new manual", "e4", "c5", "new manual", "d4"):
        screen.run(line)
    [found] = screen.send("games.list", query="SICILIAN ada")["rows"]
    assert (found["opening"], found["unfinished"]) == ("B20 Sicilian Defence", True)
    assert screen.send("games.pictures", games=[found["id"]])[found["id"]].startswith(
        "rnbqkbnr/pp1p"
    )
    assert screen.fetch("/study/games")[1].count(b"[Event ") == 2
    assert b"1. e4 c5 *" in screen.fetch(f"/study/games?game={found['id']}")[1]

    data = TWO_GAMES.encode("latin-1")
    upload = json.loads(screen.fetch("/study/uploads?name=../x.pgn", "POST", data=data)[1])["id"]
    listed = screen.send("games.list", upload=upload)
    assert listed["uploads"] == [{"id": upload, "name": "x.pgn", "count": 2}]
    assert listed["rows"][0]["title"] == "Müller"
    assert screen.fetch(f"/study/games?upload={upload}") == (200, data)
    with pytest.raises(Refused, match=r"Sf3: not a move in English algebraic notation \(line 7"):
        screen.send("games.explore", upload=upload, game="2")
    status, text = screen.fetch("/study/uploads", "POST", data=bytes(uploads.MOST_BYTES + 1))
    assert (status, b"over 2 MB" in text) == (400, True)

    (secret := tmp_path / "secret.pgn").write_text("1. a4 *")
    for name in (str(secret), "../../secret", "../../secret.pgn", "../../../../secret"):
        for key in ("game", "upload"):
            assert screen.fetch("/study/games", params={key: name})[0] == 400
        with pytest.raises(Refused, match="not in your list"):
            screen.send("games.explore", game=name)
    screen.send("players.add", name="Ben")
    assert screen.fetch(f"/study/games?game={found['id']}")[0] == 400
    assert screen.fetch(f"/study/games?upload={upload}")[0] == 400


def test_a_move_is_played_where_its_screen_was_and_a_removal_needs_its_question(serve, wire):
    server = serve()
    one, other = wire(server), wire(server)
    one.send("explore.wake")
    root = one.state["explored"]["node"]
    one.send("explore.play", node=root, moves=["e2e4"])
    other.send("explore.play", node=root, moves=["d2d4"])
    assert [token[1] or token[0] for token in other.state["tree"]] == ["e4", "(", "d4", ")"]
    one.send("explore.fen", fen="4k3/8/8/8/8/8/8/4K2R w K - 0 1")
    with pytest.raises(Refused, match="no longer on the analysis board"):
        other.send("explore.play", node=root, moves=["e1g1"])
    with pytest.raises(Refused, match="impossible position"):
        one.send("explore.fen", fen="8/8/8/8/8/8/8/4K2R w K - 0 1")
    one.send("players.add", name="Ben")
    with pytest.raises(Refused, match="since the question"):
        one.send("players.remove", player=players.find("Ben").id, question="")


def test_nothing_works_during_an_online_game(serve, wire):
    server = serve()
    screen, session = wire(server), server.session
    screen.send("explore.engine", count=1)
    screen.until(lambda state: state["engine"]["lines"])
    session.call(lambda: session.command("online white abcdefgh")).result()
    screen.until(lambda state: state["link"]["engineOff"])
    assert [screen.state[topic] for topic in ("explored", "tree", "review", "engine")] == [None] * 4
    assert session.explorer._live.count == 0
    samples = {str: "1", int: 1, bool: True, list[str]: ["1"]}
    ours = [
        (name, intent._signature.parameters)
        for name, intent in server.hub.intents.items()
        if ".study." in intent._method.__module__
    ]
    assert len(ours) > 25
    for name, parameters in ours:
        needed = [p for p in list(parameters.values())[1:] if p.default is p.empty]
        with pytest.raises(Refused, match="online game"):
            screen.send(name, **{p.name: samples.get(p.annotation, "back") for p in needed})
    for path in ("games", "analysis", "player?player=first"):
        assert screen.fetch(f"/study/{path}") == (
            400,
            b"That must wait until the online game is over",
        )
    assert screen.fetch("/study/uploads", "POST", data=b"1. e4 *")[0] == 400
    for line in ("explore", "explore engine", "progress", "player add Ben"):
        with pytest.raises(Exception, match="online game"):
            session.request(line).result()
