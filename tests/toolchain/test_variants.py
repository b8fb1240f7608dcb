"""Which network each board gets, and that a file of either version plays as its integers say."""

import random
import shutil
from contextlib import closing
from dataclasses import replace

import chess
import pytest

from mcuchess import cli
from mcuchess.formats import netfile, nnue
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem
from mcuchess.toolchain import build, sources, variants
from mcuchess.toolchain.variants import NETWORK, WIDE_NETWORK
from tools.engine.players import Firmware, Options

PHASES = (16, 8)


def random_weights(hidden, seed=0):
    dice = random.Random(seed)
    steps = dice.choices(range(-40, 44, 4), k=768 * hidden)
    rows = [steps[at * hidden :][:hidden] if at >> 4 not in (0, 7) else [0] * hidden
            for at in range(768)]  # fmt: skip
    rows[700][:4] = -484, 484, 484, -484
    outputs = [dice.choices(range(-200, 200), k=2 * hidden) for _ in range(8)]
    return nnue.Weights(rows, dice.choices(range(200), k=hidden), outputs, list(range(-4, 4)))


def version_1(weights):
    """As the release's trainer wrote it."""
    hidden, flat = len(weights.biases), [weight for row in weights.rows for weight in row]
    words = (low + (high << 16) for low, high in zip(flat[::2], flat[1::2], strict=True))
    rows = b"".join(word.to_bytes(4, "little", signed=True) for word in words)
    even = replace(weights, rows=[[0] * hidden] * 768)
    tail = nnue.pack([even]).weights[768 * hidden :]
    return netfile.NetworkFile("engine", (768, hidden, 8), rows + tail)


def evaluation(weights, board):
    """From the manual's description of the network."""
    pieces = board.piece_map()
    bucket = (len(pieces) - 1) // 8 * 2 + bool(board.queens)
    lanes = []
    for side in board.turn, not board.turn:
        flip = 56 * (side == chess.BLACK) | 7 * (chess.square_file(board.king(side)) > 3)
        rows = [
            weights.rows[
                (piece.piece_type - 1) * 128 + (at ^ flip) // 8 * 16 + (at ^ flip) % 8
                + 8 * (piece.color != side)
            ]
            for at, piece in pieces.items()
        ]  # fmt: skip
        lanes += map(sum, zip(weights.biases, *rows, strict=True))
    pairs = zip(weights.outputs[bucket], lanes, strict=True)
    total = sum(weight * min(max(lane, 0), 255) ** 2 for weight, lane in pairs)
    return weights.constants[bucket] + (total >> 14)


def phase(board):
    heavy = 2 * board.rooks.bit_count() + 4 * board.queens.bit_count()
    return (board.knights | board.bishops).bit_count() + heavy


@pytest.fixture(scope="module")
def networks():
    return {hidden: [random_weights(hidden, seed) for seed in range(3)] for hidden in (32, 64)}


@pytest.fixture(scope="module")
def files(networks):
    narrow, wide = (nnue.pack(networks[hidden], PHASES).to_bytes() for hidden in (32, 64))
    return sources.contents(FIRMWARE) | {NETWORK: narrow, WIDE_NETWORK: wide}


@pytest.mark.parametrize("board", build.ARCHITECTURES)
def test_a_board_gets_one_network_and_kernels_for_its_width(files, board):
    wide = board in ("pico2", "pico2_w", "esp32s3")
    chosen = variants.for_board(files, board)
    assert chosen[NETWORK] == files[WIDE_NETWORK if wide else NETWORK]
    assert (variants.units(chosen), WIDE_NETWORK in chosen) == (64 if wide else 32, False)
    assert not wide or build.ARCHITECTURES[board] in variants.WIDE_ARCHITECTURES
    assert variants.for_board(chosen, board) == chosen


def test_the_shipped_wide_network_is_chosen():
    assert variants.units(variants.for_board(sources.contents(FIRMWARE), "pico2")) == 64


def test_boards_share_a_mip_package_only_if_they_share_its_files():
    kinds = {(arch, board in variants.WIDE_BOARDS) for board, arch in build.ARCHITECTURES.items()}
    assert len({*map(build.mip_name, build.ARCHITECTURES)}) == len(kinds)


def test_a_network_that_a_board_would_pass_over_is_refused(files):
    for name, data, why in (
        (NETWORK, files[WIDE_NETWORK], "64 hidden units, and must have 32"),
        (WIDE_NETWORK, files[NETWORK], "32 hidden units, and must have 64"),
        (NETWORK, files[NETWORK][:-1], "cut short"),
        (NETWORK, files["data/tables.net"], "shape"),
        (NETWORK, files["data/connect4.net"], "for connect4"),
    ):
        with pytest.raises(build.BuildError, match=f"{name} cannot be used: .*{why}"):
            variants.for_board(files | {name: data}, "pico2")


@pytest.mark.slow
@pytest.mark.parametrize(("board", "version"), [("pico", 2), ("pico2", 2), ("pico2", 1)])
def test_the_kept_code_evaluates_as_the_integers_say(networks, files, board, version, tmp_path):
    """A user's file of version 1 plays on every board, to the last bit of its weights."""
    source = shutil.copytree(FIRMWARE, tmp_path / "firmware")
    for name in NETWORK, WIDE_NETWORK:
        (source / name).write_bytes(files[name])
    expected = networks[64 if board == "pico2" else 32]
    if version == 1:
        odd = [[weight + (weight > 0) for weight in row] for row in networks[32][0].rows]
        expected = [replace(networks[32][0], rows=odd)] * 3
        version_1(expected[0]).write(source / NETWORK)
    variants.fit(source, board)
    dice, game, seen = random.Random(1), chess.Board(), set()
    with closing(Firmware(Options(nodes=1, firmware=source))) as player:
        player.start(game)
        while len(game.piece_map()) > 4 and not game.is_game_over():
            bucket = sum(phase(game) <= last for last in PHASES)
            if not game.is_check():
                seen.add(bucket)
                assert player.evaluate(game) == evaluation(expected[bucket], game)
            game.push(dice.choice([*game.generate_legal_captures()] or [*game.legal_moves]))
    assert seen == {0, 1, 2}


def test_the_host_reads_back_what_it_packed(networks):
    assert nnue.unpack(nnue.pack(networks[32], PHASES)) == networks[32]
    assert nnue.unpack(version_1(networks[32][0])) == networks[32][:1]


def test_weights_that_a_board_would_get_wrong_are_refused(networks):
    good = networks[32][0]
    for change, why in (
        ({"rows": [*good.rows[:-1], [2] * 32]}, "multiple of 4"),
        ({"rows": [*good.rows[:-1], [512] * 32]}, "overflow its accumulator"),
        ({"rows": [[4] * 32, *good.rows[1:]]}, "end rank"),
        ({"rows": good.rows[1:]}, "shape"),
        ({"outputs": [[517] * 64] * 8}, "overflow its sum"),
        ({"outputs": [[-513] + [0] * 63] * 8}, "out of range"),
    ):
        with pytest.raises(Problem, match=why):
            nnue.pack([replace(good, **change)])
    for phases in (8, 16), (24, 8), (8, -1), (8,):
        with pytest.raises(Problem, match="phase"):
            nnue.pack([good] * 3, phases)


def test_show_describes_the_buckets(files, tmp_path, capsys):
    (tmp_path / "mine.net").write_bytes(files[WIDE_NETWORK])
    assert cli.main(["network", "show", str(tmp_path / "mine.net")]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "(768 -> 64) x 2 -> 1" in shown and "network 2 from phase 16 down to 9" in shown
