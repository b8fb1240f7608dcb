"""The multilayer perceptron of Octavius or Connect Four. kernels/dense.py runs a layer."""

from array import array

from base.errors import Refused
from base.heap import TemporaryImports, block
from kernels.dense import run_layer
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer, Report

HIDDEN_LIMIT = const(8191)
OUTPUT_LIMIT = const(32767)


class Network:
    """Set `inputs`, then `run`. Its buffer is allocated once, so a later upload always fits."""

    def __init__(self, kind: str, report: Report, buffer_bytes: int = 0) -> None:
        with TemporaryImports():
            from engine import netfile, networks

            self.weights: Buffer = block(buffer_bytes or netfile.KINDS[kind][1])
            self.inputs: Buffer = array("h", bytes(2 * networks.ENDS[kind][0]))
            self.nodes: Buffer = array("h", bytes(2 * networks.MAX_WIDTH))
            self.sums: Buffer = bytearray(4 * networks.MAX_WIDTH)  # free between runs
            self._kind = kind
            self.load(report)

    def load(self, report: Report) -> None:
        """Take the user's network if there is a good one, else the shipped one."""
        from engine import netfile, networks

        kind = self._kind
        if networks.is_uploaded(kind):
            try:
                self._read(netfile.user_path(kind))
                return
            except Refused as error:
                report("note network the shipped one plays instead of yours: " + error.args[1])
        self._read(netfile.shipped_path(kind))

    def _read(self, path: str) -> None:
        from engine import networks

        self.sizes, self.extra = networks.read(path, self._kind, self.weights)

    def run(self) -> array[int]:
        self.feed()
        outputs: array[int] = self.nodes[: self.sizes[-1]]
        return outputs

    def feed(self) -> None:
        """As `run`, but it allocates nothing: the outputs are the first `nodes`."""
        sizes, weights, nodes = self.sizes, self.weights, self.nodes
        inputs, start = self.inputs, 0
        for layer in range(1, len(sizes)):
            count, width = sizes[layer - 1], sizes[layer]
            last = layer == len(sizes) - 1
            lowest, highest = (-OUTPUT_LIMIT, OUTPUT_LIMIT) if last else (0, HIDDEN_LIMIT)
            run_layer(self.sums, weights, start, inputs, count, nodes, width, lowest, highest)
            inputs = nodes
            start += (count + 2) * width
