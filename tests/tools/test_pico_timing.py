"""What the emulated Pico charges for its flash, as MicroPython on it sees it."""

from itertools import pairwise

import pytest

from tools.pico import Pico

pytestmark = pytest.mark.pico

TIMED = """
import rp2, time
flash = rp2.Flash()
def timed(work, *arguments):
    began = time.ticks_us()
    work(*arguments)
    print(time.ticks_diff(time.ticks_us(), began))
def erase(): flash.ioctl(6, 100)
"""
READER = """
@micropython.viper
def read(span: int):
    words = ptr32(0x10100000)
    for i in range(16384):
        word = words[(2 * i) & (span // 4 - 1)]
"""


@pytest.fixture
def pico(tmp_path):
    with Pico(tmp_path, trace=True) as board:
        board.execute(TIMED)
        yield board


def test_an_erase_and_a_program_take_the_flash_chips_typical_times(pico):
    assert int(pico.execute("timed(erase)")) == pytest.approx(45_000, abs=500)
    programmed = pico.execute("timed(flash.writeblocks, 100, bytes(4096), 0)")
    assert int(programmed) == pytest.approx(16 * 400, abs=500)


def test_reading_more_flash_than_the_cache_holds_misses_at_every_line(pico):
    pico.execute(READER)
    held, missed = (int(pico.execute(f"timed(read, {kb * 1024})")) for kb in (1, 64))
    assert (missed - held) * 125 / 16384 == pytest.approx(54, abs=2)


def test_a_timer_stands_still_during_an_erase(pico):
    pico.execute(
        "from machine import Pin, Timer; pin = Pin(2, Pin.OUT)\n"
        "timer = Timer(freq=1000, callback=lambda _: pin.toggle())\n"
        "time.sleep_ms(5); erase(); time.sleep_ms(5); timer.deinit()"
    )
    times = [edge.ns for edge in pico.edges()]
    assert 45e6 < max(b - a for a, b in pairwise(times)) < 47e6


@pytest.mark.parametrize("baud, kept", [(115200, 32), (4800, 60)])
def test_a_uart_keeps_only_what_its_fifo_holds_during_an_erase(pico, baud, kept):
    pico.execute(
        f"from machine import Pin, UART; uart = UART(0, {baud}); pin = Pin(2, Pin.OUT)\n"
        "def listen(): pin(1); erase(); time.sleep_ms(150); print(uart.read())"
    )
    pico.send("listen()\x04")
    pico.run(1, until_edges={2})
    pico.run(0.002)
    sent = "0123456789" * 6
    pico.send(sent, "uart0")
    assert pico.expect("b'")[-1].endswith(f"b'{sent[:kept]}'")


def test_a_dma_channel_empties_the_uarts_fifo_during_an_erase(pico):
    pico.execute(
        "from machine import Pin, UART; uart = UART(0, 115200); pin = Pin(2, Pin.OUT)\n"
        "dma, heard = rp2.DMA(), bytearray(80)\n"
        "paced = dma.pack_ctrl(size=0, inc_read=False, treq_sel=21)\n"
        "dma.config(read=0x40034000, write=heard, count=80, ctrl=paced, trigger=True)\n"
        "def listen(): pin(1); erase(); print(bytes(heard[: 80 - dma.count]))"
    )
    pico.send("listen()\x04")
    pico.run(1, until_edges={2})
    pico.run(0.002)
    pico.send("0123456789" * 6, "uart0")
    assert pico.expect("b'")[-1].endswith(f"b'{'0123456789' * 6}'")
