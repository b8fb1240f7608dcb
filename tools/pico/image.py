"""Downloads the official MicroPython image for the Pico."""

import hashlib
import http.client
import os
import urllib.request
from pathlib import Path

from mcuchess.problems import Problem

URL = "https://micropython.org/resources/firmware/RPI_PICO-20250415-v1.25.0.uf2"
SHA256 = "e0c40eacf1afc550a6add74888c48bb981b28788a6d75a62a0e2444e997b9864"

_MOST_BYTES = 4 * 1024 * 1024  # a UF2 file is twice the size of the flash that it fills
_TIMEOUT_SECONDS = 30


def fetch(url: str, sha256: str, target: Path) -> Path:
    """Download to `target` unless it already has the checksum; nothing else is ever kept there."""
    if target.is_file() and hashlib.sha256(target.read_bytes()).hexdigest() == sha256:
        return target
    remedy = f"Try again, or download it yourself and save it as {target}"
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            image = response.read(_MOST_BYTES)
    except (OSError, http.client.HTTPException) as error:
        raise Problem(f"cannot download {url}: {error}", remedy) from error
    if hashlib.sha256(image).hexdigest() != sha256:
        raise Problem(f"the download of {url} does not have the SHA-256 {sha256}", remedy)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{os.getpid()}")
    scratch.write_bytes(image)
    return scratch.replace(target)
