import sys

from checks import equal

KB = 1024
# The largest free block of each region, as the official images give them at their prompt.
ESP32 = [0, 224, 4096, 11776, 14336, 110592]
ESP32_C3 = [5632, 9216, 25600, 114688]
WITH_PSRAM = ESP32_C3 + [8000 * KB]


class Chip:
    """Stands in for `gc` and `esp32`. The heap grows as `gc_try_add_heap` in py/gc.c has it."""

    HEAP_DATA = 4

    def __init__(self, blocks, heap):
        self.free, self.areas, self.used, self.blocks = list(blocks), [heap], 0, []

    def idf_heap_info(self, kind):
        return [(size, size, size, size) for size in self.free]

    def mem_alloc(self):
        return self.used

    def mem_free(self):
        return sum(self.areas) - self.used + max(self.free)

    def append(self, block):
        wanted, largest = 4 * len(block), max(self.free)
        needed = wanted + max(2048, wanted * 13 // 512)
        assert needed <= largest and wanted > self.areas[0]
        taken = min(largest, max(sum(self.areas), needed))
        self.free[self.free.index(largest)] -= taken
        self.areas.append(taken)
        self.blocks.append(block)

    def __iter__(self):
        return iter(self.blocks)


def gathered(blocks, heap_kb):
    """The chip, and what is then free: for anything, and for a hash table."""
    chip = sys.modules["esp32"] = Chip(blocks, heap_kb * KB)
    from base import heap, regions

    regions.gc, regions._anchors, regions.idf_heap_info = chip, chip, chip.idf_heap_info
    regions.take_regions()
    correction, heap.free_correction = heap.free_correction, None
    assert all(0 < len(block) < 64 for block in chip.blocks)
    return chip, lambda for_table: chip.mem_free() + correction(for_table)


def test_the_large_piece_is_taken_whole_and_the_system_keeps_its_share():
    for blocks, heap_kb in (ESP32, 56), (ESP32_C3, 64), (WITH_PSRAM, 64):
        chip, _ = gathered(blocks, heap_kb)
        assert len(chip.areas) == 2 and chip.areas[1] > 90 * KB and sum(chip.areas) <= 448 * KB
        assert sum(chip.free) >= 47 * KB


def test_machine_code_keeps_a_place_for_the_search_on_the_classic_chip():
    chip, _ = gathered(ESP32, 56)
    assert min(chip.free[-2:]) >= 14 * KB


def test_the_hash_table_counts_on_the_systems_pieces_only_for_its_least_size():
    chip, free = gathered(ESP32, 56)
    equal(free(True), sum(chip.areas))
    equal(free(False), sum(chip.areas) + sum(chip.free) - 8 * KB)
    chip.used = sum(chip.areas) - 10 * KB
    equal(free(True), (24 + 8) * KB)
    chip.free = [4 * KB, 4 * KB]
    equal(free(True), 10 * KB)
