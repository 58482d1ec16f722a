import ctypes
import os
import signal
import subprocess
import sys

import pytest
from llvmlite import binding as llvm

from terzetto import Console, TerzettoError
from terzetto.console.cel.spans import paint_span
from terzetto.console.compiler import cache, linker, pool, target
from terzetto.console.compiler.assembler import assemble
from terzetto.console.compiler.dispatch import list_every_case
from terzetto.console.compiler.layout import limit_of
from terzetto.console.compiler.marks import UNITS, Unit
from terzetto.console.drive.expansion_bus import queue_reply
from terzetto.console.machine import SAVED_PARTS, Machine
from tests.support.demo import DEMO_DISC
from tests.support.machine import play
from tests.support.platforms import WINDOWS

SMALL = next(unit for unit in UNITS if unit.stand_in is queue_reply)


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def test_plain_python_gives_the_same_fields_as_compiled_code():
    script = (
        "from tests.support.machine import *; from tests.support.demo import DEMO_DISC;"
        "print(play(Console(DEMO_DISC), 5))"
    )
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    interpreted = subprocess.check_output(
        [sys.executable, "-c", script], env=environment, text=True
    )
    assert interpreted.strip() == play(Console(DEMO_DISC), 5)


def test_a_warm_start_loads_neither_numba_nor_llvm():
    Console(DEMO_DISC)
    script = "import sys, terzetto as t; t.Console(t.demo_disc()); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "terzetto.console" in modules and not {"numba", "llvmlite.binding"} & set(modules)


def assembled(source, name):
    machine = target.target_machine()
    module = llvm.parse_assembly(f'target triple = "{machine.triple}"\n{source}')
    return assemble(module, name, machine).pack()


def test_units_reach_each_other_their_constants_and_the_c_library_wherever_they_lie():
    def outer(index: int, size: int) -> int: ...
    def inner(index: int) -> int: ...

    outer.__module__ = inner.__module__ = "terzetto"
    units = Unit(outer, outer), Unit(inner, inner)
    sources = (
        """declare i64 @terzetto.inner(i64)
        define i64 @terzetto.outer(i64 %index, i64 %size) {
          %large_frame = alloca [20000 x i8]
          call void @llvm.memset(ptr %large_frame, i8 100, i64 %size, i1 false)
          %filled = load i8, ptr %large_frame
          %hundred = zext i8 %filled to i64
          %prime = call i64 @terzetto.inner(i64 %index)
          %sum = add i64 %prime, %hundred
          ret i64 %sum
        }""",
        """@primes = internal constant [4 x i64] [i64 2, i64 3, i64 5, i64 7]
        define i64 @terzetto.inner(i64 %index) {
          %at = getelementptr i64, ptr @primes, i64 %index
          %prime = load i64, ptr %at
          ret i64 %prime
        }""",
    )
    objects = [(u, assembled(text, u.symbol)) for u, text in zip(units, sources, strict=True)]
    for order in (objects, objects[::-1]):
        linker._link(order)
        assert [units[0].native(index, 20000) for index in range(4)] == [102, 103, 105, 107]


@pytest.mark.parametrize("data", ["global i64 1", "constant ptr @terzetto.read"])
def test_code_that_would_need_a_linker_is_refused(data):
    source = f"@data = internal {data}\ndefine ptr @terzetto.read() {{ ret ptr @data }}"
    with pytest.raises(TypeError, match="only a linker"):
        assembled(source, "terzetto.read")


def test_another_kind_of_processor_gets_code_of_its_own(cache_folder, monkeypatch):
    monkeypatch.delenv(target.LEVEL_VARIABLE, raising=False)
    cache.store(SMALL, b"code")
    monkeypatch.setattr(target, "_model", lambda: "another")
    assert cache.load(SMALL) is None


def test_compiled_code_is_kept_and_damage_to_it_is_noticed(cache_folder):
    assert cache.load(SMALL) is None
    [(_, code)] = filter(None, pool.compile_units([SMALL]))
    cache.store(SMALL, code)
    assert cache.load(SMALL) == code
    [file] = cache_folder.rglob("*.o")
    file.write_bytes(file.read_bytes()[:-1])
    assert cache.load(SMALL) is None


def test_editing_any_module_that_a_unit_draws_on_makes_its_code_stale(cache_folder, monkeypatch):
    painting = next(unit for unit in UNITS if unit.stand_in is paint_span)
    for unit in (SMALL, painting):
        cache.store(unit, b"code")
    read = cache._read_module
    monkeypatch.setattr(
        cache,
        "_read_module",
        lambda name: (b"edited", ()) if name.endswith("cel.decoder") else read(name),
    )
    assert (cache.load(SMALL), cache.load(painting)) == (b"code", None)


def test_a_cache_that_cannot_be_written_is_only_a_warning(cache_folder, caplog):
    cache_folder.write_text("in the way")
    cache.store(SMALL, b"code")
    assert "cannot keep the compiled console" in caplog.text


def test_cancelling_stops_the_workers(monkeypatch):
    workers, start = [], pool._start_worker
    monkeypatch.setattr(pool, "_start_worker", lambda: workers.append(start()) or workers[-1])
    results = pool.compile_units(UNITS)
    assert next(results) is None
    results.close()
    assert {worker.poll() for worker in workers} == {1 if WINDOWS else -signal.SIGKILL}


def test_a_compiler_that_dies_is_one_sentence(monkeypatch):
    monkeypatch.setattr(pool, "child_command", lambda *_: [sys.executable, "-c", "exit(1)"])
    with pytest.raises(TerzettoError, match="could not be compiled"):
        list(pool.compile_units([SMALL]))


def test_an_index_past_an_array_is_clamped_to_its_last_item(bench):
    bench.m.drive.command_length = 200
    bench.write(0x0340_0580, 0x55)
    assert bench.m.drive.command[:] == [0] * 6 + [0x55]


def limits_in(layout):
    if issubclass(layout, ctypes.Array):
        yield from limits_in(layout._type_)
    for name, c_type in getattr(layout, "_fields_", ()):
        if name in layout.__annotations__ and (limit := limit_of(layout, name)):
            yield limit
        yield from limits_in(c_type)


def test_no_save_state_can_set_a_field_that_is_trusted_as_an_index():
    parts = dict(Machine._fields_)
    assert not [name for name in SAVED_PARTS if any(limits_in(parts[name]))]
    assert {limit.bit_count() for limit in limits_in(Machine)} == {1}


def test_a_long_switch_gains_the_values_that_its_default_had():
    cases = "".join(f"    i8 {n}, label %listed\n" for n in range(-8, 8))
    module = list_every_case(
        "define i8 @f(i8 %x) {\nentry:\n"
        f"  switch i8 %x, label %other [\n{cases}  ]\nlisted:\n  ret i8 1\nother:\n  ret i8 2\n}}"
    )
    parsed = llvm.parse_assembly(module)
    parsed.verify()
    [switch] = next(parsed.get_function("f").blocks).instructions
    labels = [operand.name for operand in switch.operands]
    assert (labels.count("listed"), labels.count("other")) == (16, 240)


def test_a_bundle_picks_the_best_level_that_the_processor_has_in_full(monkeypatch):
    monkeypatch.setattr(target, "IS_X86", True)
    features = dict.fromkeys(target.levels()["x86-64-v3"], True)
    monkeypatch.setattr(target, "_HOST_FEATURES", features)
    assert target.best_level() == "x86-64-v3"
    features["BMI2"] = False
    assert target.best_level() == "x86-64-v2"


def test_every_form_of_import_counts_towards_a_units_sources():
    source = (
        b"import numpy\nimport terzetto.names\nfrom terzetto.console import power as p\n"
        b"from terzetto.core import (\n    Region,\n)\nfrom terzetto.console.bits import bit\n"
    )
    modules = ["names", "console.power", "core", "console.bits"]
    assert list(cache._imports(source)) == [f"terzetto.{name}" for name in modules]
