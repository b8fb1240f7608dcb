"""What the console runs between a task's steps must not take its call frames from the heap.

A test under a locked heap cannot tell, since MicroPython then puts the frame on the stack.
"""

import ast

import pytest

from mcuchess.paths import FIRMWARE
from mcuchess.toolchain import mpyfile
from mcuchess.toolchain.cross import mpy_of
from mcuchess.toolchain.sources import Module

MOST_WORDS_ON_STACK = 11  # VM_MAX_STATE_ON_STACK, in MicroPython's py/objfun.c
BETWEEN_STEPS = {
    "console/loop.py": ["_read"],
    "hardware/signals.py": ["service"],
    "motion/gantry.py": ["service", "_check_limits", "_input_fault"],
    "panel/panel.py": ["service"],
    "play/controller.py": ["reply_is_void"],
    "protocol/links.py": ["read", "stopping"],
    "protocol/tx_buffer.py": ["service"],
    "robot/robot.py": ["service"],
}


def frame_words(source):
    """Of one function: its locals and operand stack, and three for each nested `try` (py/bc.h)."""
    mpy = mpy_of(Module("one.py", source), "armv6m")
    first, *more = mpyfile.read(mpy).module.children[0].code
    slots, handlers, last = first >> 3 & 15, first >> 2 & 1, first
    for number, byte in enumerate(more):
        if not last & 0x80:
            break
        slots |= (byte & 0x30) << 2 * number
        handlers |= (byte & 0x02) << number
        last = byte
    return slots + 1 + 3 * handlers


def test_the_count_of_a_frames_words():
    assert frame_words("def f(a, b): return a") == 3
    assert frame_words(f"def f({', '.join('abcdefghijklmnopqrst')}): return a") == 21


@pytest.mark.parametrize("path", BETWEEN_STEPS)
def test_a_frame_fits_the_stack(path):
    functions = {
        node.name: ast.unparse(node)
        for node in ast.walk(ast.parse((FIRMWARE / path).read_text()))
        if isinstance(node, ast.FunctionDef)
    }
    for name in BETWEEN_STEPS[path]:
        assert frame_words(functions[name]) <= MOST_WORDS_ON_STACK, name
