import struct

import search
from checks import equal, finish, heap_locked, raises
from chess0x88 import ADDED, FRAME_SIZE, FRAMES
from engine import levels, weights
from engine.deepening import Engine
from engine.scores import coordinate, mate_in
from kernels import see
from kernels.continuation import continuation_history
from kernels.node import EXTENSION, MATE, PSQT
from modes.octavius.mode import count_material, material_engine
from rules import fen
from rules.board import Board

KIWI = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
QUIET = "r1bq1rk1/pp1nbppp/2p1pn2/3p2B1/2PP4/2NBPN2/PP3PPP/R2QK2R w KQ - 4 8"
board = Board()
engine = Engine(board)


def think(position, network=True, hash_kb=4, **limits):
    """The move, and the last report's score and node count."""
    engine.configure(hash_kb, network)
    fen.load(board, position)
    reports = []
    finish(engine.think(bool, lambda *report: reports.append(report), **limits))
    _, score, nodes, _, line = reports[-1]
    equal(fen.write(board, 1).split()[:4], position.split()[:4])
    return coordinate(line[0]), score, nodes


def legal(text):
    (move,) = [move for move in board.legal_moves() if coordinate(move) == text and move < 1 << 14]
    return move


def test_mates_are_found_and_counted():
    for network in (True, False):
        move, score, _ = think("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", network, depth=2)
        equal((move, mate_in(score)), ("a1a8", 1))
        move, score, _ = think("r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1", network, depth=4)
        equal((move, mate_in(score)), ("e2e8", 2))
    equal(mate_in(think("7k/R7/8/8/8/8/8/1R4K1 b - - 0 1", depth=3)[1]), -1)


def test_a_quiet_mate_in_two_is_found_while_pondering():
    for position in (
        "8/2r2pk1/3p2p1/3Pb3/2P1P2K/6r1/1R2B3/1R6 w - - 0 1",
        "r3q1k1/5p2/3P2pQ/Ppp5/1pnbN2R/8/1P4PP/5R1K b - - 0 1",
    ):
        engine.configure(50, True)
        fen.load(board, position)
        board.make(0)
        reports = []
        finish(engine.think(bool, lambda *report, keep=reports.append: keep(report), depth=7))
        board.unmake()
        equal(mate_in(reports[-1][1]), 2)


def test_it_underpromotes_to_mate():
    equal(think("6nr/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", depth=3)[0], "f7f8n")


def test_it_takes_a_perpetual_check_only_when_behind():
    move, score, _ = think("6k1/6p1/8/7Q/8/1q6/rr6/6K1 w - - 0 1", depth=5)
    equal((move, score), ("h5e8", 0))
    assert think("6k1/6p1/8/7Q/8/8/r4PP1/6K1 w - - 0 1", depth=3)[1] > 200


def test_the_depth_reported_is_the_depth_searched():
    engine.configure(8, True)
    probe, probed, reported = engine.alpha_beta, [], []

    def noting(depth, *window):
        probed.append(depth)
        return probe(depth, *window)

    engine.alpha_beta = noting
    try:
        for last in (4, 5):
            fen.load(board, "8/1p3pk1/p3r1p1/3R3p/1P5P/P4KP1/5P2/8 w - - 0 38")
            engine.clear()
            task = engine.think(
                bool, lambda *said: reported.append((said[0], probed[-1])), depth=last
            )
            finish(task)
            equal(reported[-1], (last, last))
    finally:
        engine.alpha_beta = probe
    equal([said for said, _ in reported], [searched for _, searched in reported])


def test_the_fifty_move_rule_is_seen():
    equal(think("7k/8/8/8/8/8/1Q6/KR6 b - - 99 80", depth=3)[1], 0)


def test_the_node_limit_is_exact_with_or_without_a_table():
    for hash_kb in (0, 4):
        for limit in (1, 2, 65, 300):
            equal(think(KIWI, hash_kb=hash_kb, nodes=limit)[2], limit)


def corrections():
    cells = struct.unpack("<1024h", engine.tt[-3072:-1024])
    return cells[:512], cells[512:]


def test_corrections_are_learnt_within_their_limits_and_forgotten():
    think(KIWI, hash_kb=8, nodes=1500)
    for table in corrections():
        assert min(table) >= -4096
        assert 0 < max(table) <= 4096
    engine.clear()
    equal(corrections(), ((0,) * 512,) * 2)


def test_continuation_history_is_learnt_both_ways_and_leaves_the_corrections_alone():
    think(QUIET, hash_kb=8, nodes=1500)
    cells = struct.unpack("<1024b", engine.tt[-1024:])
    assert min(cells) < 0 < max(cells)
    for added in range(768):
        node = bytearray(80)
        struct.pack_into("<H", node, 2 * ADDED, added)
        start = continuation_history(board.state, node, engine.tt) - continuation_history(
            board.state, bytearray(80), engine.tt
        )
        assert 0 <= start <= 1024 - 768


def test_a_small_table_has_no_room_for_continuation_history_and_gets_none():
    engine.configure(4, True)
    engine.tt = engine.tt + bytes(4096)
    fen.load(board, QUIET)
    finish(engine.think(bool, nodes=1500))
    assert any(engine.tt[:4096]) and not any(engine.tt[4096:])


def test_only_a_singular_move_is_extended():
    for position, move, extra in (
        ("4k3/7p/8/3q4/4P3/8/7P/4K3 w - - 0 1", "e4d5", 1),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1", "e1e2", 0),  # any move will do
    ):
        engine.configure(16, False)
        engine.use_weights(weights.material(), PSQT)
        fen.load(board, position)
        engine.begin(bool)
        finish(engine.alpha_beta(6, first=legal(move)))
        # Come to it again from its parent, as a node with a hash move.
        fen.load(board, position.replace(" w ", " b ").replace("4k3", "3k4"))
        parent = legal("d8e8")
        engine.begin(bool)
        probe = engine.alpha_beta(7, first=parent)
        equal((position, extension_below_root(probe)), (position, extra))
    engine.configure(4, True)


def extension_below_root(probe):
    """The plies that the root's first child adds to its TT move, after its singular search."""
    run, seen = search.run, []

    def stepping(state, budget, *buffers):
        for left in range(budget - 1, -1, -1):
            if run(state, 1, *buffers) >= 0:
                return left
            seen.append(struct.unpack_from("<2H", state, FRAMES + FRAME_SIZE + 2 * EXTENSION))
        return -1

    search.run = stepping
    try:
        finish(probe)
    finally:
        search.run = run
    in_singular = [saved_depth != 0 for _, saved_depth in seen]
    return seen[in_singular.index(False, in_singular.index(True))][0]


def test_clearing_empties_a_table_of_any_size():
    for hash_kb in (0, 1, 6):
        engine.resize(hash_kb)
        size = len(engine.tt)
        engine.tt[:] = b"\xff" * size
        engine.clear()
        assert engine.tt == bytes(size)


def test_the_most_crowded_position_stays_inside_the_buffer():
    crowd = "kr6/rb1q1q1q/q1q1q1q1/1q1q4/4Q1Q1/1Q1Q1Q1Q/Q1Q1Q1BR/6RK w - - 0 1"
    equal(think(crowd, nodes=400)[2] <= 400, True)


def test_closing_a_search_restores_the_board():
    engine.configure(4, True)
    fen.load(board, KIWI)
    moves = board.legal_moves()
    task = engine.think(bool)
    while not engine.nodes:
        next(task)
    task.close()
    equal((fen.write(board, 1), board.legal_moves()), (KIWI, moves))


def test_the_kernel_allocates_nothing():
    run = search.run
    slices = []

    def locked(state, budget, table, weights):
        with heap_locked():
            left = run(state, budget, table, weights)
        slices.append(left)
        return left

    search.run = locked
    try:
        for network in (True, False):
            think(KIWI, network, nodes=300)
    finally:
        search.run = run
    assert -1 in slices and max(slices) >= 0


def test_exchanges():
    for position, move, worth in (
        ("4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", 100),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", -400),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),  # an X-ray
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", -400),
        ("8/8/4k3/3p4/8/8/B7/3RK3 w - - 0 1", "d1d5", 100),  # the king may not take back
        ("4k3/8/8/8/2p5/8/8/2N1K3 w - - 0 1", "c1b3", -320),
    ):
        fen.load(board, position)
        verdicts = [see.see_ge(board.state, legal(move), worth + n) for n in (0, 1)]
        equal((position, verdicts), (position, [True, False]))
        equal(fen.write(board, 1), position)


def test_ranking_puts_the_mate_first_and_the_stalemate_at_zero():
    engine.configure(4, True)
    fen.load(board, "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1")
    ranked = list(finish(levels.rank(engine, bool, nodes=400)))
    equal(sorted(move for _, move in ranked), sorted(board.legal_moves()))
    equal(ranked[0], (MATE - 1, legal("f1f8")))
    assert (0, legal("f1f7")) in ranked


def test_the_material_search_counts_only_material():
    plain = material_engine(board)
    fen.load(board, "r3k3/7p/8/3N4/8/8/P7/4K3 w - - 0 1")
    equal(finish(count_material(plain, 0)), -180)
    equal(finish(count_material(plain, 3)), 320)  # the fork


def test_a_table_that_cannot_fit_is_refused():
    with raises(MemoryError):
        engine.configure(100_000, False)


def test_a_slim_lead_without_pawns_counts_for_little():
    assert abs(think("8/8/3k4/r7/8/3K4/1R6/1N6 w - - 0 1", depth=1)[1]) < 80
    assert think("8/8/3k4/r7/8/3K4/1R6/1Q6 w - - 0 1", depth=1)[1] > 300
    equal(think("8/8/3k4/8/8/3K4/8/NN6 w - - 0 1", depth=1)[1], 0)
