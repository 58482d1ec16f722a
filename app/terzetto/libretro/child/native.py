"""The two callbacks that a core may call thousands of times a field, as machine code.

In Python, they would add milliseconds to a game that waits for a button in a tight loop.
"""

import ctypes
from typing import Any

from llvmlite import binding as llvm

from terzetto.core.controllers import MOST_CONTROLLERS
from terzetto.libretro import abi
from terzetto.libretro.inputs import DEVICE_WORDS, PAD_ALL, PAD_ALL_ID, PORT_WORDS

_engines: list[Any] = []  # an engine owns the memory that its code runs in


def input_reader(table: memoryview) -> Any:
    """A retro_input_state_t that answers from an input table, and with 0 outside it."""
    return abi.InputCallback(
        _compile(f"""
            define i16 @callback(i32 %port, i32 %variant, i32 %stick, i32 %id) {{
                %device = and i32 %variant, {abi.DEVICE_KIND}
                %axes = mul i32 %stick, 2
                %single = add i32 %axes, %id
                %wants_all = icmp eq i32 %id, {PAD_ALL_ID}
                %word = select i1 %wants_all, i32 {PAD_ALL}, i32 %single
                %has_port = icmp ult i32 %port, {MOST_CONTROLLERS}
                br i1 %has_port, label %which_device, label %nothing
            which_device:
                switch i32 %device, label %nothing [
                    {" ".join(f"i32 {kind:d}, label %which_word" for kind in abi.Device if kind)} ]
            which_word:
                %has_word = icmp ult i32 %word, {DEVICE_WORDS}
                br i1 %has_word, label %read, label %nothing
            read:
                %at = getelementptr [{PORT_WORDS // DEVICE_WORDS} x [{DEVICE_WORDS} x i16]],
                    {_pointer(table)}, i32 %port, i32 %device, i32 %word
                %answer = load i16, ptr %at
                ret i16 %answer
            nothing:
                ret i16 0
            }}""")
    )


def sample_writer(samples: memoryview, count: memoryview) -> Any:
    """A retro_audio_sample_t that adds to stereo `samples` and their 64-bit `count`, until full."""
    return abi.SampleCallback(
        _compile(f"""
            define void @callback(i16 %left, i16 %right) {{
                %count = load i64, {_pointer(count)}
                %has_room = icmp ult i64 %count, {len(samples)}
                br i1 %has_room, label %write, label %done
            write:
                %left_at = getelementptr [2 x i16], {_pointer(samples)}, i64 %count, i32 0
                %right_at = getelementptr i16, ptr %left_at, i32 1
                store i16 %left, ptr %left_at
                store i16 %right, ptr %right_at
                %more = add i64 %count, 1
                store i64 %more, {_pointer(count)}
                br label %done
            done:
                ret void
            }}""")
    )


def _pointer(memory: memoryview) -> str:
    return f"ptr inttoptr (i64 {ctypes.addressof(ctypes.c_char.from_buffer(memory))} to ptr)"


def _compile(source: str) -> int:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    _engines.append(engine := llvm.create_mcjit_compiler(llvm.parse_assembly(source), machine))
    engine.finalize_object()
    return int(engine.get_function_address("callback"))
