import pytest
from PySide6.QtWidgets import QMenu

from terzetto.core import Region
from terzetto.settings.sections import DEFAULTS
from terzetto.video.filters import FILTERS
from terzetto.video.settings import Aspect, Backend, Deinterlace, PresentMode
from tests.support.menus import choose, find_item
from tests.support.settings import read_settings


@pytest.mark.parametrize(
    ("item", "setting", "value"),
    [
        (("Video", "Filter", "Nearest"), ("video", "filter"), "nearest"),
        (("Video", "Aspect", "Stretch"), ("video", "aspect"), Aspect.STRETCH),
        (("Video", "Deinterlacing", "Bob"), ("video", "deinterlace"), Deinterlace.BOB),
        (("Video", "Back end", "OpenGL"), ("video", "backend"), Backend.OPENGL),
        (("Video", "Present mode", "Mailbox"), ("video", "present_mode"), PresentMode.MAILBOX),
        (("Video", "Show frame rate"), ("overlay", "frame_rate"), True),
        (("Video", "Show frame times"), ("overlay", "graph"), True),
        (("Console", "Region", "PAL"), ("console", "region"), Region.PAL),
        (("Console", "One save memory"), ("saves", "shared"), True),
    ],
)
def test_a_choice_is_ticked_and_remembered_but_a_flag_is_not(
    start_window, folders, item, setting, value
):
    window = start_window({("video", "crop_x"): 5})
    assert not find_item(window, *item).isChecked()
    choose(window, *item)
    assert find_item(window, *item).isChecked()
    window.close()
    assert read_settings(folders.settings_file) == (DEFAULTS.changed({setting: value}), [])


def test_the_gpus_are_listed(start_window, wait):
    window = start_window()
    wait(lambda: find_item(window, "Video", "GPU", "llvmpipe"))
    choose(window, "Video", "GPU", "llvmpipe")
    assert window.preferences.current.video.gpu.startswith("llvmpipe")


def test_only_the_back_ends_own_filters_are_offered(start_window):
    window = start_window()
    assert find_item(window, "Video", "Filter", FILTERS["crt"].title) is None
    choose(window, "Video", "Back end", "Vulkan")
    assert find_item(window, "Video", "Filter", FILTERS["crt"].title)


def test_a_settings_file_with_a_mistake_is_shown_and_left_alone(start_window, folders, wait):
    text = "video:\n  filter: blurry  # mine\n"
    folders.config.mkdir()
    folders.settings_file.write_text(text)
    window = start_window()
    assert "line 2, video.filter" in window.notice_bar.notices[0]

    choose(window, "Video", "Filter", "Nearest")
    wait(lambda: "not be remembered" in window.notice_bar.notices[-1])
    window.close()
    assert folders.settings_file.read_text() == text


def test_no_two_items_in_a_menu_share_an_access_key(start_window):
    window = start_window()
    for menu in [window.menuBar(), *window.findChildren(QMenu)]:
        keys = [action.text().partition("&")[2][:1].lower() for action in menu.actions()]
        keys = [key for key in keys if key]
        assert len(keys) == len(set(keys))
