"""What the server refuses of the machine's screens."""

import pytest

from mcuchess.session.activities import calibration
from tests.host.web.wire import Refused


def test_the_console_and_the_settings_name_nothing_on_the_pc(serve, wire, tmp_path, monkeypatch):
    monkeypatch.setattr(calibration, "UNWATCHED_SECONDS", 1e6)
    server = serve()
    screen, other = wire(server), wire(server)
    other.send("console.open")
    for line in (f"save {tmp_path}/a.pgn", f"open {tmp_path}/a.pgn", "review ~/a", "fen\nnew"):
        with pytest.raises(Refused):
            screen.send("console.run", line=line)
    assert not list(tmp_path.glob("*.pgn"))
    texts = {"profile": "../corexy", "level": "3\nnew", "book": "on"}
    assert screen.send("settings.change", texts=texts).keys() == {"profile", "level"}
    for key in ("echo", "apply", "level 3"):
        with pytest.raises(Refused, match="no setting"):
            screen.send("settings.reset", key=key)
    with pytest.raises(Refused, match="no step"):
        screen.send("wizard.start", steps=["all"])
    screen.send("console.run", line="get book")
    other.until(lambda state: ("console", "book off") in other.events)
    assert "a.pgn" not in str(other.received)

    screen.send("wizard.start", steps=[])
    ticket = screen.until(lambda state: state["wizard"]["ticket"])["wizard"]["ticket"]
    for text in ("/etc/machine.conf", "x" * 201):
        with pytest.raises(Refused):
            screen.send("wizard.answer", ticket=ticket, text=text)
    screen.send("wizard.answer", ticket=ticket, text="cornell")
    with pytest.raises(Refused, match="answered already"):
        other.send("wizard.answer", ticket=ticket, text="corexy")
    assert other.until(lambda state: state["wizard"]["step"])["wizard"]["step"] == "safety"


def test_an_online_game_gets_no_help_and_keeps_the_table(serve, wire):
    server = serve()
    server.session.call(lambda: server.session.command("online white")).result()
    screen = wire(server)
    for line in ("hint", "go", "evals", "analyse", "explain", "perft 1", "review", "analysis"):
        with pytest.raises(Refused, match=r"(?i)online"):
            screen.send("console.run", line=line)
    with pytest.raises(Refused, match="online game"):
        screen.send("wizard.start", steps=[])
