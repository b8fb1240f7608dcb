"""Fetches a file whose checksum is known."""

import hashlib
import http.client
import urllib.request
from pathlib import Path

from mcuchess.formats.textfile import write_bytes
from mcuchess.problems import Problem
from mcuchess.progress import progress

MOST_BYTES = 8 * 1024 * 1024  # of an image; the official ones are under 2 MB
_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 32 * 1024


def fetch(url: str, sha256: str, target: Path) -> Path:
    """Download to `target` unless it already has the checksum; nothing else is ever kept there."""
    if target.is_file() and hashlib.sha256(target.read_bytes()).hexdigest() == sha256:
        return target
    remedy = f"Try again, or download it yourself and save it as {target}"
    data = bytearray()
    try:
        with (
            urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
            progress("Downloading", response.length, "bytes") as advance,
        ):
            while len(data) < MOST_BYTES and (chunk := response.read(_CHUNK_BYTES)):
                data += chunk
                advance(len(chunk))
    except (OSError, http.client.HTTPException) as error:
        raise Problem(f"cannot download {url}: {error}", remedy) from error
    if hashlib.sha256(data).hexdigest() != sha256:
        raise Problem(f"the download of {url} does not have the SHA-256 {sha256}", remedy)
    target.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(target, bytes(data))
    return target
