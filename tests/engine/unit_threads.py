"""Two real threads under unix MicroPython, and a table that the other has left in any state."""

import random
import struct

import search
from checks import equal, finish, raises
from chess0x88 import BOARD, PLY
from engine import helper
from engine.deepening import Engine
from engine.scores import PLAIN_MOVE, coordinate
from kernels import abdada
from kernels.node import DEPTH, MATE, MATED, MOVE_COUNT, THREAD, TT_BUCKETS, ZERO
from kernels.transposition import BUCKET_BYTES, ENTRY_BYTES
from rules import fen
from rules.board import Board

RUNTIMES = ("micropython",)
POSITIONS = (
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r1bq1rk1/pp1nbppp/2p1pn2/3p2B1/2PP4/2NBPN2/PP3PPP/R2QK2R w KQ - 4 8",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "8/8/3p4/KPp4r/1R3p1k/8/4P1P1/8 w - c6 0 2",
)
board = Board()
engine = Engine(board)


def start(position=POSITIONS[1], hash_kb=56):
    engine.configure(hash_kb, True)
    fen.load(board, position)


def think(**limits):
    """The last report. Every line must be legal, and the board must be left as it was."""
    before, reports = bytes(board.state[BOARD : BOARD + 128]), []
    move = finish(engine.think(bool, lambda *report: reports.append(report), **limits))
    equal(move, reports[-1][4][0] & PLAIN_MOVE)
    for report in reports:
        for step in report[4]:
            assert step & PLAIN_MOVE in board.legal_moves(), coordinate(step)
            board.make(step & PLAIN_MOVE)
        for _ in report[4]:
            board.unmake()
    equal((board.get(PLY), bytes(board.state[BOARD : BOARD + 128])), (0, before))
    return reports[-1]


def test_a_node_limit_counts_both_threads():
    start()
    for nodes in (1, 2, 33, 3001):
        equal(think(nodes=nodes, threads=2)[2], nodes)
        assert engine.paired and not engine.helper


def test_two_threads_find_a_mate():
    start("r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1")  # by checks, which no order of moves hides
    _, score, _, _, line = think(depth=6, threads=2)
    equal((coordinate(line[0]), score), ("e2e8", MATE - 3))


def test_the_first_thread_takes_the_result_of_a_helper_that_finishes_first():
    class Idle:
        """The kernel, in which the first thread gets no further than one move."""

        @staticmethod
        def run(state, budget, tt, weights):
            if state is not board.state:
                return search.run(state, budget, tt, weights)
            if not board.get(PLY):
                board.make(board.legal_moves()[0])
            return -1

    start("6k1/5ppp/8/8/8/8/2q5/R3K3 w - - 0 1")
    helper.search = Idle
    try:
        _, score, _, _, line = think(depth=3, threads=2)
    finally:
        helper.search = search
    equal((coordinate(line[0]), score), ("a1a8", MATE - 3))


def test_a_thread_defers_the_move_that_the_other_is_in_and_loses_none():
    start()
    tt, node = memoryview(engine.tt)[abdada.MARKS_BYTES :], bytearray(128)
    struct.pack_into("<H", node, 2 * DEPTH, 5)

    def claim(thread, count, move):
        board.put(THREAD, thread)
        struct.pack_into("<H", node, 2 * MOVE_COUNT, count)
        return abdada.claim(board.state, node, tt, move)

    one, two = abdada.FIRST_THREAD, abdada.SECOND_THREAD
    equal([claim(one, 0, 11), claim(two, 0, 11)], [11, 11])  # both search the first
    equal([claim(one, 1, 12), claim(two, 1, 12), claim(two, 1, 13)], [12, 0, 13])
    equal([claim(one, 2, 13), claim(one, 2, 14)], [0, 14])
    equal([claim(two, 2, 14), claim(two, 3, 0), claim(two, 4, 0)], [12, 14, 0])
    equal([claim(one, 3, 0), claim(one, 4, 0)], [13, 0])
    board.put(THREAD, 0)


def test_one_thread_repeats_itself_after_two():
    start()
    alone = think(nodes=1500)[:3]
    think(nodes=1500, threads=2)
    assert not any(engine.tt[:16000])
    engine.clear()
    equal(think(nodes=1500)[:3], alone)


def test_a_small_table_or_a_short_time_has_one_thread():
    start(hash_kb=24)
    think(nodes=100, threads=2)
    assert not engine.paired
    start()
    think(ms=1, threads=2)
    assert not engine.paired


def test_however_a_search_ends_the_table_is_whole_again():
    def interrupt(task):
        with raises(KeyboardInterrupt):
            task.throw(KeyboardInterrupt())

    def take_the_table(task):
        engine.resize(0)
        next(task)
        assert not engine.helper
        task.close()
        engine.resize(56)

    start()
    whole = len(engine.tt), board.get(TT_BUCKETS)
    for end in (lambda task: task.close(), interrupt, take_the_table):
        task = engine.think(bool, threads=2)
        for _ in range(6):
            next(task)
        assert engine.helper and len(engine.tt) < whole[0]
        end(task)
        equal((engine.helper, board.get(THREAD), board.get(PLY)), (None, 0, 0))
        equal((len(engine.tt), board.get(TT_BUCKETS)), whole)


class Faulty:
    """The kernel, which fails in one thread. It is no closure, whose call would allocate."""

    in_first = True
    fault = SystemExit()  # on which a thread ends in silence

    @staticmethod
    def run(state, budget, tt, weights):
        if (state is board.state) == Faulty.in_first:
            raise Faulty.fault
        return search.run(state, budget, tt, weights)


def test_a_fault_in_either_thread_is_an_error_and_no_hang():
    start()
    whole = len(engine.tt), board.get(TT_BUCKETS)
    for in_first in True, False:
        helper.search, Faulty.in_first = Faulty, in_first
        try:
            with raises(SystemExit if in_first else AttributeError):
                think(depth=5, threads=2)
        finally:
            helper.search = search
        equal((engine.helper, board.get(PLY)), (None, 0))
        equal((len(engine.tt), board.get(TT_BUCKETS)), whole)
        think(nodes=500, threads=2)
        assert engine.paired


def test_no_entry_and_no_history_can_give_an_illegal_move():
    """Worse than any torn entry: the keys stay, so that they hit, and all else is random."""
    random.seed(1)
    for position in POSITIONS:
        start(position, 8)
        think(nodes=800)
        entries = board.get(TT_BUCKETS) * BUCKET_BYTES
        for scores in ((MATED + 1, 2 * ZERO - MATED - 1), (0, 0xFFFF)) * 2:
            for at in range(0, entries, ENTRY_BYTES):
                fields = random.getrandbits(16), random.randint(*scores), random.getrandbits(16)
                struct.pack_into("<3H", engine.tt, at + 2, *fields)
            for at in range(entries, len(engine.tt), 4):
                struct.pack_into("<I", engine.tt, at, random.getrandbits(32))
            think(nodes=800)
