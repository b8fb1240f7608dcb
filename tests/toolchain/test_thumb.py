import struct

from mcuchess.toolchain import precompiled, thumb


def halfwords(*values):
    return struct.pack(f"<{len(values)}H", *values)


def test_a_zero_that_ends_a_false_pointer_is_made_another_way_but_a_literal_stays():
    load, beq, bne, nop = 0x4802, 0xD010, 0xD111, 0xBF00  # the load reads the fourth word
    code = halfwords(load, nop, beq, 0x2000, bne, 0x2000, beq, 0x2000)
    expected = halfwords(load, nop, beq, 0x4040, bne, 0x2000, beq, 0x2000)
    assert thumb.without_false_pointers(code) == expected


def test_no_word_of_a_picos_kernels_points_into_the_low_heap():
    for name, source in precompiled.c_sources().items():
        code = precompiled.machine_code(source, "armv6m")
        words = struct.unpack_from(f"<{len(code) // 4}I", code)
        assert not [w for w in words if 0x20004000 <= w < 0x20010000 and w % 16 == 0], name
