"""The processor that code is made for: the one we are running on, unless a level is named."""

import os
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding as llvm

LEVEL_VARIABLE = "TERZETTO_CPU"  # one of `levels()`

# The kinds of processor that a bundle has code for, best first, and the features that each needs.
_X86_LEVELS = {
    "x86-64-v3": ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
    "x86-64-v2": (),  # numpy needs this much too
}
_NO_GATHERS = "+prefer-no-gather,+prefer-no-scatter"  # slower than a loop for our look-ups


def _is_x86() -> bool:
    return bool(llvm.get_process_triple().startswith("x86_64"))


@cache
def _host_features() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_features()


def levels() -> dict[str, tuple[str, ...]]:
    return _X86_LEVELS if _is_x86() else {"generic": ()}


def _named_level() -> str | None:
    name = os.environ.get(LEVEL_VARIABLE)
    return name if name in levels() else None


def best_level() -> str:
    has = _host_features().get
    return _named_level() or next(name for name, needs in levels().items() if all(map(has, needs)))


def _processor() -> tuple[str, str]:
    features = _host_features().flatten()
    return (level, "") if (level := _named_level()) else (llvm.get_host_cpu_name(), features)


def describe() -> str:
    """All that object code depends on besides its source."""
    return " ".join((llvmlite.__version__, llvm.get_process_triple(), *_processor()))


def target_machine() -> Any:
    cpu, features = _processor()
    if _is_x86():
        features = f"{features},{_NO_GATHERS}".lstrip(",")
    if cpu.startswith("znver"):  # only Intel's processors need this instruction, and it can be slow
        features += ",-vzeroupper"
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu, features, opt=3, jit=True)
