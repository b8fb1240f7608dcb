"""Runs a piece of compiled kernels under unicorn or QEMU, in place of a board and its MicroPython.

Objects are bare words here: the runtime's two conversions give back what they are given.
"""

import struct
import subprocess
import tempfile
import weakref
from pathlib import Path

import unicorn
from unicorn import arm_const, riscv_const

from mcuchess import toolchain

CODE, RUNTIME, STACK, BUFFERS, END = 0x10010, 0x20000, 0x24000, 0x30000, 0x100000
STACK_BYTES = 1024  # the kernels' share of a Pico's 7,936
NONE = 0x7FFF0001

THUMB = unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS
ARM = [getattr(arm_const, f"UC_ARM_REG_{name}") for name in ("R0", "R1", "R3", "SP", "LR")]
RISCV = [getattr(riscv_const, f"UC_RISCV_REG_{name}") for name in ("A0", "A1", "A3", "SP", "RA")]
UNICORNS = {  # the machine, its core, its registers, a return instruction, and an address's low bit
    "armv6m": (THUMB, arm_const.UC_CPU_ARM_CORTEX_M0, ARM, b"\x70\x47", 1),
    "armv7emsp": (THUMB, arm_const.UC_CPU_ARM_CORTEX_M33, ARM, b"\x70\x47", 1),
    "rv32imc": (
        (unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32),
        riscv_const.UC_CPU_RISCV32_SIFIVE_E31,
        RISCV,
        b"\x82\x80",
        0,
    ),
}


class Unicorn:
    def __init__(self, architecture, code):
        machine, core, self.registers, give_back, self.thumb = UNICORNS[architecture]
        self.cpu = unicorn.Uc(*machine)
        self.cpu.ctl_set_cpu_model(core)
        self.cpu.mem_map(CODE & ~0xFFF, RUNTIME - (CODE & ~0xFFF))
        self.cpu.mem_map(RUNTIME, 0x1000)
        self.cpu.mem_map(STACK - STACK_BYTES - 0xC00, 0x1000)
        self.cpu.mem_map(BUFFERS, END - BUFFERS)
        self.cpu.mem_write(CODE, code)
        self.done = CODE - 8
        self.cpu.mem_write(CODE - 16, give_back)
        convert = CODE - 16 | self.thumb
        function, module, constants = (0, RUNTIME + 8), (0, 0, 0, RUNTIME + 24), (RUNTIME + 28,)
        words = *function, *module, *constants, NONE, 0, 0, convert, convert
        self.cpu.mem_write(RUNTIME, struct.pack(f"<{len(words)}I", *words))

    def run(self, words, buffers):
        self.cpu.mem_write(BUFFERS, buffers)
        self.cpu.mem_write(RUNTIME + 64, struct.pack(f"<{len(words)}i", *words))
        values = RUNTIME, len(words), RUNTIME + 64, STACK, self.done | self.thumb
        for register, value in zip(self.registers, values):
            self.cpu.reg_write(register, value)
        self.cpu.emu_start(CODE | self.thumb, self.done)
        assert not any(self.cpu.mem_read(STACK - STACK_BYTES - 0xC00, 0xC00)), (
            "the stack is too deep"
        )
        return self.cpu.reg_read(self.registers[0]), self.cpu.mem_read(BUFFERS, len(buffers))


class Qemu:
    """Unicorn has no Xtensa. This core has 32 registers to an ESP32's 64, so it spills sooner."""

    HEADER = struct.Struct("<4I12i")

    def __init__(self, code):
        here, windows = Path(__file__).parent, Path(toolchain.__file__).with_name("xtensa.s")
        options = "-O1", "-mabi=windowed", "-mtext-section-literals", "-ffreestanding"
        places = "-Ttext=0x200000", f"--section-start=.request={BUFFERS - self.HEADER.size:x}"
        scratch = tempfile.TemporaryDirectory()
        Path(scratch.name, "code").write_bytes(code)
        Path(scratch.name, "entry.s").write_text("entry:\n")  # for the jump that xtensa.s makes
        for tool, *arguments in (
            ("gcc", *options, "-S", here / "xtensa_runner.c", "-o", "c.s"),
            ("as", "--text-section-literals", "--no-link-relax", windows, "entry.s", "c.s"),
            ("ld", "--no-relax", *places, "a.out", "-o", "runner"),
        ):
            subprocess.run([f"xtensa-lx106-elf-{tool}", *arguments], cwd=scratch.name, check=True)
        self.process = subprocess.Popen(
            ["qemu-xtensa", "-cpu", "dc233c", Path(scratch.name, "runner")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        weakref.finalize(self, scratch.cleanup)
        weakref.finalize(self, self.process.communicate)

    def run(self, words, buffers):
        padded = [*words, *[0] * (12 - len(words))]
        self.process.stdin.write(
            self.HEADER.pack(len(words), len(buffers), 0, 0, *padded) + buffers
        )
        self.process.stdin.flush()
        reply = self.process.stdout.read(self.HEADER.size + len(buffers))
        assert reply, "the code has crashed"
        result, stack_bytes = self.HEADER.unpack_from(reply)[2:4]
        assert stack_bytes <= STACK_BYTES, "the stack is too deep"
        return result, reply[self.HEADER.size :]


CHIPS = (*UNICORNS, "xtensawin")


class Chip:
    def __init__(self, architecture, code):
        self.emulator = Unicorn(architecture, code) if architecture in UNICORNS else Qemu(code)

    def __call__(self, *arguments):
        words, placed, before = [], {}, b""
        for argument in arguments:
            if isinstance(argument, int):
                words.append(argument)
                continue
            if id(argument) not in placed:
                view = memoryview(argument).cast("B")
                placed[id(argument)] = slice(len(before), len(before) + len(view)), view
                before += bytes(view) + bytes(16 - len(view) % 16)
            words.append(BUFFERS + placed[id(argument)][0].start)
        result, after = self.emulator.run(words, before)
        for place, view in placed.values():
            if after[place] != before[place]:
                view[:] = after[place]
        return None if result == NONE else (result ^ 1 << 31) - (1 << 31)
