"""Shares the cycles of compiled machine code among the kernels that LLVM has inlined into it."""

import io
from collections import Counter
from pathlib import Path

from elftools.dwarf.die import DIE
from elftools.elf.elffile import ELFFile

from mcuchess import paths
from mcuchess.toolchain import compilers, precompiled
from tools.pico.profiler import Profile

_SCOPES = ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine")


def by_kernel(profile: Profile, source: Path = paths.FIRMWARE) -> Counter[str]:
    """Each kernel's cycles, with those of the kernels that were inlined into it."""
    c_sources = precompiled.c_sources(source)
    cycles = Counter[str]()
    for cost in profile.by_function():
        if c_source := c_sources.get(cost.function.name.rpartition(".")[0]):
            elf = ELFFile(io.BytesIO(compilers.with_lines(c_source, "armv6m")))
            (unit,) = elf.get_dwarf_info().iter_CUs()
            for scope in unit.iter_DIEs():
                if scope.tag in _SCOPES and (name := _name(scope)).startswith("k_"):
                    cycles[name[2:].replace("$", ".")] += sum(
                        profile.by_address.get(cost.function.start + offset, 0)
                        for offset in _offsets(scope)
                    )
    return cycles


def _name(scope: DIE) -> str:
    if "DW_AT_abstract_origin" in scope.attributes:
        scope = scope.get_DIE_from_attribute("DW_AT_abstract_origin")
    return str(scope.attributes["DW_AT_name"].value.decode())


def _offsets(scope: DIE) -> list[int]:
    given = {name: attribute.value for name, attribute in scope.attributes.items()}
    if "DW_AT_low_pc" in given:
        return [*range(given["DW_AT_low_pc"], given["DW_AT_low_pc"] + given["DW_AT_high_pc"], 2)]
    if "DW_AT_ranges" not in given:
        return []
    offsets: list[int] = []
    base = 0
    lists = scope.dwarfinfo.range_lists()
    for entry in lists.get_range_list_at_offset(given["DW_AT_ranges"], scope.cu):
        if hasattr(entry, "base_address"):
            base = entry.base_address
        else:
            start = 0 if entry.is_absolute else base
            offsets += range(start + entry.begin_offset, start + entry.end_offset, 2)
    return offsets
