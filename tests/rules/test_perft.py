import chess
import pytest

from mcuchess.board.selftest import perft
from tools.measure.perft import mismatches, read_cases

TRICKY = (
    chess.STARTING_FEN,
    "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1",
    "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 0 1",  # promotions that take castling rooks
    "4k3/8/8/8/1b6/8/5r2/R3K2R w KQ - 0 1",  # castling out of and through check
    "8/8/8/K2pP2r/8/8/8/7k w - d6 0 1",  # en passant would open the rank
    "8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1",  # en passant takes the checker
    "4k3/8/8/8/8/5n2/4r3/4K2R w K - 0 1",  # double check
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
)


@pytest.mark.parametrize("runtime", ["micropython", "cpython-checking"], indirect=True)
def test_counts_match_python_chess(runtime):
    depth = 3 if runtime == "micropython" else 2
    positions = [fen for fen in TRICKY if chess.Board(fen).is_valid()]
    assert len(positions) >= 6
    cases = [(fen, depth, perft(chess.Board(fen), depth)) for fen in positions]
    assert mismatches(cases, runtime) == []


def test_a_wrong_count_is_noticed():
    assert mismatches([(chess.STARTING_FEN, 2, 401)]) == [((chess.STARTING_FEN, 2, 401), "400")]


def test_a_sample_of_the_public_suites(shared_data, micropython):
    cases = []
    for path in sorted((shared_data / "perft").glob("*.epd")):
        small = [case for case in read_cases(path, 4) if case[2] < 20_000]
        cases += [case for case in small if chess.Board(case[0]).is_valid()][:150]
    assert len(cases) > 200
    assert mismatches(cases) == []


def test_the_perft_command(board):
    assert [board.ok(f"perft {depth}")[0] for depth in range(4)] == [
        f"perft {n}" for n in (1, 20, 400, 8902)
    ]
    assert board.send("perft 99")[-1].startswith("error argument")


def test_stop_ends_a_long_count(board):
    board.write(b"perft 8\nstop\n")
    assert board.read_until("ok") == ["note stopped before the count was complete", "ok"]
