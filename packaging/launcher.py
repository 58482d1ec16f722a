"""Where the bundle's executable starts."""

import os
import runpy
import sys

from terzetto.children import CHILD_FLAG


def _restore_environment() -> None:
    """Programs that we start, such as a file manager, must not load the bundle's libraries."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if (original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
            os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own children set that path afresh


def main() -> None:
    _restore_environment()
    module = "terzetto"
    match sys.argv:
        case [_, flag, name, *_] if flag == CHILD_FLAG and name.split(".")[0] == "terzetto":
            module = name
            del sys.argv[1:3]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
