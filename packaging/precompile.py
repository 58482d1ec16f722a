"""Compiles the console into the given folder, once for each level of processor."""

import os
import sys
from pathlib import Path

import terzetto.console.replay  # noqa: F401 - for its units
from terzetto.console.compiler import cache, linker, target

if __name__ == "__main__":
    for level in target.levels():
        print(f"Compiling the console for {level}", flush=True)
        os.environ[target.LEVEL_VARIABLE] = level
        for unit, code in linker.object_code(lambda done, total: None):
            cache.ship(unit, code, Path(sys.argv[1]))
