"""Puts a user's network on the board: `network begin KIND BYTES`, `data BASE64` lines, `end`.

The file arrives under a temporary name, and replaces the old one only once it has passed every
check, so neither damage nor a power cut can leave a mode without a network.
"""

import os
from binascii import a2b_base64

from base import storage
from base.arguments import choice, integer, no_arguments
from base.errors import Refused
from engine import netfile, networks

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from modes.connect4.mode import ConnectFour
    from modes.octavius.mode import Octavius
    from play.mode import Mode
    from protocol.links import Links

    Uploads = list[tuple[str, int, BinaryIO]]  # kind, size and open file of the one under way

_ARRIVING = "arriving.net"


@command("network", "list, upload or reset the networks")
def network(mode: Mode, links: Links, args: str) -> None:
    report, uploads = links.report, links.uploads
    if not args:
        for kind in sorted(networks.ENDS):
            report("network %s %s" % (kind, _origin(kind)))
        return
    word, _, rest = args.partition(" ")
    steps = {"begin": _begin, "data": _data, "end": _end, "reset": _reset}
    step = steps[choice(word, "begin|data|end|reset", "the word after network")]
    with storage.guard:
        try:
            changed = step(uploads, rest.strip())
        except OSError as error:
            _abandon(uploads)
            raise Refused("storage", "cannot store the network (%r); is the flash full?" % error)
    if changed == mode.name:
        learner: Octavius | ConnectFour = mode  # type: ignore[assignment]
        learner.network.load(report)


def _origin(kind: str) -> str:
    if not networks.is_uploaded(kind):
        return "shipped"
    try:
        networks.read(netfile.user_path(kind), kind)
    except Refused:
        return "damaged"
    return "user"


def _kind(text: str) -> str:
    return choice(text, "octavius|connect4", "the kind of network")


def _begin(uploads: Uploads, args: str) -> None:
    name, _, count = args.partition(" ")
    kind = _kind(name)
    size = integer(count.strip(), 1, 1_000_000_000, "its size in bytes")
    most = netfile.HEADER_BYTES + netfile.KINDS[kind][1]
    if size > most:
        raise Refused("network", "the network is too big: %s has room for %d bytes" % (kind, most))
    _abandon(uploads)
    # The file stays open between lines: each close would erase a block of flash.
    uploads.append((kind, size, open(_ARRIVING, "wb")))


def _data(uploads: Uploads, args: str) -> None:
    _, size, file = _upload(uploads)
    try:
        data = a2b_base64(args)
    except ValueError:
        data = b""
    if not data or file.tell() + len(data) > size:
        _abandon(uploads)
        raise Refused("network", "more data than announced" if data else "the data is not base64")
    file.write(data)


def _end(uploads: Uploads, args: str) -> str:
    no_arguments(args)
    kind, _, file = _upload(uploads)
    try:
        file.close()
        networks.read(_ARRIVING, kind)
        os.rename(_ARRIVING, netfile.user_path(kind))
    finally:
        _abandon(uploads)
    return kind


def _reset(uploads: Uploads, args: str) -> str:
    kind = _kind(args)
    if networks.is_uploaded(kind):
        os.remove(netfile.user_path(kind))
    return kind


def _upload(uploads: Uploads) -> tuple[str, int, BinaryIO]:
    if not uploads:
        raise Refused("network", "no upload is under way; start with network begin KIND BYTES")
    return uploads[0]


def _abandon(uploads: Uploads) -> None:
    if uploads:
        try:
            uploads.pop()[2].close()
        except OSError:
            pass  # a full flash fails again here, and the file is not wanted
    if _ARRIVING in os.listdir():
        os.remove(_ARRIVING)
