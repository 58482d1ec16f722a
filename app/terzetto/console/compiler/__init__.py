"""Turns the chips' Python into machine code, once for each computer.

A chip is ordinary Python over `layout` structures, with its functions tagged by `marks`. Child
processes (`worker`) run Numba and LLVM over each unit and hand back object code, which `cache`
keeps. That code runs at any address (`assembler`). The process that plays only copies it into
memory (`linker`), so it loads neither Numba nor LLVM.
"""

from terzetto.console.compiler.linker import prepare

__all__ = ["prepare"]
