"""What an ESP32 sets aside at boot for a network."""

import sys

from assembly import layout
from base import heap, storage
from checks import equal
from chess0x88 import STATE_SIZE
from engine.paged import PAGED_BUFFER_BYTES
from kernels.nnue import INT8_BUFFER_BYTES, NNUE_BUFFER_BYTES

OCTAVIUS_ROOM = 49152
NO_PARTS = {"sensors": "none", "display": "none", "lights": "none"}


def prepared(mode, free_kb):
    """The plots beside the board's, with a machine; and whether the robot's code came first."""
    free, stored, robot_first = heap.free, layout._stored, []

    def pretend():
        robot_first.append("robot.robot" in sys.modules)
        return free_kb * 1024

    heap.reserved_buffers.clear()
    heap.free, storage.handed_over = pretend, {"mode": mode}
    layout._stored = lambda name: {"common": {"profile": "corexy"}}
    try:
        layout.prepare()
    finally:
        heap.free, layout._stored, storage.handed_over = free, stored, None
    return [size for size in heap.reserved_buffers if size != STATE_SIZE], any(robot_first)


def test_a_classic_esp32_sets_the_whole_network_aside_before_it_loads_the_robot():
    sys.modules.pop("robot.robot", None)
    equal(prepared("chess", 134), ([NNUE_BUFFER_BYTES], False))  # as free as under QEMU
    assert "steppers" in sys.modules and "robot.robot" not in sys.modules
    equal(len(heap.least_table), 8192)


def test_the_table_that_was_set_aside_serves_until_there_is_room_for_a_larger_one():
    prepared("chess", 134)
    kept = heap.least_table
    assert heap.table(8192) is kept and heap.table(8192) is kept
    equal(len(heap.table(16384)), 16384)
    equal(len(heap.least_table), 0)


def test_the_whole_network_gives_way_if_too_little_is_left_for_commands():
    for free_kb, short in ((100, False), (90, True)):
        prepared("chess", 134)
        free, heap.free, raised = heap.free, lambda kb=free_kb: kb * 1024, False
        try:
            layout.make_way_for_commands()
        except MemoryError:
            raised = True
        finally:
            heap.free = free
        equal(raised, short)


def test_octavius_is_paged_beside_a_classic_esp32s_machine():
    equal(prepared("octavius", 146)[0], [PAGED_BUFFER_BYTES])


def test_a_smaller_heap_or_a_machine_with_sensors_or_a_panel_gets_the_smaller_plot():
    for mode, whole, less in (
        ("chess", NNUE_BUFFER_BYTES, INT8_BUFFER_BYTES),
        ("octavius", OCTAVIUS_ROOM, PAGED_BUFFER_BYTES),
    ):
        equal(prepared(mode, 110)[0], [less])
        for part, free_kb, size in (
            ({}, 104, whole),
            ({"sensors": "mux"}, 104, less),
            ({"display": "ssd1306"}, 104, less),
            ({"lights": "ws2812"}, 104, less),
            ({"sensors": "mux"}, 130, whole),
        ):
            prepared(mode, 166)
            free, heap.free = heap.free, lambda kb=free_kb: kb * 1024
            try:
                layout.fit_parts(dict(NO_PARTS, **part))
            finally:
                heap.free = free
            equal(sorted(heap.reserved_buffers), [STATE_SIZE, size])
