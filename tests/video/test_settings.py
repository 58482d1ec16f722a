import subprocess
import sys

import pytest

from terzetto.errors import TerzettoError
from terzetto.video.filters import filter_named
from terzetto.video.settings import Backend, VideoSettings, backend_named


@pytest.mark.parametrize(
    ("backend", "spellings"),
    [
        (Backend.AUTO, ["auto", "Default"]),
        (Backend.VULKAN, ["VULKAN", " vulkan "]),
        (Backend.OPENGL, ["OpenGL", "wgl", "gl", "desktop", "angle", "egl", "gles"]),
        (Backend.SOFTWARE, ["software", "CPU"]),
    ],
)
def test_back_end_names(backend, spellings):
    assert {backend_named(text) for text in spellings} == {backend}


@pytest.mark.parametrize("text", ["sharp", "SharpBilinear", "sharp_bilinear", "SHARP-BILINEAR"])
def test_filter_names_ignore_case_and_separators(text):
    assert filter_named(text).name == "sharp-bilinear"


def test_an_unknown_name_is_answered_with_the_choices():
    with pytest.raises(TerzettoError, match=r"'metal'.*auto, vulkan, opengl, software"):
        backend_named("metal")
    with pytest.raises(TerzettoError, match=r"'blurry'.*accurate, nearest, sharp-bilinear"):
        filter_named("blurry")


@pytest.mark.parametrize(
    "choice",
    [{"crop_x": 33}, {"crop_y": -1}, {"custom_aspect": 0}, {"custom_aspect": float("nan")}],
)
def test_impossible_settings_are_refused(choice):
    with pytest.raises(TerzettoError, match="must be from"):
        VideoSettings(**choice)


def test_everything_up_to_the_software_back_end_loads_no_gpu_library_or_qt():
    program = (
        "import sys, terzetto.video.thread, terzetto.video.backends as backends;"
        "backends.open_renderer('software');"
        "print(*{'vulkan', 'glfw', 'PySide6', 'numba'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
