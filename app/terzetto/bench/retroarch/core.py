"""A minimal libretro core that shows one fixed picture and prints timing marks."""

import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from llvmlite import binding as llvm

from terzetto.bench.pattern import FIELD_RATE
from terzetto.bench.video.marks import PREFIX
from terzetto.errors import TerzettoError
from terzetto.libretro.abi import API_VERSION, Call, PixelFormat
from terzetto.video.probe import pattern
from terzetto.video.reference import palette_pass

SET_SUPPORT_NO_GAME = 18
WIDTH, HEIGHT = pattern.SIZE

# The entry points that need do nothing, by what they return.
IDLE = {
    "void": "init deinit reset unload_game cheat_reset cheat_set set_controller_port_device "
    "set_audio_sample set_audio_sample_batch set_input_poll set_input_state",
    "i64 0": "serialize unserialize serialize_size load_game_special get_region "
    "get_memory_data get_memory_size",
    f"i32 {API_VERSION}": "api_version",
}

SOURCE = f"""
@environment = internal global ptr null
@refresh = internal global ptr null
@frames = internal global i32 0
@yes = internal global i8 1
@format = internal global i32 {PixelFormat.XRGB8888:d}

declare i32 @getpid()
declare i32 @clock_gettime(i32, ptr)
declare i32 @dprintf(i32, ptr, ...)

define void @retro_set_environment(ptr %environment) {{
  store ptr %environment, ptr @environment
  call i1 %environment(i32 {SET_SUPPORT_NO_GAME}, ptr @yes)
  ret void
}}

define void @retro_set_video_refresh(ptr %refresh) {{
  store ptr %refresh, ptr @refresh
  ret void
}}

define void @retro_get_system_info(ptr %info) {{
  store {{ptr, ptr, ptr, i8, i8}} {{ptr @name, ptr @name, ptr null, i8 0, i8 0}}, ptr %info
  ret void
}}

define void @retro_get_system_av_info(ptr %info) {{
  store {{i32, i32, i32, i32, float, double, double}} {{
    i32 {WIDTH}, i32 {HEIGHT}, i32 {WIDTH}, i32 {HEIGHT}, float 0.0,
    double {FIELD_RATE}.0, double 44100.0}}, ptr %info
  ret void
}}

define i32 @retro_load_game() {{
  %environment = load ptr, ptr @environment
  call i1 %environment(i32 {Call.SET_PIXEL_FORMAT:d}, ptr @format)
  ret i32 1
}}

define internal double @seconds(i32 %clock) {{
  %time = alloca [2 x i64]
  call i32 @clock_gettime(i32 %clock, ptr %time)
  %integers = load <2 x i64>, ptr %time, align 8
  %parts = sitofp <2 x i64> %integers to <2 x double>
  %whole = extractelement <2 x double> %parts, i32 0
  %nanoseconds = extractelement <2 x double> %parts, i32 1
  %fraction = fdiv double %nanoseconds, 1.0e9
  %sum = fadd double %whole, %fraction
  ret double %sum
}}

define void @retro_run() {{
  %refresh = load ptr, ptr @refresh
  call void %refresh(ptr @picture, i32 {WIDTH}, i32 {HEIGHT}, i64 {4 * WIDTH})
  %before = load i32, ptr @frames
  %frames = add i32 %before, 1
  store i32 %frames, ptr @frames
  %phase = urem i32 %before, {FIELD_RATE}
  switch i32 %phase, label %done [i32 0, label %mark]
mark:
  %pid = call i32 @getpid()
  %now = call double @seconds(i32 {time.CLOCK_MONOTONIC})
  %process = call double @seconds(i32 {time.CLOCK_PROCESS_CPUTIME_ID})
  %thread = call double @seconds(i32 {time.CLOCK_THREAD_CPUTIME_ID})
  call i32 (i32, ptr, ...) @dprintf(
    i32 1, ptr @mark, i32 %pid, i32 %frames, double %now, double %process, double %thread)
  br label %done
done:
  ret void
}}
"""


def build_core(folder: Path) -> Path:
    """Build the core as a shared library. It needs 64-bit Linux."""
    if not (linker := shutil.which("ld")):
        raise TerzettoError("RetroArch's test core needs a linker; on Debian, install binutils.")
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(
        reloc="pic", codemodel="small"
    )
    code, library = folder / "core.o", folder / "pattern_libretro.so"
    code.write_bytes(machine.emit_object(llvm.parse_assembly(_whole_source())))
    subprocess.run([linker, "-shared", "-o", library, code], check=True)
    return library


def _whole_source() -> str:
    colours = palette_pass(pattern.frame(0))
    constants = {
        "name": b"Pattern\0",
        "mark": f"\n{PREFIX}[%d, %d, %.6f, %.6f, %.6f]\n\0".encode(),
        "picture": np.dstack([colours[..., ::-1], np.zeros_like(colours[..., 0])]).tobytes(),
    }
    idle = [
        f"define {result.split()[0]} @retro_{name}() {{ ret {result} }}"
        for result, names in IDLE.items()
        for name in names.split()
    ]
    return "\n".join([SOURCE, *idle, *map(_constant, constants, constants.values())])


def _constant(name: str, contents: bytes) -> str:
    escaped = contents.hex("\\")
    return f'@{name} = internal constant [{len(contents)} x i8] c"\\{escaped}", align 64'
