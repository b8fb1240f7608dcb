"""The NNUE's input buckets: which network plays when, and what a swap leaves behind."""

import os
import struct
from binascii import crc32

from base import storage
from checks import equal
from engine import levels, weights
from engine.buckets import BUCKET_BYTES
from engine.deepening import Engine
from kernels.nnue import HIDDEN_UNITS, INT8_SAVING, NNUE_BYTES
from kernels.node import NNUE, NNUE_INT8, PSQT
from rules import fen
from rules.board import Board

RUNTIMES = ("micropython",)
ASSET = storage.asset
STEP = 1000  # between the evaluations of one bucket and the next
BY_PHASE = {
    0: "4k3/p7/8/8/8/8/P7/4K3 w - - 0 1",
    8: "r3k2r/p7/8/8/8/8/P7/R3K2R w - - 0 1",
    9: "r3k2r/p7/8/8/8/8/P7/RN2K2R w - - 0 1",
    16: "r2qk2r/p7/8/8/8/8/P7/R2QK2R w - - 0 1",
    17: "r2qk2r/p7/8/8/8/8/P7/R1BQK2R w - - 0 1",
    24: fen.START,
    56: "qqqqkqqq/3pp3/8/8/8/8/3PP3/QQQQKQQQ w - - 0 1",
}


def one_network():
    """The shipped opening's, with a large constant in place of each output bucket's own."""
    block = weights.nnue(NNUE_INT8)[0][:BUCKET_BYTES]

    def numbered(number):
        for at in range(INT8_SAVING + 6 * HIDDEN_UNITS, BUCKET_BYTES, 4 * HIDDEN_UNITS + 4):
            struct.pack_into("<H", block, at, 0x4000 + STEP * number)
        return bytes(block)

    return numbered


NUMBERED = one_network()


def install(phases=(16, 8), count=3, blocks=3, cut=0):
    body = b"".join([NUMBERED(number) for number in range(blocks)])
    write(body, 2, (count,) + phases, cut)


def write(body, version, buckets=(), cut=0):
    shape = ((768, HIDDEN_UNITS, 8) + buckets + (0,) * 9)[:12]
    header = b"MCUN" + struct.pack("<HH12hI", version, 1, *(shape + (len(body),)))
    whole = header + struct.pack("<I", crc32(body, crc32(header))) + body
    with open("engine.net", "wb") as file:
        file.write(whole[: len(whole) - cut])
    storage.asset = lambda path: "engine.net" if path == "data/engine.net" else ASSET(path)


def engine_at(phase, evaluator=NNUE, engine=None):
    if not engine:
        engine = Engine(Board())
        engine.use_weights(*weights.nnue(evaluator))
        engine.resize(16)
    fen.load(engine.board, BY_PHASE[phase])
    return engine


def search(engine):
    said = []
    list(engine.think(bool, lambda *report: said.append(report[:3] + report[4:]), nodes=1500))
    return said


def test_each_phase_gets_its_network_in_any_order_and_with_either_kind_of_row():
    install((), 1, 1)
    first = {phase: engine_at(phase).static_eval() for phase in BY_PHASE}
    for phases in (16, 8), (23, 16, 0), (8,):
        install(phases, len(phases) + 1, len(phases) + 1)
        for evaluator in NNUE, NNUE_INT8:
            engine = engine_at(24, evaluator)
            for one in BY_PHASE:
                for other in BY_PHASE:
                    for phase in one, other:
                        number = sum([phase <= last for last in phases])
                        score = engine_at(phase, engine=engine).static_eval()
                        equal(score, first[phase] + STEP * number)


def test_a_search_repeats_whatever_came_before_and_with_either_kind_of_row():
    install()
    expected = search(engine_at(9))
    for evaluator in NNUE, NNUE_INT8:
        for before in 24, 0:  # with no `clear`: nothing of another network may stay
            engine = engine_at(before, evaluator)
            search(engine)
            equal(search(engine_at(9, engine=engine)), expected)


def test_a_file_of_version_1_plays_in_every_phase_with_either_kind_of_row():
    install((), 1, 1)
    expected = {phase: search(engine_at(phase)) for phase in (24, 0)}
    write(bytes(weights.nnue(NNUE)[0][:NNUE_BYTES]), 1)
    for evaluator in NNUE, NNUE_INT8:
        equal({phase: search(engine_at(phase, evaluator)) for phase in expected}, expected)


def test_the_table_stays_while_the_network_does():
    install()
    engine = engine_at(16)
    assert search(engine) != search(engine)


def test_a_swap_keeps_the_part_of_the_table_that_is_in_use():
    install()
    small, large = engine_at(0), engine_at(0)
    small.resize(8)
    large.clear(8)
    equal(search(large), search(small))


def test_the_roots_network_judges_moves_that_leave_its_phases():
    install((), 1, 1)
    expected = list(ranked(engine_at(17)))
    install()
    equal(list(ranked(engine_at(17))), expected)  # Qxd8 is among them


def ranked(engine):
    task = levels.rank(engine, bool, nodes=1500)
    try:
        while True:
            next(task)
    except StopIteration as end:
        return end.value


def test_a_file_that_does_not_fit_gives_the_tables():
    for fault in {"cut": 1}, {"count": 2}, {"count": 0, "blocks": 0}, {"count": 5, "blocks": 5}:
        install(**fault)
        equal(weights.load(True)[1], PSQT)
    install()
    with open("engine.net", "r+b") as file:
        file.seek(-BUCKET_BYTES // 2, 2)  # in the last network, which is not the one to be loaded
        byte = file.read(1)[0]
        file.seek(-1, 1)
        file.write(bytes([byte ^ 1]))
    equal(weights.load(True)[1], PSQT)


def test_a_file_that_is_lost_after_its_check_gives_the_tables():
    install()
    tables = engine_at(0)
    tables.use_weights(*weights.load(False))
    expected = search(tables)
    for lose in (
        lambda: os.remove("engine.net"),
        lambda: install(cut=1),
        lambda: install(cut=3 * BUCKET_BYTES + 30),
    ):
        install()
        engine = engine_at(0)
        lose()
        equal((search(engine), engine.network), (expected, False))
