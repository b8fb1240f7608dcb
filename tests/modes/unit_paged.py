"""A network that is read from flash gives the outputs of one that is held whole."""

import struct
from binascii import crc32

from checks import equal
from engine.layered import Network
from engine.paged import PagedNetwork

INPUTS = 1788


class Dice:
    state = 1

    def roll(self, sides):
        self.state = self.state * 75 % 65537
        return self.state % sides


def upload(sizes, dice):
    """As docs/develop/training.md gives the format."""
    weights = bytearray()
    for count, width in zip(sizes, sizes[1:]):
        for _ in range(width):
            weights.extend(struct.pack("<h", dice.roll(4000) - 2000))
        weights.extend(bytes(112 + dice.roll(33) for _ in range(count * width)))
    shape = sizes + (0,) * (12 - len(sizes))
    header = b"MCUN" + struct.pack("<HH12hI", 1, 2, *(shape + (len(weights),)))
    with open("user-octavius.net", "wb") as file:
        file.write(header + struct.pack("<I", crc32(weights, crc32(header))) + weights)


def assert_same(whole, paged, dice):
    """With few inputs on, and with more than it has rows for."""
    seen = set()
    for count in 0, 200, 200, 1500, 30:
        for index in range(INPUTS):
            value = dice.roll(2049) - 1024 if dice.roll(INPUTS) < count else 0
            whole.inputs[index] = paged.inputs[index] = value
        expected = list(whole.run())
        equal([list(paged.run()), list(paged.run())], [expected] * 2)
        seen.add(tuple(expected))
    equal(len(seen), 5)


def test_the_shipped_network():
    assert_same(Network("octavius", None), PagedNetwork("octavius", None), Dice())


def test_uploads_of_any_shape_take_over_at_once():
    whole, paged, dice = Network("octavius", None), PagedNetwork("octavius", None), Dice()
    for sizes in (INPUTS, 27), (INPUTS, 4, 256, 100, 60, 32), (INPUTS, 1):
        upload(sizes, dice)
        whole.load(None)
        paged.load(None)
        equal(paged.sizes, list(sizes))
        assert_same(whole, paged, dice)
