"""Compiles the kernels for every architecture, into the files that the repository keeps."""

import argparse
import sys

from mcuchess.toolchain import compilers, precompiled


def fault(architecture: str, pieces: dict[str, str], made: precompiled.Kept) -> str:
    """What is wrong with the kept file. Only the same compiler can be held to the same bytes."""
    kept = precompiled.read(architecture)
    if not precompiled.is_fresh(architecture, pieces):
        return "is stale"
    if kept.compiler != made.compiler:
        print(f"{architecture}: the bytes are not compared, since {kept.compiler} made them")
    elif kept != made:
        return "is not what its source compiles to"
    return ""


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="make kernels", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one differs")
    args = parser.parse_args(arguments)
    if missing := [one for one in compilers.TARGETS if not compilers.installed(one)]:
        sys.exit(f"There is no compiler for {', '.join(missing)}: see docs/develop/toolchain.md.")
    for architecture, pieces in precompiled.wanted().items():
        made = precompiled.compile_all(architecture, pieces, afresh=args.check)
        if not args.check:
            precompiled.write(architecture, made)
        elif why := fault(architecture, pieces, made):
            sys.exit(f"The machine code for {architecture} {why}: run `make kernels`.")
        size = sum(map(len, made.pieces.values()))
        print(f"{architecture}: {size:,} bytes, by {made.compiler}", flush=True)


if __name__ == "__main__":
    main()
