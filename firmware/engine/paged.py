"""A layered network that stays in flash, for a heap too small to hold it. Its outputs are the same.

Most inputs are zero, and one position's are much like the next one's. So each layer holds only the
rows of the inputs that it has lately met, packed into a smaller layer for kernels/dense.py to run.
"""

from array import array
from struct import unpack_from

from kernels.dense import SUM_OFFSET, WEIGHT_BITS, WEIGHT_ZERO, pack, run_layer
from micropython import const

from engine.layered import HIDDEN_LIMIT, OUTPUT_LIMIT, Network

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from base.types import Buffer, Report

PAGED_BUFFER_BYTES = const(16 * 1024)
_MAX_ROWS = const(512)  # held of one layer; a middlegame has about 250 inputs that are not zero


class _Layer:
    """Its biases begin at `at` in the file, and at `start` in the buffer. Rows follow them in both.

    `places` has each input's row in the buffer. Row 0 is never filled, and stands for "not held".
    """

    def __init__(self, at: int, start: int, width: int, room: int, places: Buffer) -> None:
        self.at, self.start, self.width, self.places = at, start, width, places
        self.capacity = min(len(places) + 1, _MAX_ROWS, room // width - 2)
        self.evict_all()

    def evict_all(self) -> None:
        places = self.places
        for index in range(len(places)):
            places[index] = 0
        self.rows = 1


class PagedNetwork(Network):
    def __init__(self, kind: str, report: Report) -> None:
        self._file: BinaryIO | None = None
        self._packed: Buffer = array("h", bytes(2 * _MAX_ROWS))  # a layer's inputs, by row
        super().__init__(kind, report, PAGED_BUFFER_BYTES)

    def _read(self, path: str) -> None:
        from engine import netfile, networks

        sizes, extra = networks.read(path, self._kind)
        file = open(path, "rb")
        if self._file:
            self._file.close()
        else:
            most = sizes[0] + (networks.SIZE_FIELDS - 2) * networks.MAX_WIDTH
            self._places = memoryview(array("H", range(most)))
        self._file, self.sizes, self.extra = file, sizes, extra
        self._layers: list[_Layer] = []
        shapes = list(zip(sizes, sizes[1:]))
        at = netfile.HEADER_BYTES + sum([(count + 2) * width for count, width in shapes])
        start = first = 0
        # The later layers are small as a rule, and the first gets what they leave of their shares.
        while shapes:
            share = (PAGED_BUFFER_BYTES - start) // len(shapes)
            count, width = shapes.pop()
            at -= (count + 2) * width
            layer = _Layer(at, start, width, share, self._places[first : first + count])
            self._layers.insert(0, layer)
            self._fetch(at, start, 2 * width)
            start += (layer.capacity + 2) * width
            first += count

    def run(self) -> array[int]:
        inputs, nodes = self.inputs, self.nodes
        for layer in self._layers:
            last = layer is self._layers[-1]
            lowest, highest = (-OUTPUT_LIMIT, OUTPUT_LIMIT) if last else (0, HIDDEN_LIMIT)
            partial_sums = self._pack(layer, inputs)
            self._run_packed(layer, nodes, lowest, highest)
            if partial_sums:
                partial_sums.append(self._partial_sum(layer))
                for node, bias in enumerate(self._biases(layer)):
                    total = bias + (sum([sums[node] for sums in partial_sums]) >> WEIGHT_BITS)
                    nodes[node] = max(lowest, min(highest, total))
            inputs = nodes
        outputs: array[int] = nodes[: self.sizes[-1]]
        return outputs

    def _pack(self, layer: _Layer, inputs: Buffer) -> list[list[int]]:
        """Fetch the rows that these inputs need, and put each input beside its row.

        If they need more rows than there are, the first are run, and their partial sums given.
        """
        packed, places, width = self._packed, layer.places, layer.width
        partial_sums: list[list[int]] = []
        index, stale = len(places), layer.rows > 1
        while True:
            packed[0] = 0
            index = pack(inputs, index, places, packed)
            if not packed[0]:
                return partial_sums
            row = layer.rows
            if row < layer.capacity:
                self._fetch(layer.at + (index + 2) * width, layer.start + (row + 2) * width, width)
                places[index], packed[row], layer.rows = row, packed[0], row + 1
                continue
            if stale:  # some rows are earlier inputs', so begin again without them
                index, stale = len(places), False
            else:
                packed[0] = 0
                partial_sums.append(self._partial_sum(layer))
                index += 1
            layer.evict_all()

    def _run_packed(self, layer: _Layer, outputs: Buffer, lowest: int, highest: int) -> None:
        start, packed = layer.start, self._packed
        run_layer(
            self.sums,
            self.weights,
            start,
            packed,
            layer.rows,
            outputs,
            layer.width,
            lowest,
            highest,
        )

    def _partial_sum(self, layer: _Layer) -> list[int]:
        """What the packed inputs add to each node, before the shift. It spoils them."""
        excess = SUM_OFFSET + sum(self._packed[: layer.rows]) * WEIGHT_ZERO
        self._run_packed(layer, self._packed, 0, 0)
        sums = zip(unpack_from("<%di" % layer.width, self.sums), self._biases(layer))
        return [lifted - excess - (bias << WEIGHT_BITS) for lifted, bias in sums]

    def _biases(self, layer: _Layer) -> tuple[int, ...]:
        return unpack_from("<%dh" % layer.width, self.weights, layer.start)

    def _fetch(self, at: int, start: int, size: int) -> None:
        assert self._file
        self._file.seek(at)
        self._file.readinto(memoryview(self.weights)[start : start + size])
