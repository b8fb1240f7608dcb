"""Several screens on one game, without a browser."""

import pytest

from mcuchess.board.discovery import open_link
from mcuchess.session import chores, status
from mcuchess.session.readers import after
from mcuchess.session.state import State
from tests.host.web.wire import Refused
from tools.cable import Cable


def test_a_move_is_played_once_and_only_where_it_was_made(serve, wire):
    server = serve()
    first, second = wire(server), wire(server)
    first.run("new manual")
    start = first.state["game"]["position"]
    sent = [(one, one.post("play.move", move="Nf3", position=start)) for one in (first, second)]
    refusals = []
    for screen, number in sent:
        try:
            screen.reply(number)
        except Refused as refusal:
            refusals.append(str(refusal))
    assert len(refusals) == 1 and "moved on" in refusals[0]
    assert second.until(lambda state: state["moves"]["sans"])["moves"]["sans"] == ["Nf3"]
    first.send("ping")
    for move in ("Nf6", "Ng1", "Ng8"):  # The same pieces, later in the game.
        first.run(move)
    with pytest.raises(Refused, match="moved on"):
        second.send("play.move", move="e4", position=start)
    first.run("new manual")  # The same position, of another game.
    with pytest.raises(Refused, match="moved on"):
        second.send("play.move", move="e4", position=start)
    for line in ("undo", "resign", "go"):
        with pytest.raises(Refused, match="moved on"):
            second.send("run", lines=[line], position=start)
    for line in ("stop", "get level", "halt"):
        second.send("run", lines=[line], position=start)
    assert not [value for event, value in first.events if "moved on" in str(value)]


@pytest.mark.parametrize("line", ["hint fen 4455", "hint ply 0"])
def test_a_hint_for_another_position_is_in_the_console_and_not_on_the_board(serve, wire, line):
    screen = wire(serve())
    screen.run("mode connect4", "set nodes 20000", "new manual", "setup 4455", "1")
    screen.send("console.run", line=line)
    screen.run("fen")
    assert any(said.startswith("hint ") for said in screen.send("console.open"))
    assert not (screen.state["advice"] or screen.state["thinking"]["q"])
    assert "hint" not in screen.state["game"]["board"]["marks"]


def test_a_move_that_waited_is_checked_again_when_its_turn_comes(serve, wire):
    screen = wire(server := serve())
    screen.run("new manual")
    position = screen.state["game"]["position"]
    screen.post("run", lines=["analyse infinite"])
    first, second = (screen.post("play.move", move=m, position=position) for m in ("e4", "e5"))
    server.session.wait(lambda state: state.search)
    screen.run("stop")
    screen.reply(first)
    with pytest.raises(Refused, match="moved on"):
        screen.reply(second)
    assert server.session.state.game.sans == ("e4",)


@pytest.mark.parametrize("way", ["socket", "request"])
def test_halt_overtakes_the_work_and_drops_what_waits(serve, wire, way):
    server = serve("cornell")
    screen, other = wire(server), wire(server)
    waiting = [screen.post("run", lines=[line]) for line in ("analyse infinite", "jog 10 10")]
    screen.send("ping")
    server.session.wait(lambda state: state.search)
    other.send("halt") if way == "socket" else other.fetch("/halt", "POST")
    for number in waiting:
        with pytest.raises(Refused, match="halt"):
            screen.reply(number)
    request = screen.until(lambda state: state["request"])["request"]
    assert request["alarm"] and request["answers"] == [["resume", "Resume"]]


def test_a_pulled_cable_is_shown_and_heals(serve, wire, simulator, tmp_path, monkeypatch):
    monkeypatch.setattr("mcuchess.session.board.RETRY_SECONDS", 0.05)
    board, plug = simulator(), tmp_path / "tty"
    with Cable(board.port, plug):
        screen = wire(server := serve(connect=lambda: open_link(str(plug), 120)))
        screen.run("new manual", "e4")
        waiting = [screen.post("run", lines=[line]) for line in ("analyse infinite", "set level 2")]
        screen.send("ping")
        server.session.wait(lambda state: state.search)
    state = screen.until(lambda state: state["link"]["error"])
    assert "cable" in state["link"]["error"] and not state["game"]["board"]["moves"]
    for number in waiting:
        with pytest.raises(Refused, match="was lost"):
            screen.reply(number)
    with pytest.raises(Refused, match="no link"):
        screen.run("e5")
    with Cable(board.port, plug):
        screen.until(lambda state: state["status"]["kind"] == "turn")
        screen.run("e5")
        assert screen.state["moves"]["sans"] == ["e4", "e5"] and server.session.state.level != "2"
        server.session.close()


def test_the_session_comes_to_rest_after_a_disc(serve, wire):
    screen = wire(server := serve())
    screen.run("mode connect4")
    screen.run("4")
    assert {one.due(server.session.state) for one in server.session.services} == {None}


def test_the_score_is_not_sent_until_it_is_asked_for(serve, wire):
    screen = wire(serve())
    screen.run("e4")
    sent = [m["state"]["thinking"] for m in screen.received if "thinking" in m.get("state", {})]
    assert [view["search"] for view in sent] == [None]
    screen.run("eval on")
    assert screen.state["thinking"]["search"]["line"]


def test_captures_count_en_passant_and_no_promotion():
    moves = [
        "e2e4",
        "a7a6",
        "e4e5",
        "d7d5",
        "e5d6",
        "d8d7",
        "d6c7",
        "d7d2",
        "c1d2",
        "a6a5",
        "c7b8q",
    ]
    game = State().game.with_moves("chess", State().game.start, moves)
    assert (status.captured(game, "white"), status.captured(game, "black")) == ("qnpp", "P")
    assert (status.material_lead(game, "white"), status.material_lead(game, "black")) == (21, -21)


@pytest.mark.parametrize(
    ("said", "transfers", "answers"),
    [
        (["chore take black pawn off d5", "ask remove …"], [("d5", "")], ["placed"]),
        (
            ["chore put X disc on d1 from L2", "ask unfinished send resume and …"],
            [("L2", "d1")],
            ["placed", "resume"],
        ),
        (
            ["ask fix the sensors disagree: e2 needs the white pawn, e4 must be empty"],
            [("", "e2"), ("e4", "")],
            ["placed"],
        ),
        (["ask promotion send one of a7a8q a7a8n, or press the button"], [], ["a7a8q", "a7a8n"]),
    ],
)
def test_a_request_names_its_squares_and_its_answers(said, transfers, answers):
    state = State()
    for line in said:
        state = after(state, line)
    assert (chores.transfers(state), list(chores.answers(state))) == (transfers, answers)
