"""python -m mcuchess.sim.cpython plain|checking MODULE_PATH SCRIPT [ARGUMENT...]"""

import os
import sys
import types

from mcuchess.sim.cpython import library, loader


def main() -> None:
    mode, module_path, *sys.argv = sys.argv[1:]
    checking = mode == "checking"
    library.install(checking)
    compiler = loader.install(module_path.split(os.pathsep), checking)
    script = types.ModuleType("__main__")
    script.__file__ = sys.argv[0]
    sys.modules["__main__"] = script
    exec(compiler.code(sys.argv[0]), vars(script))


main()
