"""How far a network's training has come. The worker sends it, and keeps it by the checkpoint."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from mcuchess.study.players import read_record, write_record

FILE = "progress.json"


@dataclass
class Progress:
    phase: str = "stopped"  # Or starting, reading, training, done or failed.
    epochs: int = 0  # That are wanted.
    done: float = 0  # In epochs.
    games: int = 0  # Read so far.
    curve: list[list[float]] = field(default_factory=list)  # Epochs done, and the loss.
    history: list[dict[str, float]] = field(default_factory=list)  # Figures of some epochs' ends.
    nodes: list[list[float]] = field(default_factory=list)  # Of a move played, and of another.
    error: str = ""

    @classmethod
    def read(cls, folder: Path) -> "Progress | None":
        if not (values := read_record(folder / FILE)):
            return None
        return cls(**{one.name: values[one.name] for one in fields(cls) if one.name in values})

    def write(self, folder: Path, phase: str) -> None:
        """`phase` is what holds if nothing more is ever written."""
        write_record(folder / FILE, asdict(self) | {"phase": phase})
