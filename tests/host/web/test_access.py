"""Each refusal of the server."""

import http.client
import json
import stat

import aiohttp
import pytest

from mcuchess.paths import data_dir
from mcuchess.problems import Problem
from mcuchess.session.archive import Archive
from mcuchess.session.session import Session
from mcuchess.web import access, client, hub, lines
from mcuchess.web import server as web_server
from mcuchess.web.server import STATIC, Server
from tests.host.web.wire import TOKEN, Refused

COOKIE = {"Cookie": f"mcuchess={TOKEN}"}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2l4dGVlbiBieXRlcyEhIQ==",
}
REQUESTS = [
    ("GET", "/", {}, 200),
    ("GET", "/static/shell.js", {}, 200),
    ("GET", "/pieces/wk.svg", {}, 200),
    ("GET", "/socket", UPGRADE, 101),
    ("GET", "/nothing", {}, 404),
]


@pytest.fixture
def server(cleanup):
    """Its session never starts: a refusal needs no board."""
    return cleanup.enter_context(Server(Session(pytest.fail, Archive()), TOKEN))


def ask(server, path="/", headers=COOKIE, method="GET", body=None):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    response.text = "" if response.status == 101 else response.read().decode()
    connection.close()
    return response


@pytest.mark.parametrize(("method", "path", "headers", "status"), REQUESTS)
def test_a_request_needs_the_token_and_our_host_and_origin(server, method, path, headers, status):
    def answer(extra, query=""):
        return ask(server, path + query, headers | extra, method).status

    own = f"127.0.0.1:{server.port}"
    assert answer(COOKIE) == answer({}, f"?token={TOKEN}") == status
    assert answer(COOKIE | {"Origin": f"http://{own}"}) == status
    assert answer(COOKIE | {"Host": "localhost:9"}) == status  # As through a tunnel.
    wrong = ["", TOKEN[:-1], TOKEN + "x", "%C3%A9"]
    assert {answer({}), *(answer({}, f"?token={token}") for token in wrong)} == {403}
    assert {answer({"Cookie": f"mcuchess={token}"}) for token in wrong} == {403}
    for host in ("other.invalid", "localhost.other.invalid", "127.0.0.1.other.invalid", "", "[:"):
        assert answer(COOKIE | {"Host": host, "Origin": f"http://{host}"}) in (400, 403), host
    for origin in ("http://other.invalid", "null", "http://127.0.0.1:9", f"http://{own}.invalid"):
        assert answer(COOKIE | {"Origin": origin}) == 403, origin


def test_no_route_of_any_feature_answers_without_the_token(server):
    routes = [route for feature in server.hub.features for route in feature.routes()]
    assert routes
    assert {ask(server, route.path, {}, route.method).status for route in routes} == {403}


def test_another_site_may_link_to_the_page_and_load_nothing_of_it(server):
    for site in ("cross-site", "same-site"):
        foreign = COOKIE | {"Sec-Fetch-Site": site}
        assert ask(server, "/", foreign).status == 200
        assert ask(server, "/static/shell.js", foreign).status == 403
        assert ask(server, "/halt", foreign, "POST").status == 403


def test_the_address_sets_a_cookie_that_no_script_reads_and_a_refusal_does_not(server):
    cookie = ask(server, f"/?token={TOKEN}", {}).headers["Set-Cookie"]
    assert f"mcuchess={TOKEN};" in cookie and "HttpOnly" in cookie and "SameSite=Lax" in cookie
    refusal = ask(server, "/", {})
    assert "Set-Cookie" not in refusal.headers and "mcuchess web" in refusal.text


def test_the_browser_is_started_with_a_ticket_that_works_once(server):
    path = f"/?token={server.access.ticket()}"
    assert TOKEN not in path
    assert [ask(server, path, {}).status for _ in range(2)] == [200, 403]


def test_every_answer_has_the_strict_policy(server):
    for response in (ask(server), ask(server, "/nothing"), ask(server, "/", {})):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "require-trusted-types-for 'script'" in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_no_script_makes_markup_of_text():
    sinks = ("innerHTML", "outerHTML", "insertAdjacentHTML", "document.write", "eval(")
    scripts = {path.name: path.read_text() for path in STATIC.rglob("*.js")}
    assert "shell.js" in scripts
    assert [(name, sink) for name, text in scripts.items() for sink in sinks if sink in text] == []


def test_only_the_pages_own_files_are_served(server):
    outside = [
        "../server.py",
        "%2e%2e/server.py",
        "..%2fserver.py",
        "lib",
        str(STATIC / "shell.js"),
    ]
    assert {ask(server, f"/static/{name}").status for name in outside} == {404}


def test_the_token_is_private_and_kept_until_it_is_renewed():
    first, path = access.load_token(), data_dir() / access.TOKEN_FILE
    assert len(first) >= 32 and access.load_token() == first
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert first != access.load_token(renew=True) == access.load_token()
    for damaged in ("", "[]", '{"token": ""}', '{"token": 5}'):
        path.write_text(damaged)
        assert len(access.load_token()) >= 32


@pytest.mark.parametrize(
    "line",
    [
        *(f"{word} mine.pgn" for word in ("open", "save", "review", "puzzles", "puzzle", "OPEN")),
        *("open 1", "save  ~/x", "puzzles Makefile", "network upload octavius", "save\u00a0x"),
        *(f"{word} profile ../mine" for word in ("set", "use", "stage", "SET")),
        *("set PROFILE /mine.conf", "sim after 1 set profile ../mine", "lichess save x"),
        *("fen\nsave x", "fen\rsave x", "", "fen " + "x" * 200, "lease 5", "watch off"),
        *("online off", "unheard-of mine.pgn"),
    ],
)
def test_a_line_that_could_name_a_file_or_undo_a_guard_is_refused(line):
    with pytest.raises(Problem):
        lines.check(line, positioned=True)


def test_a_move_needs_its_position_and_a_command_does_not():
    for line in ("e4", "Nf3", "e2 e4", "O-O", "4", "1. e4"):
        lines.check(line, positioned=True)
        with pytest.raises(Problem, match="position"):
            lines.check(line, positioned=False)
    for line in ("save", "set profile corexy", "set level 3", "jog 1 2", "say see open x.pgn"):
        lines.check(line, positioned=False)


def test_one_refused_line_stops_all_before_any_is_run(serve, wire, tmp_path):
    screen = wire(server := serve())
    with pytest.raises(Refused, match="cannot name a file"):
        screen.run("e4", f"save {tmp_path / 'mine.pgn'}")
    assert not server.session.state.game.moves and not (tmp_path / "mine.pgn").exists()


def test_an_intent_must_be_known_and_have_its_types(server, wire):
    screen = wire(server)
    for name, arguments in [
        ("nothing", {}),
        ("ping", {"more": 1}),
        ("ping", {"client": 1}),
        ("run", {}),
        ("run", {"lines": "fen"}),
        ("run", {"lines": [1]}),
        ("play.earlier", {"ply": True}),
        ("play.earlier", {"ply": -1}),
        ("editor.turn", {"fen": "8/8/8/8/8/8/8/8", "side": "green"}),
    ]:
        with pytest.raises(Refused) as refusal:
            screen.send(name, **arguments)
        assert str(refusal.value) != hub.BUG
    assert screen.send("ping") is None


@pytest.mark.parametrize(
    ("text", "code"),
    [("{", 1003), ("[]", 1003), ("[" * 50_000, 1003), (json.dumps("x" * 70_000), 1009)],
    ids=["broken", "no intent", "deep", "long"],
)
def test_a_message_that_is_no_intent_ends_only_that_socket(server, wire, text, code):
    bad, good = wire(server), wire(server)
    bad.wait(bad.socket.send_str(text))
    while (last := bad.wait(bad.socket.receive())).type == aiohttp.WSMsgType.TEXT:
        pass
    assert last.data == code
    assert good.send("ping") is None


def test_a_flood_is_refused_but_never_a_halt(server, wire, monkeypatch):
    monkeypatch.setattr(hub, "MOST_OPEN_INTENTS", 3)
    screen = wire(server)
    *_, surplus = (screen.post("run", lines=["fen"]) for _ in range(4))  # No board answers them.
    with pytest.raises(Refused, match="Too much"):
        screen.reply(surplus)
    assert screen.send("halt") is None
    with pytest.raises(Refused, match="halted"):
        screen.reply(surplus - 1)


def test_intents_have_a_rate(server, wire, monkeypatch):
    monkeypatch.setattr(hub, "MOST_RECENT_INTENTS", 2)
    monkeypatch.setattr(hub, "RECENT_SECONDS", 3600)
    screen = wire(server)
    assert [screen.send("ping"), screen.send("ping")] == [None, None]
    with pytest.raises(Refused, match="Too much"):
        screen.send("ping")


def test_screens_and_uploads_are_limited(cleanup, wire, monkeypatch):
    monkeypatch.setattr(hub, "MOST_SCREENS", 1)
    monkeypatch.setattr(web_server, "MOST_UPLOAD_BYTES", 100)
    server = cleanup.enter_context(Server(Session(pytest.fail, Archive()), TOKEN))
    wire(server)
    assert ask(server, "/socket", COOKIE | UPGRADE).status == 503
    assert ask(server, "/halt", COOKIE, "POST", b"x" * 101).status == 413


def test_a_screen_that_has_stopped_reading_is_dropped_and_holds_up_no_other(
    server, wire, monkeypatch
):
    monkeypatch.setattr(client, "MOST_UNSENT", 4)
    wire(server)  # It reads no more.
    reading, told = wire(server), 0
    while len(server.hub.clients) == 2:
        server.hub.soon(server.hub.tell, "filler", "x" * 1_000_000)
        told += 1
        reading.until(lambda state, told=told: len(reading.events) == told)
        assert told < 100
    assert reading.send("ping") is None
