"""The processor that code is made for: the one we are running on, unless a level is named."""

import os
import platform
import re
import sys
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

import llvmlite
from numpy._core._multiarray_umath import __cpu_features__ as _HOST_FEATURES  # type: ignore

LEVEL_VARIABLE = "TERZETTO_CPU"  # one of `levels()`
IS_X86 = _HOST_FEATURES["SSE2"]

# The kinds of processor that a bundle has code for, best first, and the features that each needs.
_X86_LEVELS = {
    "x86-64-v3": ("AVX", "AVX2", "BMI", "BMI2", "F16C", "FMA3", "LZCNT", "MOVBE"),
    "x86-64-v2": (),  # numpy needs this much too
}
_NO_GATHERS = "+prefer-no-gather,+prefer-no-scatter"  # slower than a loop for our look-ups
_SYSTEM_REGISTER = "+reserve-x18"  # macOS may change it at any time
_MODEL_LINE = re.compile(r"(vendor_id|cpu family|model|flags|CPU part|Features)\s*:")


def levels() -> dict[str, tuple[str, ...]]:
    return _X86_LEVELS if IS_X86 else {"generic": ()}


def _named_level() -> str | None:
    name = os.environ.get(LEVEL_VARIABLE)
    return name if name in levels() else None


def best_level() -> str:
    def has(feature: str) -> bool:
        return bool(_HOST_FEATURES.get(feature, True))  # an older numpy knows fewer features

    return _named_level() or next(name for name, needs in levels().items() if all(map(has, needs)))


def _triple() -> str:
    """It gives ELF on every system, so that `assembler` has one kind of assembly to rewrite."""
    if not IS_X86:
        return "aarch64-unknown-linux-gnu"
    return "x86_64-pc-windows-msvc-elf" if sys.platform == "win32" else "x86_64-unknown-linux-gnu"


@cache
def _model() -> str:
    """Tells this processor from one of another kind, on a computer that shares our cache."""
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="ascii", errors="replace") as lines:
        return "".join(filter(_MODEL_LINE.match, takewhile(str.strip, lines)))
    return os.environ.get("PROCESSOR_IDENTIFIER") or platform.node()


def describe() -> str:
    """All that object code depends on besides its source."""
    features = (name for name, is_present in _HOST_FEATURES.items() if is_present)
    processor = [level] if (level := _named_level()) else [best_level(), *features, _model()]
    return " ".join((llvmlite.__version__, _triple(), *processor))


def target_machine() -> Any:
    from llvmlite import binding as llvm  # 50 MB, which only the compiler's processes load

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    level = _named_level()
    cpu = level or llvm.get_host_cpu_name()
    features = [] if level else [llvm.get_host_cpu_features().flatten()]
    features.append(_NO_GATHERS if IS_X86 else _SYSTEM_REGISTER)
    if cpu.startswith("znver"):  # only Intel's processors need this instruction, and it can be slow
        features.append("-vzeroupper")
    target = llvm.Target.from_triple(_triple())
    chosen = ",".join(filter(None, features))
    return target.create_target_machine(cpu, chosen, opt=3, reloc="pic", codemodel="small")
