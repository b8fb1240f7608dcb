"""The automaton's moves, refereed by python-chess. `make measure-torres` tries every position."""

import random
import struct
import zlib

import chess
import pytest

from mcuchess import paths
from tools import rook_tables
from tools.measure.torres import (
    GAVIOTA,
    Automaton,
    Position,
    gaviota_mate,
    historic_starts,
    open_gaviota,
)


def sample(count, seed):
    chance = random.Random(seed)
    placements = (Position(*chance.sample(range(64), 3)) for _ in range(count * 3))
    return [position for position in placements if position.is_legal()][:count]


@pytest.fixture(scope="module")
def historic():
    with Automaton("historic") as automaton:
        yield automaton


@pytest.fixture(scope="module")
def perfect():
    with Automaton("perfect") as automaton:
        yield automaton


@pytest.fixture(scope="module")
def gaviota():
    if not GAVIOTA.is_dir():
        pytest.skip("Debian's gaviotatb is not installed")
    with open_gaviota() as tables:
        yield tables


@pytest.mark.slow
def test_the_rules_mate_from_all_42_starts_in_66_moves_at_worst(historic):
    outcomes = {start.lone: historic.play_out(start) for start in historic_starts()}
    assert len(outcomes) == 42
    assert max(outcomes.values()) == outcomes[chess.D6] == (66, 0)
    assert not any(outcome.steering for outcome in outcomes.values())


@pytest.mark.parametrize(
    ("placement", "rule", "move"),
    [
        ("K7/1R6/8/8/8/8/8/2k5", "1", "b7h7"),
        ("K7/6R1/8/8/8/8/8/5k2", "1", "g7a7"),
        ("K7/1R6/8/8/8/8/8/4k3", "2", "b7b6"),
        ("K7/8/1R6/3k4/8/8/8/8", "3", "a8a7"),
        ("K7/1R6/3k4/8/8/8/8/8", "4", "b7a7"),
        ("K7/7R/3k4/8/8/8/8/8", "4", "h7g7"),
        ("K7/1R6/4k3/8/8/8/8/8", "5", "a8b8"),
        ("6K1/1R6/4k3/8/8/8/8/8", "5", "g8f8"),
        ("4K3/1R6/4k3/8/8/8/8/8", "6", "b7b6"),
    ],
)
def test_each_rule_names_itself(historic, placement, rule, move):
    answer = historic.ask(chess.Board(f"{placement} w - - 0 1"))
    assert (answer.rule, answer.move.uci()) == (rule, move)


@pytest.mark.slow
def test_other_positions_are_steered_into_the_domain_and_mated(historic):
    for position in sample(25, seed=1):
        steering = historic.play_out(position).steering
        assert (steering == 0) == position.in_domain()
        assert steering <= 15


def test_the_perfect_style_announces_and_plays_the_fastest_mate(perfect, gaviota):
    for position in sample(25, seed=2):
        perfect.play_out(position)
    assert len(perfect.answers) > 500
    for position, answer in perfect.answers.items():
        fastest = gaviota_mate(gaviota, position.board())
        assert perfect.play_out(position).moves == answer.mate == fastest


def test_black_defends_longest_and_takes_a_hanging_rook(perfect, gaviota):
    boards = [position.board(chess.BLACK) for position in sample(150, seed=3)]
    boards.append(chess.Board("8/8/8/8/8/8/2Rk4/K7 b - - 0 1"))
    for board in (board for board in boards if not board.is_game_over()):
        answer = perfect.ask(board)
        assert answer.mate == gaviota_mate(gaviota, board)
        board.push(answer.move)
        assert gaviota_mate(gaviota, board) == -answer.mate


def test_every_runtime_reads_the_tables_alike(runtime, historic):
    boards = [position.board() for position in sample(5, seed=4)]
    with Automaton("historic", runtime) as other:
        assert list(map(other.ask, boards)) == list(map(historic.ask, boards))


def test_the_shipped_tables_are_what_the_tool_makes():
    ending = rook_tables.Ending()
    assert ending.white_to_move.sum() == 175_168
    blocks = rook_tables.blocks(ending)
    # Block by block, as zlib's builds do not all compress alike.
    for data in (paths.FIRMWARE / "data/rook.bin").read_bytes(), rook_tables.pack(blocks):
        offsets = struct.unpack_from(f"<{len(blocks)}H", data, 4)
        assert [zlib.decompressobj().decompress(data[at:]) for at in offsets] == blocks
