"""Ratings, draw offers and the online mark, on a Pico's heap and stack."""

import pytest

from tools.pico import Pico

pytestmark = pytest.mark.pico


def test_the_club_commands_fit_a_pico():
    with Pico() as pico:
        pico.expect("^ready")

        def run(*lines):
            replies = [pico.command(line, seconds=60) for line in lines]
            assert [reply[-1] for reply in replies] == ["ok"] * len(lines), replies
            return "\n".join(line for reply in replies for line in reply)

        run("use nodes 200", "use book off", "use clock 300", "use odds 60", "set elo auto")
        assert "declines" in run(
            "new white", "a3", "clock pause", "evals", "hint", "draw", "draw", "resign"
        )
        assert "rated 1000" in run("placed start")
        assert "nodes 700" in run("use elo 2100", "use nodes 700", "e4", "levels")
        run("online white abcdefgh")
        pico.reset()
        pico.expect("^ready")
        assert pico.command("hint")[-1].startswith("error online")
