"""Retakes docs/images/page.png: the page on a desktop and a phone, in a game on the simulator.

Run `.venv/bin/python -m tools.screenshot` after `make test-browser`, which installs what it needs.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from tools.browser import chromium, new_context, run
from tools.page import served
from tools.picture import LINES

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.png"
SCREENS = (("desktop", "dark", 1324, 720), ("phone", "light", 360, 720))
GAP, CORNER = 20, 12


def main() -> None:
    shots: list[Image.Image] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        served(Path(folder), "--profile", "corexy", "--eval") as server,
        chromium() as browser,
    ):
        for size, scheme, width, height in SCREENS:
            viewport = {"width": width, "height": height}
            page = new_context(browser, size, color_scheme=scheme, viewport=viewport).new_page()
            page.goto(server.address)
            page.wait_for_selector(".square.movable")
            if not shots:
                run(page, *LINES, "hint move")
            page.wait_for_selector(".toast", state="detached")
            page.wait_for_timeout(3000)  # For the table's drawing to catch up.
            shots.append(Image.open(io.BytesIO(page.screenshot())))
    picture, left = Image.new("RGBA", (sum(s.width + GAP for s in shots) - GAP, shots[0].height)), 0
    for shot in shots:
        mask = Image.new("1", shot.size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, shot.width - 1, shot.height - 1), CORNER, 1)
        picture.paste(shot, (left, 0), mask)
        left += shot.width + GAP
    picture.quantize(dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
