"""The emulator's own parts, each against a few lines of MicroPython."""

import pytest
import serial

from mcuchess.toolchain import build
from tools.pico import BoardError, Pico, serve

pytestmark = pytest.mark.pico

KERNELS = """
import micropython

@micropython.viper
def inner(count) -> int:
    total = 0
    for i in range(int(count)):
        total += i
    return total

@micropython.viper
def outer(count):
    for _ in range(int(count)):
        inner(200)
"""


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "empty").mkdir()
    return tmp_path / "empty"


@pytest.fixture
def pico(empty):
    with Pico(empty, trace=True) as board:
        yield board


def test_code_runs_on_32_bits_and_its_errors_come_back(pico):
    assert pico.execute("import sys; print(sys.maxsize)") == f"{2**31 - 1}\n"
    with pytest.raises(BoardError, match="ZeroDivisionError"):
        pico.execute("1 / 0")
    with pytest.raises(BoardError, match="timed out"):
        pico.execute("while True: pass", seconds=0.05)


def test_an_unaligned_load_is_reported(pico):
    with pytest.raises(BoardError, match="aligned"):
        pico.execute(
            "@micropython.viper\ndef load(at: ptr32) -> int: return at[0]\n"
            "load(memoryview(bytearray(8))[1:])"
        )


def test_a_stack_that_runs_into_the_heap_is_reported(pico):
    """MicroPython lets this through, since it checks the stack only at calls from Python."""
    pico.execute(
        "import micropython\n"
        "def deeper(until):\n"
        "    return deeper(until) if micropython.stack_use() < until else open('x', 'w').close()\n"
        "deeper(5000)"
    )
    assert 5500 < pico.stack_bytes < 7000
    with pytest.raises(BoardError, match="stack"):
        pico.execute("deeper(7500)")


def test_an_input_follows_its_pull_until_it_is_driven(pico):
    pico.execute("from machine import Pin; switch = Pin(8, Pin.IN, Pin.PULL_UP)")
    readings = []
    for level in (None, 0, 1, 0, None):
        pico.drive(8, level)
        readings.append(int(pico.execute("print(switch())")))
    assert readings == [1, 0, 1, 0, 1]


def test_a_run_stops_after_the_edges_asked_for_and_a_cut_drops_the_pin(pico):
    pico.execute(
        "from machine import Pin, Timer; pin = Pin(2, Pin.OUT)\n"
        "timer = Timer(freq=100, callback=lambda _: pin.toggle())"
    )
    pico.run(1, until_edges={2}, count=5)
    edges = pico.edges()
    assert [(edge.pin, edge.level) for edge in edges] == [(2, 1), (2, 0)] * 2 + [(2, 1)]
    assert edges[-1].ns - edges[0].ns == pytest.approx(40e6, rel=0.01)
    assert pico.level(2) == 1
    pico.reset()
    assert pico.level(2) == 0


def test_a_uart_carries_more_than_its_fifo_both_ways(empty):
    main = (
        "from machine import UART\nuart = UART(0, 115200, timeout=5000, timeout_char=50)\n"
        "uart.write(uart.readline().upper())"
    )
    with Pico(empty, files={"main.py": main}) as pico:
        pico.send("e2e4 " * 20 + "\n", "uart0")
        assert pico.expect("E4", seconds=1, link="uart0") == ["E2E4 " * 20]


def test_flash_is_kept_across_resets_and_runs(empty, tmp_path):
    flash = tmp_path / "flash.img"
    with Pico(empty, flash=flash) as pico:
        pico.execute("with open('kept', 'w') as file: file.write('here')")
        pico.reset()
        assert pico.execute("print(open('kept').read())") == "here\n"
    with Pico(empty, flash=flash, files={"lib/new.py": "x = 1"}) as pico:
        assert pico.files() == {"kept": b"here", "lib/new.py": b"x = 1"}


def test_the_port_serves_pyserial(pico):
    with serve(pico) as port, serial.Serial(port, timeout=120) as link:
        link.write(b"6 * 7\r")
        assert link.read_until(b"42").endswith(b"42")


def test_the_profile_names_viper_functions_and_counts_their_calls(empty, tmp_path):
    (empty / "kernels.py").write_text(KERNELS)
    with Pico(build.build("pico", tmp_path / "built", empty, debug=True)) as pico:
        pico.execute("import kernels")
        with pico.profile(empty) as profile:
            pico.execute("kernels.outer(50)")
    inner, outer = profile.by_function()
    assert (inner.function.name, inner.calls) == ("kernels.inner", 50)
    assert (outer.function.name, outer.calls) == ("kernels.outer", 1)
    assert inner.own > inner.runtime and outer.runtime > outer.own
    inside = range(inner.function.start, inner.function.end)
    assert inner.own == sum(profile.by_address.get(address, 0) for address in inside)
