"""The options that make this engine play as another board, or as another commit."""

from contextlib import closing

import chess
import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.sim.runtimes import default_runtime, fastest
from mcuchess.toolchain import variants
from tools.engine.players import MOVE_OVERHEAD_MS, Firmware, Options, copy_firmware, open_player


def first_answer(player):
    with closing(player):
        player.start(chess.Board())
        return player.choose(chess.Board())


def test_a_board_brings_its_hash_size_unless_one_is_given():
    texts = ["nodes=1", "nodes=1,board=pico2", "hash=0,nodes=1,board=pico2"]
    assert [Options.parse(text).hash for text in texts] == [Options().hash, 256, 0]


@pytest.mark.parametrize(
    ("items", "complaint"),
    [
        ("threads=3", "threads=1 or threads=2"),
        ("rate=0", "a rate above 0"),
        ("board=pico3", "pico or pico2"),
        ("build=.,board=pico2", "that build's source"),
        ("build=.", "holds no debug build"),
    ],
)
def test_a_wrong_option_is_named(items, complaint):
    with pytest.raises(ValueError, match=complaint):
        open_player(f"nodes=1,{items}")


def test_a_clock_runs_at_its_players_rate():
    rate = 2000
    options = Options.parse(f"clock=10,shares=10,rate={rate}")
    answer = first_answer(Firmware(options, default_runtime()))
    assert answer.nodes == pytest.approx(0.9 * rate, abs=50)
    assert answer.remaining_ms == 10_000 - answer.nodes * 1000 // rate - MOVE_OVERHEAD_MS


def test_a_pico_2_has_the_wide_network(tmp_path):
    copy_firmware(Options(board="pico2"), tmp_path)
    assert "\nHIDDEN_UNITS = const(64)" in (tmp_path / "kernels/nnue.py").read_text()
    assert (tmp_path / variants.NETWORK).read_bytes() == (
        FIRMWARE / variants.WIDE_NETWORK
    ).read_bytes()


@pytest.mark.slow
def test_a_build_plays_as_its_source(micropython):
    source, built = (open_player(f"depth=8{more}") for more in ("", f",build={fastest().firmware}"))
    assert first_answer(source) == first_answer(built)


@pytest.mark.slow
def test_two_threads_share_the_nodes_or_fail(micropython):
    assert first_answer(open_player("nodes=5000,threads=2")).nodes == 5000
    with pytest.raises(RuntimeError, match="the second thread did not start"):
        first_answer(open_player("nodes=5000,threads=2,hash=8"))
