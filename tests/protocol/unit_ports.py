"""The console on each chip's port, as MicroPython 1.25 drives it.

The stand-ins follow ports/esp32/usb_serial_jtag.c, ports/esp32/uart.c, ports/esp32/mphalport.c
and shared/tinyusb/mp_usbd_cdc.c.
"""

import select
import sys
import time

import machine
from base import chip
from checks import equal
from console.loop import Console
from protocol import links as links_module
from protocol.links import Links
from rig import standins

RUNTIMES = ("micropython",)
ENDPOINT = 0x60043004
EP2_IN_BUFFER_CONTROL, AVAILABLE = 0x50100090, 1 << 10  # in the RP2040's USB RAM


class Port:
    """Standard input and output. `stalled_ms` is how long writes have waited, in all."""

    def __init__(self):
        self.buffer = self
        self.reads = True  # the terminal does
        self.received = self.shown = b""
        self.stalled_ms = 0

    def arrive(self, data):
        """What finds the ring of 260 full is dropped."""
        self.received = (self.received + data)[:259]

    def read(self, count):
        data, self.received = self.received[:count], self.received[count:]
        return data

    def writable(self):
        return True

    def wait(self, ms):
        self.stalled_ms += ms
        time.sleep_ms(ms)


class SerialJtag(Port):
    """A packet stays in the endpoint until the terminal has read it."""

    connected = True

    def write(self, data):
        for at in range(0, len(data), 64):
            if not machine.mem32[ENDPOINT]:
                self.wait(200 * self.connected)
                self.connected = False
                return
            self.connected = True
            self.shown += data[at : at + 64]
            machine.mem32[ENDPOINT] = 2 * self.reads


class Cdc(Port):
    room = 256

    def writable(self):
        return self.reads or self.room > 0

    def write(self, data):
        if not self.reads:
            self.wait(500 * (len(data) > self.room))
            data = data[: self.room]
            self.room -= len(data)
            machine.mem16[EP2_IN_BUFFER_CONTROL] = AVAILABLE  # until the terminal takes a packet
        self.shown += bytes(data)


class ConsoleUart(Port):
    """What its FIFO of 128 cannot take waits for a tick of the system."""

    emptied_at = 0

    def write(self, data):
        now = time.ticks_us()
        self.emptied_at = max(now, self.emptied_at) + 87 * len(data)
        if self.emptied_at - now > 87 * 128:
            self.wait(10)
        self.shown += data


class Poll:
    def __init__(self, port):
        self.port = port

    def register(self, stream, events):
        self.events = events

    def poll(self, ms):
        ready = self.port.received if self.events == select.POLLIN else self.port.writable()
        return [(self.port, self.events)] if ready else []

    ipoll = poll


class Machine:
    """All that the console needs of the game and its robot, until a command comes."""

    moving = False

    def __init__(self):
        self.robot = self


def board(name, port):
    platform = "esp32" if name.startswith("esp32") else "rp2"
    system = standins.StandIn(standins.as_chip(sys, name), platform=platform)
    system.stdin = system.stdout = port
    polls = standins.StandIn(select, poll=lambda: Poll(port))
    chip.sys = system
    modules = [links_module]
    for path in "protocol.tx_buffer", "protocol.esp32", "base.rx_buffer":
        try:
            __import__(path)
            modules.append(sys.modules[path])
        except ImportError:
            pass
    for module in modules:
        module.sys, module.select = system, polls
    machine.mem32[ENDPOINT] = 2
    machine.mem16 = {EP2_IN_BUFFER_CONTROL: 0}
    links, controller = Links(), Machine()
    Console(links, controller, {})
    links.all[0].watching = True
    return links, controller


def travel(links, controller, positions):
    controller.moving = True
    for x in positions:
        links.report("event carriage %d 0 magnet on lift off" % x)
        for _ in range(10):
            time.sleep_ms(10)
            links.read(0, False)


def last_line(port):
    return port.shown.decode().split("\r\n")[-2]


def test_a_terminal_that_stops_reading_never_stalls_a_move():
    for name, port in ("esp32c3", SerialJtag()), ("rp2040", Cdc()), ("esp32s3", Cdc()):
        links, controller = board(name, port)
        port.reads = False
        port.arrive(b"status\nfen")  # whose echo is output too
        travel(links, controller, range(20))
        equal((name, port.stalled_ms), (name, 0))


def test_a_terminal_that_reads_sees_the_carriage_move():
    for name, port in ("esp32c3", SerialJtag()), ("rp2040", Cdc()), ("esp32", ConsoleUart()):
        links, controller = board(name, port)
        travel(links, controller, range(5))
        equal(port.shown.count(b"event carriage"), 5)
        equal(last_line(port), "event carriage 4 0 magnet on lift off")


def test_what_was_held_back_comes_in_order_once_the_machine_rests():
    port = Cdc()
    links, controller = board("esp32s3", port)
    travel(links, controller, range(3))
    links.all[0].say("note one")
    travel(links, controller, (7, 8))
    controller.moving = False
    links.read(0, False)
    words = [line.split()[:3] for line in port.shown.decode().split("\r\n")[:-1]]
    equal(words[-3:], [["event", "carriage", "2"], ["note", "one"], ["event", "carriage", "8"]])


def test_a_burst_of_lines_does_not_wait_for_an_esp32s_uart():
    port = ConsoleUart()
    links, controller = board("esp32", port)
    controller.moving = True
    for _ in range(4):
        links.all[0].say("note " + "x" * 70)
    travel(links, controller, (1,))
    equal((port.stalled_ms, port.shown.count(b"note")), (0, 4))


def test_a_pico_at_rest_soon_stops_waiting_for_a_terminal_that_hangs():
    port = Cdc()
    links, _ = board("rp2040", port)
    port.reads = False
    for _ in range(50):
        links.all[0].say("info depth 1")
    assert port.stalled_ms <= 1000
    port.reads = True
    links.all[0].say("ok")
    assert port.shown.endswith(b"ok\r\n")


def taken(links):
    lines = []
    for _ in range(400):
        links.read(0, True)
        if links.next_sender():
            try:
                lines.append(links.sender.pop())
            except Exception as error:
                links.close(error)
                lines.append(last_line(links.all[0].pollable)[:10])
    return lines


def test_an_esp32s_console_takes_256_bytes_and_refuses_a_line_that_lost_some():
    port = ConsoleUart()
    links, _ = board("esp32", port)
    port.arrive(b"fen\n" * 64)
    equal(taken(links), ["fen"] * 64)

    port.arrive(b"fen\n" * 61 + b"set movetime 1000")  # during a flash write: two bytes are lost
    equal(taken(links), ["fen"] * 61)
    port.arrive(b"\nfen\n")
    equal(taken(links), ["error busy", "fen"])
