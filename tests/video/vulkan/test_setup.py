from contextlib import closing

import pytest

from terzetto.errors import TerzettoError
from terzetto.video.vulkan.binding import vk
from terzetto.video.vulkan.device import Scope
from terzetto.video.vulkan.instance import Gpu, choose_gpu
from terzetto.video.vulkan.memory import CACHED, DEVICE_LOCAL, MAPPABLE, memory_type
from terzetto.video.vulkan.renderer import VulkanRenderer
from tests.support.displays import assert_no_validation_messages, validation_layer
from tests.support.pictures import noise, render

GPUS = [
    Gpu("llvmpipe (LLVM 15)", vk.VK_PHYSICAL_DEVICE_TYPE_CPU, 0),
    Gpu("Compute card", vk.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, None),
    Gpu("Intel UHD 620", vk.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, 0),
    Gpu("GeForce RTX 4070", vk.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 0),
]


@pytest.mark.parametrize(("wanted", "index"), [("", 3), ("0", 0), (" INTEL", 2), ("4070", 3)])
def test_a_gpu_is_chosen_by_speed_number_or_name(wanted, index):
    assert choose_gpu(GPUS, wanted) is GPUS[index]


@pytest.mark.parametrize(
    ("gpus", "wanted", "complaint"),
    [
        ([], "", "install mesa-vulkan-drivers"),
        (GPUS, "radeon", "'radeon'; choose from 0: llvmpipe"),
        (GPUS, "7", "'7'; choose from"),
        (GPUS, "compute", "Compute card cannot draw to this window"),
    ],
)
def test_a_gpu_that_cannot_be_had_is_explained(gpus, wanted, complaint):
    with pytest.raises(TerzettoError, match=complaint):
        choose_gpu(gpus, wanted)


def test_memory_has_the_required_flags_and_if_possible_the_preferred():
    types = [DEVICE_LOCAL, MAPPABLE, MAPPABLE | CACHED]

    assert memory_type(types, 0b111, MAPPABLE, CACHED) == 2
    assert memory_type(types, 0b011, MAPPABLE, CACHED) == 1
    assert memory_type(types, 0b110, 0, DEVICE_LOCAL) == 1
    with pytest.raises(TerzettoError, match="no memory"):
        memory_type(types, 0b001, MAPPABLE)


def test_the_validation_layer_is_really_listening(capfd):
    with validation_layer(), closing(VulkanRenderer()) as renderer, Scope(renderer.device) as scope:
        scope.make("Sampler", minLod=2, maxLod=1)

    with pytest.raises(AssertionError, match="maxLod"):
        assert_no_validation_messages(capfd.readouterr().out)


def test_screenshots_and_closing_leave_no_objects(validated):
    with closing(VulkanRenderer()) as renderer:
        live = renderer.device.live_objects
        render(renderer, noise(), "sharp-bilinear", (64, 48))
        renderer.targets.empty()
        after_one = +live
        render(renderer, noise(384, 288), "sharp-bilinear", (80, 60))
        renderer.targets.empty()
        assert +live == after_one

    assert live.total() == 0
