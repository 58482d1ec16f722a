"""Play each disc in our window and in RetroArch with Opera, by turns, with Vulkan and sound.

Both play in real time from power-on, with no input, into a PulseAudio null sink. We have our
default settings, and then rewind off. RetroArch has no rewind, menu or messages. CPU time is in
cores, and memory is what is resident at the end of play. Each program is then paused. The time to
the picture runs from the launch until screenshots show a picture of the game's that is not one flat
colour. A ratio is ours over RetroArch's. This needs `pulseaudio`, `xdotool` and `xwininfo`.
"""

import argparse
import logging
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event
from typing import NamedTuple

import psutil

from terzetto.bench.discs.suite import check_core
from terzetto.bench.measure import stopped_early
from terzetto.bench.options import DEFAULT_WINDOW, add_count, add_gpu
from terzetto.bench.report import Row, Table
from terzetto.bench.retroarch import frontend, screen
from terzetto.bench.scenes import Scene, add_scene_choice, chosen_scenes
from terzetto.bench.sound.suite import null_sink
from terzetto.bench.video.marks import kill, start
from terzetto.boot import build_rom, plan_boot
from terzetto.children import child_command
from terzetto.console.compiler import prepare
from terzetto.core import Region
from terzetto.core.nvram import blank_nvram
from terzetto.disc import open_disc
from terzetto.errors import TerzettoError
from terzetto.libretro.child import opera
from terzetto.libretro.model import REGION_OPTION
from terzetto.names import printable
from terzetto.storage.folders import Folders

log = logging.getLogger(__name__)

PAUSE_KEY = "Pause"
PAUSING_SECONDS = 1  # for a paused program to settle


class Sample(NamedTuple):
    moment: float
    cpu_seconds: float
    megabytes: float


class Usage(NamedTuple):
    cores: float
    megabytes: float
    log: str
    shots: list[screen.Shot]  # of the screen while the disc loaded
    window: screen.Window | None
    paused_cores: float | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--core", type=Path, required=True, metavar="LIBRARY", help="Opera")
    frontend.add_retroarch(parser)
    add_scene_choice(parser)
    add_count(parser, "--loading", 12, "seconds to let each disc load")
    add_count(parser, "--seconds", 8, "seconds to measure after that")
    add_gpu(parser)
    parser.set_defaults(frames=0)  # a scene's length is not used


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    frontend.check_display()
    screen.check_tools()
    check_core(arguments.core)
    scenes = chosen_scenes(arguments)
    prepare()
    with TemporaryDirectory() as folder, null_sink(Path(folder)) as variables:
        variables["QT_QPA_PLATFORM"] = "xcb"
        playing, waiting = zip(
            *(_compare(scene, arguments, variables) for scene in scenes), strict=True
        )
    yield Table("The whole app beside RetroArch with Opera", playing, _mean_ratios(playing))
    yield Table("Starting and pausing", waiting, _mean_ratios(waiting))


def _mean_ratios(rows: Sequence[Row]) -> Row:
    keys = (key for key in rows[0] if key.endswith("_ratio"))
    ratios = {key: [float(ratio) for row in rows if (ratio := row[key])] for key in keys}
    return {key: geometric_mean(each) if each else None for key, each in ratios.items()}


def _compare(
    scene: Scene, arguments: argparse.Namespace, variables: Mapping[str, str]
) -> tuple[Row, Row]:
    log.info("%s", printable(scene.name))
    times = variables, arguments.loading, arguments.seconds
    with TemporaryDirectory() as name:
        folder = Path(name)
        command = [*arguments.retroarch, *their_arguments(scene, arguments.core, folder)]
        theirs = measure("RetroArch", command, *times)
        command = our_command(scene, arguments.gpu, folder / "default", rewind=True)
        ours = measure("Terzetto", command, *times)
        frontend.common_device(ours.log, theirs.log, DEFAULT_WINDOW)
        command = our_command(scene, arguments.gpu, folder / "plain", rewind=False)
        plain = measure("Terzetto", command, *times)
    frontend.common_device(plain.log, theirs.log, DEFAULT_WINDOW)
    pictures = screen.game_pictures(scene, arguments.loading)
    our_start, their_start = (
        each.window and screen.first_showing(pictures, each.shots, each.window, DEFAULT_WINDOW)
        for each in (ours, theirs)
    )
    return {
        "scene": scene.name,
        "our_cores": ours.cores,
        "no_rewind_cores": plain.cores,
        "their_cores": theirs.cores,
        "cpu_ratio": ours.cores / theirs.cores,
        "no_rewind_megabytes": plain.megabytes,
        "their_megabytes": theirs.megabytes,
        "memory_ratio": plain.megabytes / theirs.megabytes,
    }, {
        "scene": scene.name,
        "our_picture_seconds": our_start,
        "their_picture_seconds": their_start,
        "picture_ratio": _ratio(our_start, their_start),
        "our_paused_cores": ours.paused_cores,
        "their_paused_cores": theirs.paused_cores,
        "paused_ratio": _ratio(ours.paused_cores, theirs.paused_cores),
    }


def _ratio(ours: float | None, theirs: float | None) -> float | None:
    return ours / theirs if ours is not None and theirs else None


def our_command(scene: Scene, gpu: str, folder: Path, rewind: bool) -> list[str]:
    folder.mkdir()
    Folders.locate(folder).settings_file.write_text(f"playing:\n  rewind: {rewind}\n")
    flags = "--gl-backend=vulkan", f"--region={scene.region}", f"--data-dir={folder}"
    return child_command("terzetto", *flags, f"--gpu={gpu}", scene.disc.absolute())


def their_arguments(scene: Scene, core: Path, folder: Path) -> list[str]:
    """RetroArch's arguments. Opera gets the ROM and the options that it gets when we host it."""
    with open_disc(scene.disc) as disc:
        (folder / opera.BIOS_FILE).write_bytes(build_rom(plan_boot(disc, Region(scene.region))))
    (folder / opera.NVRAM_FILE).parent.mkdir(parents=True)
    (folder / opera.NVRAM_FILE).write_bytes(blank_nvram())
    options = opera.DEFAULTS | opera.FIXED | {REGION_OPTION: scene.region}
    flags = frontend.prepare(
        folder,
        DEFAULT_WINDOW,
        core.absolute(),
        audio_enable="true",
        audio_driver="pulse",
        input_pause_toggle=PAUSE_KEY.lower(),
        system_directory=folder,
        savefile_directory=folder,
        sort_savefiles_enable="false",
        global_core_options="true",
        core_options_path=frontend.write_settings(folder / "options.cfg", options),
    )
    return [*flags, str(scene.disc.absolute())]


def measure(
    name: str, command: Sequence[str], variables: Mapping[str, str], loading: float, seconds: float
) -> Usage:
    """What a command uses, with its children, as it may be a wrapper script."""
    has_loaded = Event()
    with TemporaryFile("w+", errors="replace") as said, ThreadPoolExecutor(1) as watcher:
        with start(name, command, variables, said) as process:
            try:
                shots = watcher.submit(screen.watch, has_loaded)
                _wait(loading, process)
                has_loaded.set()
                cores, megabytes = _use_over(seconds, process)
                paused_cores = None
                if window := screen.find_window(each.pid for each in _family(process)):
                    screen.press(window, PAUSE_KEY)
                    _wait(PAUSING_SECONDS, process)
                    paused_cores, _ = _use_over(seconds, process)
            except ChildProcessError:
                said.seek(0)
                raise stopped_early(name, said.read()) from None
            finally:
                has_loaded.set()
                kill(process)
        if cores <= 0:
            raise TerzettoError(f"{name} used no CPU time: it has hung, or runs in a sandbox.")
        said.seek(0)
        return Usage(cores, megabytes, said.read(), shots.result(), window, paused_cores)


def _wait(seconds: float, process: "subprocess.Popen[str]") -> None:
    """Raises ChildProcessError as soon as the process ends."""
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=seconds)  # a program would stop if nothing read its output
    if process.poll() is not None:
        raise ChildProcessError


def _use_over(seconds: float, process: "subprocess.Popen[str]") -> tuple[float, float]:
    """The cores that a process uses in the next seconds, and the megabytes that it then holds."""
    before = _sample(process)
    _wait(seconds, process)
    after = _sample(process)
    cores = (after.cpu_seconds - before.cpu_seconds) / (after.moment - before.moment)
    return cores, after.megabytes


def _family(process: "subprocess.Popen[str]") -> list[psutil.Process]:
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def _sample(process: "subprocess.Popen[str]") -> Sample:
    cpu_seconds = resident = 0.0
    for each in _family(process):
        with suppress(psutil.NoSuchProcess):
            times = each.cpu_times()
            cpu_seconds += times.user + times.system + times.children_user + times.children_system
            resident += each.memory_info().rss
    return Sample(time.monotonic(), cpu_seconds, resident / 1e6)
