from contextlib import closing

import pytest

from terzetto.video.geometry import Size
from terzetto.video.glfw_window import GlfwWindow
from terzetto.video.plan import plan_frame
from terzetto.video.probe import pattern
from terzetto.video.renderer import Outcome
from terzetto.video.settings import Backend, PresentMode, VideoSettings
from terzetto.video.vulkan.renderer import VulkanRenderer
from tests.support.displays import wait_until

SIZE = Size(96, 72)


@pytest.mark.parametrize("name", ["crt", "hqx"])
def test_a_prepared_filter_leaves_lavapipe_nothing_to_compile(
    name, x11, validated, monkeypatch, tmp_path
):
    monkeypatch.setenv("DISPLAY", x11.variables["DISPLAY"])
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path))
    plan = plan_frame(pattern.SIZE, SIZE, VideoSettings(filter=name))

    def compiled():
        return {path: path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()}

    with (
        closing(GlfwWindow("test", SIZE, Backend.VULKAN)) as window,
        closing(VulkanRenderer(window.for_vulkan(), gpu="llvmpipe")) as renderer,
    ):
        renderer.fit(SIZE, PresentMode.FIFO)
        wait_until(lambda: renderer.prepare(plan))
        beforehand = compiled()
        wait_until(lambda: renderer.present(pattern.frame(0), plan, ()) is Outcome.SHOWN)

    assert len(beforehand) > len(plan.steps)
    assert compiled() == beforehand
