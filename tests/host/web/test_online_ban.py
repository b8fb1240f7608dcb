"""During a game on the Lichess stand-in no road leads to help, and a restart goes on with it."""

import os

import chess
import pytest

from mcuchess.problems import Problem
from tests.host.session.test_online import exchange, server, until  # noqa: F401
from tests.host.web.wire import Refused
from tools.lichess.site import Site

# ruff: noqa: F811

HELP = (
    *("hint", "hint move", "hint ply 0", "evals", "evals ply 1", "go", "go depth 1", "analyse"),
    *("explain", "solve", "outputs", "sides demo", "analysis", "analysis 2", "review", "review 1"),
    *("retry ply 0", "learn", "learn both", "coach on", "solution", "progress", "progress review"),
    *("explore", "explore engine", "explore open 1", "explore table", "lichess hint", "open 1"),
    *("overlay on", "exchange e5"),
)
REPLACING = ("new", "mode octavius", "puzzles", "puzzles mine", "puzzle", "replay", "setup")
# None of these gives the table another game, so none may switch the engine on.
FRUITLESS = (
    *("mode", "mode nonsense", "new nonsense", "new against Nobody", "setup nonsense", "open 99"),
    *("puzzles nonsense", "puzzles mine", "lichess off", "follow off", "follow nonsense"),
)
FEN = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"
TOPICS = ("explored", "tree", "review", "engine", "puzzle")


def begin(server, session):
    session.request("lichess").result()
    until(lambda: server.site.events)
    with server.lock:
        game = server.site.start(chess.WHITE)
    session.wait(lambda state: state.online == ("white", game.id))
    exchange(server, session, game, "e4", "e5")
    return game


def assert_no_help(served, screen, lines):
    session, since = served.session, len(served.session.heard)
    for line in lines:
        with pytest.raises(Problem):
            session.request(line).result()
        with pytest.raises(Refused):
            screen.send("console.run", line=line, position=session.state.position_id)
    for name, intent in served.hub.intents.items():
        if intent.engine:
            with pytest.raises(Refused, match="forbids"):
                screen.send(name)
    for name in ("games.list", "progress", "puzzles.choices"):
        with pytest.raises(Refused, match="online game"):
            screen.send(name)
    assert screen.fetch("/study/analysis")[0] == 400
    assert [screen.state[topic] for topic in TOPICS] == [None] * len(TOPICS)
    assert (screen.state["advice"], screen.state["game"]["board"]["arrows"]) == ("", [])
    assert screen.state["thinking"] == {"mode": "chess"}
    said = {line.split()[0] for line in session.heard[since:]}
    assert not said & {"info", "hint", "eval", "advice", "review"}
    assert session.state.game.sans == ("e4", "e5")


@pytest.mark.slow
def test_no_road_leads_to_help_while_connected_or_not(server, serve, wire):
    screen = wire(served := serve(server=server.url))
    session = served.session
    session.analyser.live = True  # As under the full screen.
    session.analyser.view(session.state.game)
    screen.run("coach on", "eval on", "hint move", "analysis")
    screen.send("explore.engine", count=1)
    screen.until(lambda state: state["engine"]["lines"])
    begin(server, session)
    assert (session.analyser._live.count, session.explorer._live.count) == (0, 0)
    assert not (session.state.study.analysis or session.state.hint or session.state.search)
    assert_no_help(served, screen, HELP + REPLACING)

    screen.run("lichess off")
    for line in FRUITLESS:
        session.submit(line)
        session.wait()
        assert session.state.online, line
    assert_no_help(served, screen, HELP)


def test_the_file_of_a_game_that_was_left_is_closed_while_its_clocks_last(
    server, serve, wire, mcuchess
):
    screen = wire(served := serve(server=server.url))
    begin(server, session := served.session)
    path = session.archive.path
    assert "may still be going on" in mcuchess("review").err
    session.request("lichess off", "new").result()
    for name in ("games.explore", "games.to_table", "inspect.saved"):
        with pytest.raises(Refused, match="may still be going on"):
            screen.send(name, game=path.stem)
    for line in ("review 1", "open 1", "explore open 1"):
        with pytest.raises(Problem, match="may still be going on"):
            session.request(line).result()
    os.utime(path, (0, path.stat().st_mtime - 3600))
    session.request("explore open 1").result()
    assert session.explorer.view.source.game.sans == ("e4", "e5")


@pytest.mark.parametrize("line", ["new", f"setup {FEN}", "open FILE", "puzzles"])
def test_another_game_on_the_table_ends_the_ban(play, tmp_path, line):
    (path := tmp_path / "one.fen").write_text(FEN)
    session = play()
    session.do("online white abcdefgh", "e4", "mode", "setup nonsense", "lichess off")
    assert session.state.online
    assert not session.do(line.replace("FILE", str(path))).online


def test_a_restarted_server_goes_on_with_the_game_once_the_site_answers(
    server, play, serve, simulator, connect_to, monkeypatch
):
    connect = connect_to(simulator())
    game = begin(server, first := play(server=server.url, connect=connect))
    first.close()
    outages, answer = [1, 2], Site.answer

    def answer_later(site, *request):
        if outages and outages.pop():
            raise ConnectionError
        return answer(site, *request)

    monkeypatch.setattr(Site, "answer", answer_later)
    session = serve(server=server.url, connect=connect).session
    session.wait(lambda state: state.activity.kind == "online")
    exchange(server, session, game, "Nf3", "Nc6")
    assert not outages and game.spelled() == ["e2e4", "e7e5", "g1f3", "b8c6"]


def test_a_restarted_server_follows_the_game_again(server, play, serve, simulator, connect_to):
    first = play(server=server.url, connect=(connect := connect_to(simulator())))
    with server.lock:
        game = server.site.start(None)
    first.do(f"follow {game.id}")
    first.wait(lambda state: state.online == ("watch", game.id))
    first.close()
    with server.lock:
        server.site.move(game, chess.Move.from_uci("d2d4"))
    session = serve(server=server.url, connect=connect).session
    session.wait(lambda state: state.game.moves)
    assert (session.state.activity.kind, session.state.game.sans) == ("following", ("d4",))
