"""The processor that code is made for: the one we are running on."""

from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding as llvm


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def describe() -> str:
    """All that object code depends on besides its source."""
    return " ".join((llvmlite.__version__, llvm.get_process_triple(), *_processor()))


def target_machine() -> Any:
    cpu, features = _processor()
    if "avx2" in features:
        features += ",+prefer-no-gather,+prefer-no-scatter"  # slower than a loop for our look-ups
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu, features, opt=3, jit=True)
