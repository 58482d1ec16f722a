"""A child process that reads units' names, one a line, and answers with object code in hex."""

import ctypes
import gc
import sys
from importlib import import_module
from typing import Any

import numba
from llvmlite import binding as llvm

from terzetto.console.compiler.assembler import assemble
from terzetto.console.compiler.dispatch import list_every_case
from terzetto.console.compiler.lowering import install, numba_type
from terzetto.console.compiler.marks import INLINED, ROUTINES, UNITS, Unit
from terzetto.console.compiler.target import target_machine

_OPTIONS = {"_nrt": False, "error_model": "numpy"}  # no allocation; division by zero gives 0
_LLVM_OPTIONS = (
    # Our loops are short.
    "-force-vector-interleave=1",
    "-unroll-runtime=false",
    # Two or three fields are not worth a vector.
    "-slp-threshold=4",
    # An interpreter is quicker if its cases do not jump to a shared ending.
    "-sink-common-insts=false",
    "-enable-tail-merge=false",
    "-tail-dup-pred-size=256",
)


def _signature(unit: Unit) -> Any:
    result = numba.int64 if unit.returns_int else numba.void
    return result(*map(numba_type, unit.parameters))


def _declare_everything() -> None:
    install()
    import_module("terzetto.console.replay")  # not a statement, which would key every unit to it
    for function in ROUTINES:
        numba.extending.register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function)
    for unit in UNITS:
        external = numba.types.ExternalFunction(unit.symbol, _signature(unit))
        vars(unit.stand_in)["_numba_type_"] = external
        llvm.add_symbol(unit.symbol, 1)  # Numba links what it translates, though it never runs here


def _mangled_prefix(function: Any) -> str:
    parts = [*function.__module__.split("."), function.__name__]
    return "_ZN" + "".join(f"{len(part)}{part}" for part in parts) + "B"


def _translate(unit: Unit) -> Any:
    translated = numba.cfunc(_signature(unit), **_OPTIONS)(unit.function)
    text = translated.inspect_llvm().replace("noinline", "nounwind")
    # Told that the whole machine is there to read, LLVM may hoist any load out of a loop.
    whole = f"dereferenceable({ctypes.sizeof(unit.parameters[0])})"
    entry = f"@{translated.native_name}(ptr"
    assert entry in text
    return llvm.parse_assembly(text.replace(entry, f"@{unit.symbol}(ptr {whole}"))


def _optimised_module(unit: Unit, machine: Any) -> Any:
    module = _translate(unit)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    inlined = tuple(_mangled_prefix(function) for function in (*INLINED, unit.function))
    for value in (*module.functions, *module.global_variables):
        if value.name != unit.symbol and not value.is_declaration:
            value.linkage = "internal"
            if value.name.startswith(inlined):
                value.add_function_attribute("alwaysinline")
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    # Only now is it plain that no routine fails, so that the code to report a failure can go.
    passes.add_ipsccp_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, builder)
    return llvm.parse_assembly(list_every_case(str(module)))


def _object_code(unit: Unit) -> bytes:
    machine = target_machine()
    module = _optimised_module(unit, machine)
    needed = [function.name for function in module.functions if function.is_declaration]
    if foreign := [name for name in needed if not name.startswith(("llvm.", "terzetto."))]:
        raise TypeError(f"{unit.symbol} can raise or allocate: it calls {', '.join(foreign)}")
    return assemble(module, unit.symbol, machine).pack()


def main() -> None:
    # Numba would optimise each routine again inside every caller. We do it once, on the whole unit.
    numba.config.OPT = type(numba.config.OPT)(0)
    for option in _LLVM_OPTIONS:
        llvm.set_option("", option)
    gc.disable()
    _declare_everything()
    units = {unit.symbol: unit for unit in UNITS}
    for line in sys.stdin:
        print(_object_code(units[line.strip()]).hex(), flush=True)


if __name__ == "__main__":
    main()
