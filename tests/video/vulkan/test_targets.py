"""The render-target pool on a device."""

import gc
import logging
import threading
import weakref
from contextlib import closing

import pytest

from terzetto.video.geometry import Size
from terzetto.video.passes import Stage
from terzetto.video.plan import plan_frame
from terzetto.video.settings import Aspect, VideoSettings
from terzetto.video.vulkan.binding import NoMemoryError, vk
from terzetto.video.vulkan.device import Scope
from terzetto.video.vulkan.renderer import VulkanRenderer
from terzetto.video.vulkan.textures import Texture
from tests.support.displays import wait_until
from tests.support.pictures import assert_alike, flat, noise, render

PICTURE = noise(32, 24)
WHITE = flat(0x7FFF, 32, 24)


@pytest.fixture
def pooled(validated):
    with closing(VulkanRenderer(pool_mb=256)) as renderer:
        yield renderer
    assert renderer.device.live_objects.total() == 0


def draw(renderer, size, frames=1):
    plan = plan_frame(Size(32, 24), Size(*size), VideoSettings())
    for _ in range(frames):
        renderer.draw(PICTURE, plan)


def fail_allocations(monkeypatch, count):
    allocate, failures = vk.vkAllocateMemory, [NoMemoryError("It is full.")] * count

    def failing(*arguments):
        if failures:
            raise failures.pop()
        return allocate(*arguments)

    monkeypatch.setattr(vk, "vkAllocateMemory", failing)


@pytest.mark.parametrize("stage", Stage)
def test_pictures_are_the_same_with_the_pool_on_and_off(validated, stage):
    def storm(renderer):
        for name in ("sharp-bilinear", "bicubic"):
            for size in [(96, 48), (64, 80), (96, 48)]:
                render(renderer, WHITE, name, size)  # would show in the next one's bars
                yield render(renderer, PICTURE, name, size, aspect=Aspect.FOUR_THREE)

    with (
        closing(VulkanRenderer(stage=stage, pool_mb=256)) as on,
        closing(VulkanRenderer(stage=stage, pool_mb=0)) as off,
    ):
        for with_pool, without in zip(storm(on), storm(off), strict=True):
            assert_alike(with_pool, without)
        assert on.targets.pool.reused > on.targets.pool.made
        assert (off.targets.pool.reused, len(off.targets.pool)) == (0, 0)
    assert on.device.live_objects.total() == off.device.live_objects.total() == 0


def test_resizing_back_makes_nothing_new(pooled):
    draw(pooled, (64, 48))
    draw(pooled, (80, 60))
    before = +pooled.device.live_objects

    draw(pooled, (64, 48))

    assert +pooled.device.live_objects == before
    assert pooled.targets.pool.made == 3  # two sizes, and the palette pass's target


def test_a_resize_keeps_the_targets_whose_shapes_stay(pooled):
    draw(pooled, (64, 48))

    draw(pooled, (80, 60))

    assert pooled.targets.pool.reused == 0  # the palette pass's target never went back


def test_an_image_keeps_one_framebuffer_with_bars_and_without(pooled):
    plan = plan_frame(Size(32, 24), Size(96, 48), VideoSettings())
    stretched = plan_frame(Size(32, 24), Size(96, 48), VideoSettings(aspect=Aspect.STRETCH))
    pooled.draw(WHITE, stretched)

    pooled.draw(WHITE, plan)

    assert pooled.device.live_objects["Framebuffer"] == 2  # the palette pass's, and the output's
    assert pooled.read(WHITE, plan)[24, [0, 48], 0].tolist() == [0, 255]


def crt_plan():
    return plan_frame(Size(32, 24), Size(64, 48), VideoSettings(filter="crt"))


def test_a_prepared_filter_makes_no_image_in_its_first_frame(pooled, monkeypatch):
    draw(pooled, (64, 48))
    wait_until(lambda: pooled.prepare(crt_plan()))
    fail_allocations(monkeypatch, 99)

    pooled.draw(PICTURE, crt_plan())

    assert len(pooled.targets.pool) == 0


def test_a_filter_whose_targets_cannot_be_made_ahead_still_draws(pooled, monkeypatch):
    fail_allocations(monkeypatch, 2)

    wait_until(lambda: pooled.prepare(crt_plan()))

    assert pooled.targets.pool.made == 0
    assert pooled.read(WHITE, crt_plan()).max() > 128


def test_idle_images_are_destroyed_off_the_render_thread(pooled, monkeypatch):
    destroy, threads = vk.vkDestroyImage, []

    def watched(*arguments):
        threads.append(threading.current_thread())
        destroy(*arguments)

    monkeypatch.setattr(vk, "vkDestroyImage", watched)
    draw(pooled, (64, 48))

    draw(pooled, (80, 60), frames=120)

    assert threading.current_thread() not in wait_until(lambda: threads)
    assert pooled.targets.pool.destroyed == 1


def test_near_the_budget_the_pool_gives_its_memory_back(pooled, monkeypatch):
    monkeypatch.setattr(pooled.device, "heap_budgets", lambda: [(91, 100)])
    draw(pooled, (64, 48))

    def pool_is_empty_after_a_resize():
        draw(pooled, (80, 60))
        draw(pooled, (64, 48))
        return len(pooled.targets.pool) == 0

    wait_until(pool_is_empty_after_a_resize)
    assert pooled.targets.pool.destroyed > 0


def test_a_failed_allocation_empties_the_pool_and_is_tried_again(pooled, monkeypatch):
    draw(pooled, (64, 48))
    draw(pooled, (80, 60))
    fail_allocations(monkeypatch, 1)

    draw(pooled, (96, 72))

    assert (pooled.targets.pool.made, len(pooled.targets.pool)) == (4, 0)


def test_an_image_that_could_not_be_made_is_not_counted(pooled, monkeypatch):
    fail_allocations(monkeypatch, 2)

    with pytest.raises(NoMemoryError):
        draw(pooled, (64, 48))

    assert pooled.targets.pool.made == pooled.device.live_objects["Image"] == 0


def test_every_600_presents_it_reports(pooled, caplog):
    caplog.set_level(logging.INFO)
    draw(pooled, (32, 24))
    draw(pooled, (16, 12))
    draw(pooled, (32, 24), frames=1197)
    pooled.targets.empty()

    assert caplog.messages == [
        "vk: render target images: 1 reused from the pool, 3 made new, 1 destroyed from it; "
        "it holds 0 (0 MB)"
    ]


def test_a_texture_left_in_a_cycle_is_collected_without_a_crash(pooled):
    with Scope(pooled.device) as scope:
        cycle = [Texture(scope, Size(4, 4))]
    texture = weakref.ref(cycle[0])
    cycle.append(cycle)  # as an error's traceback makes

    del cycle
    gc.collect()

    assert texture() is None
