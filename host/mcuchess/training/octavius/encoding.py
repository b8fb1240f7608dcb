"""What a network's inputs and outputs mean, and how its file says so.

The last twelve bytes of a file's shape hold, in version 2, the fields of `Encoding`, a byte each,
but for `tactics`: version 3 is the same, with that on. Version 1 has six activations there, in 16
bits, and no switch. The oldest that can say all is written, so that older firmware plays it too.
"""

import struct
from typing import Any, NamedTuple

from mcuchess.formats.netfile import NetworkFile
from mcuchess.problems import Problem
from mcuchess.training.layers import ONE, SIZE_FIELDS
from mcuchess.training.octavius.recipe import Recipe

STEPS = 64  # activations are in 64ths, so that planes can be built in bytes
KINDS = 6
PLANES = KINDS * 64
ATTACKERS = KINDS + 1  # the least kind that attacks a square, or none
TACTICS_START = PLANES + 64  # the move planes are then merged into the first
COUNTS_START = 2 * PLANES
SIDE_INPUTS = COUNTS_START + KINDS * ATTACKERS * 3
INPUTS = 2 * SIDE_INPUTS

_FIELDS = struct.Struct("<6h")
_BYTES = struct.Struct("8B4?")


class Encoding(NamedTuple):
    """Its fields are the recipe's, with activations in 64ths."""

    empty_activation: int
    move_activation: int
    shared_activation: int
    triple_activation: int
    pawn_capture_activation: int
    piece_activation: int
    contact_activation: int
    reach_activation: int
    negate_opponent: bool = True
    average_influences: bool = False
    move_overrides_piece: bool = False
    invert_first_node: bool = False
    tactics: bool = False

    @classmethod
    def of(cls, recipe: Recipe) -> "Encoding":
        values: dict[str, Any] = {name: getattr(recipe, name) for name in cls._fields}
        if recipe.triple_activation is None:
            values["triple_activation"] = recipe.shared_activation
        return cls(**values | {name: round(values[name] * STEPS) for name in ACTIVATIONS})

    @classmethod
    def of_file(cls, file: NetworkFile) -> "Encoding":
        fields = file.shape[SIZE_FIELDS:]
        if file.version == 1:
            encoding = cls._of_version_1(fields)
        else:
            stored = cls(*_BYTES.unpack(_FIELDS.pack(*fields)))
            encoding = stored._replace(
                negate_opponent=not stored.negate_opponent, tactics=file.version == 3
            )
        if not all(0 <= value <= STEPS for value in encoding):
            raise Problem("the network has an activation outside 0 to 1")
        return encoding

    def stored(self) -> tuple[int, tuple[int, ...]]:
        """The file's version, and the end of its shape. A switch at its default is stored as 0."""
        _, move, shared, _, capture, piece, contact, reach, *_ = self
        old = tuple(x * ONE // STEPS for x in (piece, move, shared, capture, contact, reach))
        if self._of_version_1(old) == self:
            return 1, old
        *fields, tactics = self._replace(negate_opponent=not self.negate_opponent)
        return 3 if tactics else 2, _FIELDS.unpack(_BYTES.pack(*fields))

    def settings(self) -> dict[str, float | bool]:
        """As a recipe has them."""
        return self._asdict() | {name: getattr(self, name) / STEPS for name in ACTIVATIONS}

    def rows(self) -> dict[str, str]:
        """In words, beside `layers.size_rows`."""
        switches = (name.replace("_", "-") for name in SWITCHES if getattr(self, name))
        activations = (
            f"{name.removesuffix('_activation')} {getattr(self, name) / STEPS:g}"
            for name in ACTIVATIONS
        )
        return {
            "activations": ", ".join(activations),
            "switches": ", ".join(switches) or "none",
        }

    @classmethod
    def _of_version_1(cls, fields: tuple[int, ...]) -> "Encoding":
        piece, move, shared, capture, contact, reach = (x * STEPS // ONE for x in fields)
        return cls(0, move, shared, shared, capture, piece, contact, reach)


ACTIVATIONS = tuple(name for name in Encoding._fields if name.endswith("_activation"))
SWITCHES = Encoding._fields[len(ACTIVATIONS) :]
