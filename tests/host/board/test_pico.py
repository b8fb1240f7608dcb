"""The host against the built firmware on the emulated Pico, through a pty."""

import pytest

from mcuchess.board.discovery import open_link
from mcuchess.link import LinkLost
from tools.pico import Pico, serve

pytestmark = pytest.mark.pico


def test_a_turn_and_the_settings(play, mcuchess, tmp_path):
    (tmp_path / "quick.toml").write_text("nodes = 200")
    with Pico() as pico, serve(pico) as port:
        with open_link(port, 300):  # Sits out the boot.
            pass
        assert mcuchess("settings", "load", tmp_path / "quick.toml", "--port", port).status == 0
        session = play(connect=lambda: open_link(port, 300))
        state = session.do("e4", "get nodes")
        session.close()
    assert (len(state.game.moves), state.game.turn) == (2, "white")
    assert "nodes 200" in session.heard


def test_a_lease_a_look_back_and_a_restart_from_the_repl():
    with Pico() as pico, serve(pico) as port:
        with open_link(port, 300) as link:
            for line in ("set profile corexy", "set nodes 200", "set clock 60"):
                link.command(line)
            assert link.command("clock 5000 7000") == ["clock white 5000 black 7000 running none"]
            assert link.command("hint moves f3 e5 g4")[-1] == "hint d8h4 Qh4#"
            link.lease()
            link.command("use draws off")
        with open_link(port, 300) as link:
            assert link.query("get draws") == "on"
            link.send_control(b"\x03")
            with pytest.raises(LinkLost, match="KeyboardInterrupt"):
                link.command("fen")
        with open_link(port, 300) as link:
            assert link.query("get nodes") == "200"
