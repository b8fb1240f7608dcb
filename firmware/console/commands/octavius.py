"""The command that only Octavius has."""

from base.errors import Refused

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from modes.octavius.mode import Octavius


@command("outputs MOVE", "octavius: the network's output nodes")
def outputs(mode: Octavius, args: str) -> None:
    if not args:
        raise Refused("argument", "name a move, as in outputs e2e4")
    mode.show_outputs("outputs", mode.parse(args))
