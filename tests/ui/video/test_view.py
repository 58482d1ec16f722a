"""The view in real windows, judged by what is on the screen."""

import numpy as np
import pytest

from terzetto.video.reference import palette_pass
from tests.support.displays import SCREEN_WIDTH, wait_until, weston, xvfb
from tests.support.pictures import assert_alike, enlarged, every_rule, noise

BACKENDS = ["vulkan", "opengl", "software"]
NO_VULKAN_DRIVER = {"VK_ICD_FILENAMES": "/nonexistent.json"}
NO_OPENGL_DRIVER = {"LIBGL_DRIVERS_PATH": "/nonexistent", "QT_XCB_GL_INTEGRATION": "none"}


def show(view, seed=1):
    view(f"thread.show_field(field_of(every_rule(seed={seed})))")
    return palette_pass(every_rule(seed=seed))


def resize(view, width, height):
    view(f"window.resize({width}, {height} + window.menuBar().height())")


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_picture_follows_the_window_through_its_life(open_view, display, backend):
    view = open_view(display, backend=backend)
    view.wait_to_see(enlarged(show(view), 2))

    colours = show(view, seed=2)
    view.wait_to_see(enlarged(colours, 2))

    resize(view, 400, 240)  # with no new field, as when paused
    view.wait_to_see(np.pad(colours, ((0, 0), (40, 40), (0, 0))))

    view("window.menuBar().hide(), window.showFullScreen()")
    view.wait_to_see(enlarged(colours, SCREEN_WIDTH // 320))

    view("window.menuBar().show(), window.showNormal()")
    wait_until(lambda: view("view.width()") < SCREEN_WIDTH)
    resize(view, 400, 240)  # weston takes the frame off the size that it gives back
    view.wait_to_see(colours)

    view("window.hide()")
    colours = show(view, seed=3)
    assert_alike(view.screenshot(as_shown=False), colours)
    assert view("thread.last_refresh") is None

    view("window.show()")
    view.wait_to_see(colours)
    assert [line.partition(" (")[0] for line in view.video_log()] == [f"video: {backend}"]
    assert view("failures") == []


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_single_frame_is_enough_after_a_screenshot_and_a_resize(open_view, wayland, backend):
    view = open_view(wayland, backend=backend)
    colours = show(view)
    resize(view, 320, 240)
    view.wait_to_see(colours)
    view.screenshot(as_shown=True)

    view("thread._tasks.put(lambda: time.sleep(0.5))")  # so that Qt's events lead to one frame
    resize(view, 640, 480)

    view.wait_to_see(enlarged(colours, 2))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_minimised_window_comes_back_with_the_newest_field(open_view, x11, backend):
    view = open_view(x11, backend=backend)
    view.wait_to_see(enlarged(show(view), 2))

    view("window.showMinimized()")
    wait_until(lambda: not view("view.input_window.isExposed()"))
    colours = show(view, seed=2)
    view("window.showNormal()")

    view.wait_to_see(enlarged(colours, 2))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_compositor_shows_the_picture_again_unprompted(open_view, wayland, backend):
    view = open_view(wayland, backend=backend)
    view.display = wayland.host  # weston's own screenshots would make it draw everything afresh
    view.wait_to_see(enlarged(show(view), 2))

    for seed in (2, 3, 4):
        view("window.showMinimized()")
        wait_until(lambda: not view("window.isActiveWindow()"))
        colours = show(view, seed=seed)
        wayland.host.xdotool("key", "super+Tab")

        view.wait_to_see(enlarged(colours, 2))


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_pixel_of_a_dense_x11_screen_is_used(open_view, x11, backend):
    view = open_view(x11, {"QT_SCALE_FACTOR": "1.5"}, backend=backend)

    view.wait_to_see(enlarged(show(view), 3))


@pytest.fixture(scope="module")
def dense_wayland():
    with xvfb() as host, weston(host, scale=2) as display:
        yield display


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_pixel_of_a_dense_wayland_screen_is_used(dense_wayland, open_view, backend):
    view = open_view(dense_wayland, backend=backend)
    view("thread.show_field(field_of(noise(640, 480)))")
    view.wait_to_see(enlarged(palette_pass(noise(640, 480)), 2)[:100, 100:200])

    resize(view, 320, 240)

    view.wait_to_see(palette_pass(noise(640, 480)))


def test_back_ends_and_present_modes_switch_live(open_view, display):
    view = open_view(display)
    first_window = view("id(view.input_window)")
    choices = [
        ("vulkan", "immediate"),
        ("opengl", "fifo"),
        ("opengl", "immediate"),
        ("software", "fifo"),
        ("vulkan", "mailbox"),
    ]
    for seed, (backend, mode) in enumerate(choices):
        view(f"video.apply(VideoSettings(backend={backend!r}, present_mode={mode!r}))")

        view.wait_to_see(enlarged(show(view, seed), 2))
        assert view("video.backend") == backend
    assert view("id(view.input_window)") == first_window


def test_settings_redraw_a_paused_picture(open_view, x11):
    view = open_view(x11)
    colours = show(view)
    view.wait_to_see(enlarged(colours, 2))

    view("video.apply(VideoSettings(filter='accurate', crop_x=8, crop_y=4))")

    view.wait_to_see(np.pad(enlarged(colours[4:-4, 8:-8], 2), ((8, 8), (16, 16), (0, 0))))


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_overlay_is_on_the_screen_and_not_in_screenshots(open_view, x11, backend):
    view = open_view(x11, backend=backend)
    colours = show(view)
    picture = enlarged(colours, 2)
    (x, y), _ = view.wait_to_see(picture)

    def covered_rows():
        return (x11.screenshot()[y : y + 480, x : x + 640] != picture).any(axis=(1, 2))

    view("status.show_statistics(frame_rate=True, graph=True)")
    wait_until(lambda: covered_rows()[:100].any())
    assert not covered_rows()[100:].any()
    assert_alike(view.screenshot(as_shown=True), picture)
    assert_alike(view.screenshot(as_shown=False), colours)

    view("status.show_statistics(frame_rate=False, graph=False)")
    wait_until(lambda: view("status.show_message('Saved')") or covered_rows()[-50:].any())
    view.wait_to_see(picture)  # once the message has had its time


def test_auto_falls_back_with_one_line_for_each_step(open_view, x11):
    view = open_view(x11, NO_VULKAN_DRIVER | NO_OPENGL_DRIVER)

    view.wait_to_see(enlarged(show(view), 2))
    first, second, third = view.video_log()
    assert "from vulkan to opengl" in first and "mesa-vulkan-drivers" in first
    assert "from opengl to software" in second and "libgl1-mesa-dri" in second
    assert third == "video: software (numpy)"
    assert view("failures") == []


def test_auto_takes_opengl_where_there_is_no_vulkan(open_view, display):
    view = open_view(display, NO_VULKAN_DRIVER)

    view.wait_to_see(enlarged(show(view), 2))
    assert view.video_log()[-1].startswith("video: opengl (")


def test_a_back_end_asked_for_by_name_fails_instead_of_falling_back(open_view, x11):
    view = open_view(x11, NO_VULKAN_DRIVER, backend="vulkan")

    (failure,) = wait_until(lambda: view("failures"))
    assert "mesa-vulkan-drivers" in failure
    assert view.video_log() == []

    view("video.apply(VideoSettings(backend='software'))")
    view.wait_to_see(enlarged(show(view), 2))


def test_software_refuses_a_filter_aloud_and_keeps_the_picture(open_view, x11):
    view = open_view(x11, backend="software", filter="crt")

    view.wait_to_see(enlarged(show(view), 2))
    (refusal,) = view("failures")
    assert "software back end has no crt filter" in refusal


def test_the_surface_is_destroyed_before_its_window(open_view, display):
    view = open_view(display)
    view.wait_to_see(enlarged(show(view), 2))
    view("globals().update(live=thread._presenter.renderer.device.live_objects, seen=[])")
    view("view.input_window.going_away.connect(lambda: seen.append(live['Swapchain']))")
    assert view("live['Swapchain']") == 1

    # This slot follows the view's own, and so runs while Qt still holds the native window.
    assert set(view("view.input_window.destroy() or seen")) == {0}

    assert view("video.close() or live.total()") == 0


@pytest.mark.parametrize("mode", ["fifo", "mailbox", "immediate"])
def test_vulkan_never_waits_for_a_wayland_compositor(open_view, wayland, mode):
    view = open_view(wayland, present_mode=mode)
    view.wait_to_see(enlarged(show(view), 2))

    assert view("thread._presenter.renderer.present_mode") != "fifo"
