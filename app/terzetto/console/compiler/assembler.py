"""Turns a unit's LLVM module into code that needs no linker.

An assembler works out the distance between two labels if both are local and in one section. So the
unit's assembly is rewritten as one section with no global name, and each function that it calls
becomes a local jump through a table, which `linker` fills in.
"""

import re
from typing import Any

from llvmlite import binding as llvm

from terzetto.console.compiler.code import ADDRESS, Code
from terzetto.console.compiler.target import IS_X86

# Writable data keeps its section, so a unit that has some is refused.
_UNWANTED = re.compile(r"^\s*\.(text|section\s+\.rodata|globl|hidden|cfi_).*|@PLT\b", re.M)
_LIBRARY_CALL = re.compile(r"^\s*(?:call|j|b)\w*\s+(memcpy|memmove|memset|__chkstk)\b", re.M)
_JUMP = "jmp *{}(%rip)" if IS_X86 else "ldr x16, {}\nbr x16"
# ARM64 forms an address from its page and its low 12 bits, and only a linker knows the page.
_PAGE = re.compile(r"\badrp(\s+\w+, )(\S+)")
_LOW_BITS = re.compile(r":lo12:([^\s\]]+)")


def assemble(module: Any, symbol: str, machine: Any) -> Code:
    """The code of a module whose only external function is `symbol`."""
    source = _UNWANTED.sub("", machine.emit_assembly(module))
    declared = (each.name for each in module.functions if each.is_declaration)
    units = {name for name in declared if name.startswith("terzetto.")}
    calls = sorted(units.union(_LIBRARY_CALL.findall(source)))
    lines = [
        ".text",
        *(f".Laddress_of_{name}: .quad 0" for name in calls),
        f".quad {symbol} - .text",
        *(f"{name}: {_JUMP.format(f'.Laddress_of_{name}')}" for name in calls),
        source if IS_X86 else _without_pages(source),
    ]
    object_file = _object_file("\n".join(lines), machine)
    parsed = llvm.ObjectFileRef.from_data(object_file)
    sections = {each.name(): each.data() for each in parsed.sections() if each.name()}
    if any(name.startswith(b".rel") for name in sections):
        raise TypeError(f"{symbol} holds an address that only a linker could fill in")
    text = sections[b".text"]
    (entry,) = ADDRESS.unpack_from(text, ADDRESS.size * len(calls))
    return Code(object_file, object_file.index(text), len(text), entry, calls)


def _without_pages(source: str) -> str:
    """Form each address with `adr`, which reaches 1 MB either way, and add no low bits."""
    if {label for _, label in _PAGE.findall(source)} != set(_LOW_BITS.findall(source)):
        raise TypeError("one label's page is used with another's low bits")
    return _LOW_BITS.sub("#0", _PAGE.sub(r"adr\1\2", source))


def _object_file(source: str, machine: Any) -> bytes:
    llvm.initialize_native_asmparser()
    escaped = source.encode().hex("\\")
    module = llvm.parse_assembly(f'target triple = "{machine.triple}"\nmodule asm "\\{escaped}"')
    return bytes(machine.emit_object(module))
