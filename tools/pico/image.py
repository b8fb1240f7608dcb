"""The official MicroPython image for the Pico, which is the one that `mcuchess flash` installs."""

from mcuchess.board import images

URL = f"{images.SITE}/{images.BOARDS['pico'].file}"
SHA256 = images.BOARDS["pico"].sha256
