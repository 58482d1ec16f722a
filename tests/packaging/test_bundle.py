"""The Linux bundle whose folder TERZETTO_TEST_BUNDLE names."""

import hashlib
import os
import platform
import shutil
import signal
import subprocess
from importlib.metadata import version
from pathlib import Path

import av
import py7zr
import pytest
from PIL import Image

from tests.support.app import TERZETTO
from tests.support.cores import gambatte, write_rom
from tests.support.demo import DEMO_DISC
from tests.support.displays import wayland  # noqa: F401
from tests.support.newcomer import Newcomer

FOLDER = Path(os.environ.get("TERZETTO_TEST_BUNDLE", "")).resolve()
PROGRAM = FOLDER / "terzetto"
DRIVERS_NEED = ("stdc++", "gcc_s", "vulkan", "GL", "EGL", "drm", "gbm", "xcb", "X11", "z", "zstd")

# PyInstaller's loader would start itself again, outside the emulator. This says that it has.
WITHOUT_AVX = (
    *("qemu-x86_64", "-cpu", "Nehalem", "-E", f"LD_LIBRARY_PATH={FOLDER / '_internal'}"),
    *("-E", f"_PYI_ARCHIVE_FILE={PROGRAM}", "-E", "_PYI_PARENT_PROCESS_LEVEL=-1"),
)

x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors have one level")
pytestmark = pytest.mark.skipif(
    not os.environ.get("TERZETTO_TEST_BUNDLE"), reason="set TERZETTO_TEST_BUNDLE to its folder"
)


def play(frames, prefix):
    """Arguments that play the demo, and the files that they leave."""
    files = [prefix.with_suffix(suffix) for suffix in (".png", ".wav")]
    outputs = ("--frame-out", files[0], "--wav-out", files[1])
    return ("run", "--demo", f"--frames={frames}", "--press=20+30:LEFT,A", *outputs), files


@pytest.mark.parametrize("backend", ["vulkan", "opengl", "software"])
def test_the_demo_plays_from_a_read_only_folder_with_nothing_to_compile(newcomer, backend):
    with newcomer.unable_to_write(FOLDER):
        assert f"video: {backend}" in newcomer.watch_demo(PROGRAM, "--gl-backend", backend)
    assert not list(newcomer.home.rglob("*.o"))


def test_with_no_arguments_it_opens_the_window(newcomer):
    with newcomer.opening(PROGRAM):
        assert newcomer.screen.xdotool("search", "--sync", "--onlyvisible", "--class", "Terzetto")


@pytest.mark.parametrize("through", [(), pytest.param(WITHOUT_AVX, marks=x86)], ids=["new", "old"])
def test_any_processor_gives_the_same_picture_and_sound_as_the_source(newcomer, tmp_path, through):
    words, expected = play(300, tmp_path / "source")
    subprocess.run([TERZETTO, *words], check=True)
    words, got = play(300, tmp_path / "bundle")
    newcomer.output(*through, PROGRAM, *words)
    assert [file.read_bytes() for file in got] == [file.read_bytes() for file in expected]


@x86
def test_the_old_processor_really_cannot_run_the_newer_code(newcomer):
    words = (PROGRAM, "run", "--demo", "--frames=5")
    result = newcomer.run("prlimit", "--core=0", *WITHOUT_AVX, *words, TERZETTO_CPU="x86-64-v3")
    assert result.returncode == -signal.SIGILL


def test_it_records(newcomer):
    newcomer.output(PROGRAM, "--demo", "--frames=90", "--record=demo.mp4")
    with av.open(newcomer.home / "demo.mp4") as video:
        *_, last = video.decode(video=0)
    assert last.to_ndarray(format="rgb24").any()


def test_it_starts_children_of_itself(newcomer):
    assert "from start to exit" in newcomer.output(PROGRAM, "bench", "console", "--frames=2")


def test_it_hosts_a_libretro_core(newcomer):
    rom = write_rom(newcomer.home / "tone.gb")
    newcomer.output(PROGRAM, "run", rom, "--core", gambatte(), "--frames=60", "--frame-out=a.png")
    assert Image.open(newcomer.home / "a.png").size == (160, 144)


def test_it_opens_an_archive(newcomer):
    with py7zr.SevenZipFile(newcomer.home / "demo.7z", "w") as archive:
        archive.write(DEMO_DISC, "demo.iso")
    digest = hashlib.sha1(DEMO_DISC.read_bytes()).hexdigest()
    assert digest in newcomer.output(PROGRAM, "info", "--verify", "demo.7z")


def test_it_can_describe_itself_for_a_bug_report(newcomer):
    assert version("terzetto") in newcomer.output(PROGRAM, "doctor")


def test_it_plays_on_wayland(newcomer, wayland):  # noqa: F811
    assert "video: vulkan" in Newcomer(newcomer.home, wayland).watch_demo(PROGRAM)


def test_the_probe_finds_its_window_library(newcomer):
    newcomer.output(PROGRAM, "--vk-window-probe", "report.json", "--vk-window-probe-frames=3")
    assert (newcomer.home / "report.json").stat().st_size


def test_it_leaves_the_drivers_libraries_to_the_system():
    assert not [name for name in DRIVERS_NEED if any(FOLDER.glob(f"_internal/lib{name}.so*"))]


def test_every_library_finds_those_that_it_needs(newcomer):
    libraries = [*FOLDER.rglob("*.so"), *FOLDER.rglob("*.so.*")]
    libraries = [path for path in libraries if not path.is_symlink()]
    report = newcomer.output("ldd", *libraries, LD_LIBRARY_PATH=str(FOLDER / "_internal"))
    assert not {line for line in report.splitlines() if "not found" in line}


def test_damage_to_the_shipped_console_is_one_sentence(newcomer, tmp_path):
    copy = shutil.copytree(FOLDER, tmp_path / "copy", symlinks=True)
    for code in copy.rglob("*run_machine.o"):
        code.write_bytes(code.read_bytes()[:-1])
    result = newcomer.run(copy / "terzetto", "run", "--demo", "--frames=1")
    shutil.rmtree(copy)
    assert result.returncode == 1
    [sentence] = result.stderr.splitlines()
    assert sentence.endswith("is missing or damaged; install Terzetto again.")
