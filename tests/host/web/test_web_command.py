"""`mcuchess web` itself."""

import argparse
import socket
from types import SimpleNamespace

import pytest

from mcuchess.commands import web
from tools.page import served


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("0.0.0.0:80", ("0.0.0.0", 80)),
        ("[::1]:0", ("::1", 0)),
        ("pi.local:8064", ("pi.local", 8064)),
        (":9000", ("127.0.0.1", 9000)),
        ("9000", ("127.0.0.1", 9000)),
    ],
)
def test_an_address_without_a_host_is_the_loopback(text, wanted):
    assert web.address(text) == wanted


@pytest.mark.parametrize("text", ["", "pi", "pi:", "pi:65536", "http://pi:80", "::1:80"])
def test_a_wrong_address_is_refused(text):
    with pytest.raises(argparse.ArgumentTypeError):
        web.address(text)


def test_a_port_that_is_taken_is_named(mcuchess):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        done = mcuchess("web", "--sim", "--listen", address)
    assert done.status == 1 and f"cannot listen on {address}: Address already in use" in done.err


def test_every_address_is_shown_as_the_home_networks(monkeypatch):
    cards = {"lo": "127.0.0.1", "bridge": "172.17.0.1", "wlan": "192.168.1.7"}
    found = {k: [SimpleNamespace(family=socket.AF_INET, address=v)] for k, v in cards.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: found)
    assert web.reachable_at("0.0.0.0") == ["192.168.1.7", "172.17.0.1"]


@pytest.mark.slow
def test_the_token_and_the_simulated_game_outlive_the_server(wire, tmp_path):
    with served(tmp_path, "--profile", "none") as first:
        screen = wire(first)
        screen.until(lambda state: state["status"]["kind"] == "turn")
        screen.run("new manual", "e4", "c5")
    assert "▀" in first.printed and "plain HTTP" in first.printed
    assert first.process.returncode == 0 and "The game is saved" in first.printed
    with served(tmp_path, "--profile", "none") as second:
        again = wire(second)
        again.until(lambda state: state["status"]["kind"] == "turn")
        again.send("play.move", move="Nf3", position=screen.state["game"]["position"])
    assert second.token == first.token and again.state["moves"]["sans"] == ["e4", "c5", "Nf3"]
