import sys

from base import heap
from checks import equal


class Player:
    def __init__(self):
        self.asked = []

    def release(self, network_too):
        self.asked.append(network_too)


def test_the_table_gives_way_first_and_the_network_only_if_that_is_not_enough():
    player = Player()
    heap.set_cache_owner(player)
    heap.make_room(1)
    equal(player.asked, [False])
    heap.make_room(heap.free() * 2)
    equal(player.asked, [False, False, True])


def test_a_borrowed_module_is_dropped_unless_it_is_kept():
    with heap.TemporaryImports():
        heap.module("protocol.typography")
        heap.module("base.arguments")
        heap.keep("base.arguments")
    assert "base.arguments" in sys.modules and "protocol.typography" not in sys.modules
