/* Goes before GCC's output. Debian's assembler is for the lx106, a core without register windows,
   so the four instructions that use them are defined here, from the Xtensa ISA Reference Manual.
   All that the lx106 has besides, the ESP32's LX6 and the S3's LX7 have too. */

    .set .Lregister_sp, 1
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    .set .Lregister_a\number, \number
    .endr

    .macro three_bytes bits
    .byte (\bits) & 0xFF, (\bits) >> 8 & 0xFF, (\bits) >> 16 & 0xFF
    .endm

/* imm12 s 0011 0110: the frame's size is in units of 8 bytes. */
    .macro entry register, size
    .if \size & ~0x7FF8
    .error "ENTRY cannot make this frame"
    .endif
    three_bytes "\size / 8 << 12 | .Lregister_\register << 8 | 0x36"
    .endm

/* offset18 10 0101: in words, from the word after the one in which the call starts. */
    .macro call8 target
.Lcall\@:
    three_bytes "(((\target - .Lstart) >> 2) - ((.Lcall\@ - .Lstart) >> 2) - 1) << 6 | 0x25"
    .endm

/* 0000 0000 0000 s 11 10 0000 */
    .macro callx8 register
    three_bytes ".Lregister_\register << 8 | 0xE0"
    .endm

/* 1111 0000 0001 1101 */
    .macro retw.n
    .byte 0x1D, 0xF0
    .endm

/* MicroPython calls the first byte, but a function's literals must stand before it. */
    .text
    .align 4
.Lstart:
    j entry
