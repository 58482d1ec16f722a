"""Moving on from a GPU that fails. The one real device stands in for each of a laptop's two."""

from contextlib import closing
from dataclasses import replace

import pytest

from terzetto.video import gpu_search
from terzetto.video.geometry import Size
from terzetto.video.glfw_window import GlfwWindow
from terzetto.video.gpu_search import GpuSearch
from terzetto.video.opengl import renderer as opengl
from terzetto.video.presenter import Presenter
from terzetto.video.renderer import Outcome, VideoError
from terzetto.video.settings import Backend, VideoSettings
from terzetto.video.vulkan import swapchain
from terzetto.video.vulkan.binding import check, vk
from terzetto.video.vulkan.device import Device
from terzetto.video.vulkan.instance import Instance
from terzetto.video.vulkan.renderer import VulkanRenderer
from terzetto.video.vulkan.ring import MappedRing
from tests.support.pictures import RED, flat

SIZE = Size(64, 48)
KINDS = {
    "cpu": vk.VK_PHYSICAL_DEVICE_TYPE_CPU,
    "integrated": vk.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
    "discrete": vk.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
}


@pytest.fixture
def install(monkeypatch, validated):
    def install(*names, broken=()):
        list_gpus, create = Instance.gpus, Device._create

        def gpus(*arguments):
            real = list_gpus(*arguments)[0]
            return [replace(real, name=name, kind=KINDS[name]) for name in names]

        def create_unless_broken(device, features):
            check(vk.VK_ERROR_INITIALIZATION_FAILED if device.gpu.name in broken else 0)
            return create(device, features)

        monkeypatch.setattr(Instance, "gpus", gpus)
        monkeypatch.setattr(Device, "_create", create_unless_broken)

    return install


@pytest.fixture(params=["renderer", "capture"])
def gpu_opened(request):
    def open_with(**settings):
        settings = VideoSettings(**settings)
        if request.param == "capture":
            opened = MappedRing(SIZE, settings)
        else:
            opened = VulkanRenderer(gpu=GpuSearch.for_settings(settings))
        with closing(opened):
            return opened.info.name

    return open_with


def test_a_gpu_that_does_not_start_gives_way_unless_it_was_named(install, gpu_opened):
    install("cpu", "integrated", "discrete", broken=["discrete"])

    assert gpu_opened() == "integrated"
    with pytest.raises(VideoError, match="InitializationFailed"):
        gpu_opened(gpu="discrete")


def test_auto_leaves_vulkan_on_the_cpu_for_opengl_on_a_gpu(install, gpu_opened, monkeypatch):
    install("cpu", "discrete", broken=["discrete"])
    monkeypatch.setattr(gpu_search, "opengl_has_a_gpu", lambda: True)

    with pytest.raises(VideoError, match="OpenGL has a GPU"):
        gpu_opened()
    assert gpu_opened(backend=Backend.VULKAN) == gpu_opened(gpu="cpu") == "cpu"


@pytest.mark.parametrize(("cpu_drivers", "has_a_gpu"), [([], True), ([""], False)])
def test_opengl_is_asked_once_what_it_draws_on(monkeypatch, request, cpu_drivers, has_a_gpu):
    monkeypatch.setattr(opengl, "CPU_DRIVERS", cpu_drivers)
    gpu_search.opengl_has_a_gpu.cache_clear()
    request.addfinalizer(gpu_search.opengl_has_a_gpu.cache_clear)

    assert gpu_search.opengl_has_a_gpu() == has_a_gpu

    monkeypatch.setattr(opengl, "OpenGlRenderer", lambda _: pytest.fail("It was asked again."))
    assert gpu_search.opengl_has_a_gpu() == has_a_gpu


def test_a_gpu_that_never_gets_a_swapchain_gives_way(install, x11, monkeypatch):
    install("integrated", "discrete")
    create, broken = swapchain._create, ["discrete"]

    def create_unless_broken(scope, *arguments):
        check(vk.VK_ERROR_INITIALIZATION_FAILED if scope.device.gpu.name in broken else 0)
        return create(scope, *arguments)

    def show():
        return any(presenter.present(flat(RED), ()) != Outcome.OUT_OF_DATE for _ in range(200))

    monkeypatch.setattr(swapchain, "_create", create_unless_broken)
    monkeypatch.setenv("DISPLAY", x11.variables["DISPLAY"])
    with closing(GlfwWindow("test", SIZE, Backend.VULKAN)) as window:
        search = GpuSearch()
        presenter = Presenter(lambda: VulkanRenderer(window.for_vulkan(), search), VideoSettings())
        presenter.resize(SIZE)
        assert (show(), presenter.renderer.info.name) == (True, "integrated")

        broken.append("integrated")
        presenter.release_window()
        with pytest.raises(VideoError, match="InitializationFailed"):
            show()
        presenter.renderer.close()
