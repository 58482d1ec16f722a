import json
import shlex
import shutil
import sys

import pytest
from PIL import Image

from terzetto.assets import demo_disc
from terzetto.bench.app import measure
from terzetto.bench.retroarch import screen
from terzetto.bench.scenes import Scene
from terzetto.cli.main import main
from terzetto.errors import TerzettoError
from terzetto.video.geometry import Size
from terzetto.video.reference import palette_pass
from terzetto.video.vulkan.renderer import VulkanRenderer
from tests.support.cores import gambatte
from tests.support.displays import x11  # noqa: F401
from tests.support.platforms import linux_only

pytestmark = linux_only("the comparison needs an X display")

# Reads what RetroArch would read, logs as it does, and stays a little busy.
RETROARCH = """
import sys, time
from pathlib import Path
device, *words = sys.argv[1:]
lines = Path(words[words.index("--config") + 1]).read_text().splitlines()
settings = {key: value.strip('"') for key, value in (line.split(" = ") for line in lines)}
options = Path(settings["core_options_path"]).read_text()
rom = options.partition('opera_bios = "')[2].partition('"')[0]
assert Path(settings["system_directory"], rom).stat().st_size and Path(words[-1]).is_file()
size = "x".join(settings[f"video_windowed_position_{side}"] for side in ("width", "height"))
print(f'[Vulkan]: Using GPU: "{device}".\\n[Vulkan]: Using resolution {size}.', file=sys.stderr)
while True:
    sum(range(100_000))
    time.sleep(0.01)
"""
# Holds 50 MB, and can go on using the CPU only if its output is read.
TALKER = """
held = b"x" * 50_000_000
while True:
    print(str(sum(range(100_000))) * 1000)
"""


def python(program, *words):
    return [sys.executable, "-c", program, *words]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Runs the suite on a folder that holds the demo disc, and gives the exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISPLAY", "never opened")
    (tmp_path / "my discs").mkdir()
    shutil.copy(demo_disc(), tmp_path / "my discs" / f"demo{demo_disc().suffix}")

    def run(*words, folder="my discs", core="opera.so", retroarch="retroarch"):
        return main(["bench", "app", folder, f"--core={core}", f"--retroarch={retroarch}", *words])

    return run


@pytest.fixture
def any_core(monkeypatch):
    monkeypatch.setattr("terzetto.bench.app.check_core", lambda library: None)


def test_both_programs_play_and_are_compared(bench, any_core, x11, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("DISPLAY", x11.variables["DISPLAY"])
    renderer = VulkanRenderer()
    retroarch = shlex.join(python(RETROARCH, renderer.info.name))
    renderer.close()

    statuses = (  # a busy computer opens the window late
        bench(f"--loading={seconds}", "--seconds=1", "--json=out.json", retroarch=retroarch)
        for seconds in (2, 15)
    )

    assert 0 in statuses
    (row,), (waits,) = (
        table["rows"] for table in json.loads((tmp_path / "out.json").read_text())["suites"]["app"]
    )
    assert row["scene"] == "demo"
    assert row["no_rewind_megabytes"] > row["their_megabytes"] > 1
    assert row["cpu_ratio"] == pytest.approx(row["our_cores"] / row["their_cores"], rel=0.1)
    assert waits["our_paused_cores"] < row["our_cores"]
    assert waits["their_picture_seconds"] is waits["their_paused_cores"] is None  # it has no window


def test_the_picture_is_timed_from_when_it_fills_the_window_below_the_menu_bar():
    scene = Scene("demo", demo_disc(), 0)
    with scene.on_console() as console:
        fields = [console.run_field() for _ in range(30)]
    picture = Image.fromarray(palette_pass(fields[-1].picture)).resize((960, 720))
    window = screen.Window("1", 100, 50, Size(960, 750))
    desktop, shots = Image.new("L", (1280, 960)), []
    other_page = Image.radial_gradient("L").resize((960, 720))
    for seconds, shown in enumerate((other_page, Image.new("L", (960, 720)), picture, picture)):
        desktop.paste(shown, (100, 80))
        shots.append(screen.Shot(seconds, desktop.reduce(screen.SHRINK)))

    pictures = screen.game_pictures(scene, 1)

    assert screen.first_showing(pictures, shots, window, Size(960, 720)) == 2
    assert screen.first_showing(pictures, shots[:2], window, Size(960, 720)) is None


def test_a_talkative_program_behind_a_wrapper_script_is_measured(x11, monkeypatch):  # noqa: F811
    monkeypatch.setenv("DISPLAY", x11.variables["DISPLAY"])
    usage = measure("It", ["sh", "-c", '"$@"; exit', "sh", *python(TALKER)], {}, 2, 1)

    assert usage.cores > 0 and usage.megabytes > 50


def test_a_program_that_does_nothing_is_refused():
    with pytest.raises(TerzettoError, match="used no CPU time"):
        measure("It", ["sleep", "60"], {}, 1, 0.1)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"folder": "absent"}, "The folder absent cannot be read"),
        ({"folder": "."}, "holds no disc"),
        ({"retroarch": "/no/such/program"}, "RetroArch cannot be started as /no/such/program"),
        ({"retroarch": shlex.join(python("exit('No driver.')"))}, "measured: No driver."),
    ],
)
def test_bad_input_is_explained_without_waiting(bench, any_core, capsys, given, cause):
    assert bench("--loading=100000", **given) == 1
    assert cause in capsys.readouterr().err


def test_the_core_must_be_a_3do_core(bench, capsys):
    assert bench(core="absent.so") == bench(core=gambatte()) == 1
    missing, other = capsys.readouterr().err.splitlines()
    assert "absent.so" in missing and other.endswith("is not a 3DO core.")


@pytest.mark.parametrize("word", ["--seconds=0", "--loading=soon", "--retroarch='", "--frames=9"])
def test_a_bad_option_is_named(bench, capsys, word):
    with pytest.raises(SystemExit):
        bench(word)
    assert word.partition("=")[0] in capsys.readouterr().err.splitlines()[-1]
