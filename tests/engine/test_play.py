"""The engine as a whole: its signature, its repeatability and what it must always manage."""

import re
from contextlib import closing

import chess
import pytest

from mcuchess.sim.runtimes import RUNTIMES
from tools.engine.match import play_game
from tools.engine.players import Firmware, Options
from tools.measure.tactics import solves
from tools.pico import Pico

# `bench`'s node counts. A change that leaves the search alone leaves these alone.
SIGNATURES = {"network": 9914, "tables": 11247}
MIDDLEGAME = "r1bq1rk1/pp1nbppp/2p1pn2/3p2B1/2PP4/2NBPN2/PP3PPP/R2QK2R w KQ - 4 8"


def engine(runtime=None, **options):
    return closing(Firmware(Options(**options), runtime))


def bench_nodes(lines):
    return int(re.search(r"bench nodes (\d+) ms \d+ nps \d+", "\n".join(lines))[1])


@pytest.mark.parametrize("evaluation", SIGNATURES)
def test_the_bench_signature(simulate, micropython, evaluation):
    board = simulate("none")
    for line in (f"set eval {evaluation}", "new manual", "e2e4"):
        board.ok(line)
    before = board.value("fen")
    assert bench_nodes(board.ok("bench")) == SIGNATURES[evaluation]
    assert (board.value("fen"), board.value("history")) == (before, "e2e4")


@pytest.mark.parametrize("hash_kb", [0, 32])
def test_bench_leaves_the_game_and_the_table_as_they_were(simulate, micropython, hash_kb):
    board = simulate("none")
    for line in (f"set hash {hash_kb}", "set book off", "new manual", "e4", "e5"):
        board.ok(line)
    for move in ("Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1"):
        board.ok(move)

    def analysis():
        return [re.sub(r" ms \d+", "", line) for line in board.ok("analyse nodes 3000")]

    before = analysis()
    assert bench_nodes(board.ok("bench")) == SIGNATURES["network"]
    assert analysis() == before
    assert "result 1/2-1/2 repetition" in board.ok("Ng8")


@pytest.mark.pico
def test_the_pico_has_the_same_signature():
    with Pico() as pico:
        pico.expect("^ready")
        for evaluation, nodes in SIGNATURES.items():
            assert pico.command(f"set eval {evaluation}")[-1] == "ok"
            assert bench_nodes(pico.command("bench")) == nodes


@pytest.mark.parametrize("evaluation", SIGNATURES)
def test_every_runtime_gives_the_same_moves(micropython, evaluation):
    games = []
    for runtime in RUNTIMES:
        board, answers = chess.Board(MIDDLEGAME), []
        with engine(runtime, nodes=250, hash=2, eval=evaluation) as player:
            player.start(board)
            for _ in range(3):
                answers.append(player.choose(board))
                board.push(answers[-1].move)
        games.append(answers)
    assert games[0] == games[1] == games[2]


@pytest.mark.parametrize(
    "fen",
    [
        "r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1",  # on the back rank
        "5r1k/6pp/7N/3Q4/8/8/8/7K w - - 0 1",  # smothered
        "k7/8/2K5/8/8/8/8/7R w - - 0 1",  # by a quiet move
        "7r/8/8/8/8/2k5/8/K7 b - - 0 1",
    ],
)
def test_a_mate_in_two_of_each_kind(fen):
    with engine(nodes=20_000, level=9) as player:
        assert solves(player, fen)


def test_a_quiet_mate_in_two_is_preferred_to_winning_a_rook():
    with engine(nodes=40_000) as player:
        assert solves(player, "8/2r2pk1/3p2p1/3Pb3/2P1P2K/6r1/1R2B3/1R6 b - - 0 1")


def test_the_public_mates_in_two(shared_data, micropython):
    lines = (shared_data / "epd" / "mate-in-2.fen").read_text().splitlines()[::8]
    with engine(nodes=40_000) as player:
        assert [line for line in lines if not solves(player, line)] == []


@pytest.mark.parametrize("evaluation", SIGNATURES)
@pytest.mark.parametrize("piece", "QR")
def test_it_mates_a_bare_king_without_the_table(micropython, piece, evaluation):
    with engine(nodes=6000, level=9, eval=evaluation) as hunter, engine(nodes=1000) as prey:
        game = play_game(hunter, prey, f"8/8/8/3k4/8/8/8/{piece}6K w - - 0 1", 0, False)
    assert game.end().board().is_checkmate()


def test_full_strength_plays_the_rook_ending_perfectly():
    """The longest ending of its kind: with best play on both sides, White mates in 16."""
    with engine(nodes=10) as player:
        game = play_game(player, player, "8/8/8/8/8/2k5/1R6/K7 w - - 0 1", 0, False)
    assert game.end().board().is_checkmate()
    assert game.end().ply() == 31


@pytest.mark.parametrize("level", range(1, 11))
def test_every_level_answers_within_any_limit_and_sees_a_mate(level):
    for nodes, fen in ((1, MIDDLEGAME), (500, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")):
        board = chess.Board(fen)
        with engine(nodes=nodes, level=level) as player:
            player.start(board)
            answer = player.choose(board)
        assert answer.nodes <= nodes
        board.push(answer.move)
    assert board.is_checkmate()


def test_a_beginner_sometimes_takes_a_guarded_pawn_and_a_club_player_never(micropython):
    board = chess.Board("r3k3/5ppp/4p3/3p4/8/8/P4PPP/3RK3 w - - 0 1")
    grabs = {}
    for level in (1, 5):
        with engine(nodes=40_000, level=level) as player:
            grabs[level] = 0
            for seed in range(60):
                player.start(board, seed)
                grabs[level] += player.choose(board).move.uci() == "d1d5"
    assert grabs[5] == 0 < grabs[1] < 30


def test_the_book_varies_and_keeps_to_main_lines(simulate):
    board = simulate("none")
    board.ok("set book on")
    board.ok("set nodes 1")
    firsts = set()
    for seed in range(30):
        board.ok(f"use seed {seed}")
        firsts.add(board.ok("hint")[-1].split()[1])
    assert {"e2e4", "d2d4"} < firsts <= {"e2e4", "d2d4", "c2c4", "g1f3"}
