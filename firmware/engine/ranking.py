"""A score and its move in one small int, which sorts as the pair would and takes no heap.

A position may have 218 moves, and a tuple for each would not fit beside a command's code.

    score:17 | promotion:2 | to:6 | from:6      a move without the two bits that 0x88 leaves free
"""


def pack(score: int, move: int) -> int:
    return score << 14 | move >> 2 & 0x3E00 | move >> 1 & 0x1F8 | move & 7


def unpack(entry: int) -> tuple[int, int]:
    return entry >> 14, (entry & 0x3E00) << 2 | (entry & 0x1F8) << 1 | entry & 7
