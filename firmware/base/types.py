"""Types that every room uses. Only the type checker reads them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, Protocol

    # Slow work. It yields 0 for "busy", or the milliseconds for which it has nothing to do.
    Task = Generator[int, None, None]

    Json = Any  # what goes into a stored record, and what comes out of one
    Values = dict[str, Json]  # checked settings by key
    Buffer = Any  # a bytearray or array that a viper kernel takes as a pointer

    Reply = Callable[[str], None]  # sends a line to the link that asked

    class Report(Protocol):
        """Sends a line of the protocol. One that the panel must recognise names its event."""

        def __call__(self, line: str, event: int = 0, *details: object) -> None: ...
