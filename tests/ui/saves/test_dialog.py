import pytest
from PySide6.QtCore import Qt

from terzetto.core.nvram import SaveFile, read_volume, write_volume
from terzetto.settings.stack import GameId
from terzetto.ui.saves.dialog import SavesDialog
from tests.support.discs import write
from tests.support.menus import choose, pick_file

GAME = GameId("a" * 32, "<b>Quest")
QUEST, SCORES = SaveFile("Quest", b"level 9"), SaveFile("Scores", b"100")
IMAGE = write_volume([QUEST, SCORES])


@pytest.fixture
def opera_image(tmp_path):
    path = tmp_path / "opera.srm"
    path.write_bytes(IMAGE)
    return path


@pytest.fixture
def dialog(start_window, wait):
    dialog = start_window().dialogs.saves.open(GAME)
    wait(dialog.add.isEnabled)
    return dialog


def names(dialog):
    return [
        dialog.files.topLevelItem(row).text(0) for row in range(dialog.files.topLevelItemCount())
    ]


def pick(dialog, button, path):
    button.click()
    pick_file(dialog, path)


def test_a_deleted_save_is_restored_from_the_version_before(
    dialog, wait, opera_image, folders, qtbot
):
    current = folders.saves / GAME.key / "current.nvram"
    pick(dialog, dialog.replace, opera_image)
    wait(lambda: names(dialog) == ["Quest", "Scores"])

    dialog.files.topLevelItem(0).setSelected(True)
    dialog.delete.click()
    wait(lambda: names(dialog) == ["Scores"])
    assert read_volume(current.read_bytes()).files == (SCORES,)

    (before,) = dialog.versions.findItems("Before a change", Qt.MatchFlag.MatchStartsWith)
    dialog.versions.setCurrentItem(before)
    wait(dialog.restore.isEnabled)
    assert names(dialog) == ["Quest", "Scores"]
    assert not dialog.add.isEnabled()
    dialog.restore.click()
    wait(dialog.add.isEnabled)
    assert current.read_bytes() == IMAGE


def test_the_selected_version_is_restored_even_before_it_is_shown(dialog, wait, tmp_path):
    for count, name in enumerate("abc", 1):
        pick(dialog, dialog.add, write(tmp_path / name, name))
        wait(lambda count=count: len(names(dialog)) == count)
    rows = {}
    for row in range(dialog.versions.count() - 1, 0, -1):
        dialog.versions.setCurrentRow(row)
        model = dialog._model
        wait(lambda row=row, model=model: model.listing.version == model.listing.kept[row - 1].path)
        rows["".join(names(dialog))] = row
    dialog.versions.setCurrentRow(rows["ab"])
    wait(lambda: names(dialog) == ["a", "b"])

    dialog.versions.setCurrentRow(rows["a"])
    dialog.restore.click()

    wait(dialog.add.isEnabled)
    assert names(dialog) == ["a"]


def test_the_selection_is_exported_and_extracted(dialog, wait, opera_image, tmp_path):
    pick(dialog, dialog.add, opera_image)
    wait(lambda: names(dialog))
    dialog.files.topLevelItem(1).setSelected(True)
    pick(dialog, dialog.export, tmp_path / "one")
    pick(dialog, dialog.extract, tmp_path)
    wait((tmp_path / "Scores").exists)
    assert read_volume((tmp_path / "one.nvram").read_bytes()).files == (SCORES,)
    assert not (tmp_path / "Quest").exists()


def test_a_wrong_file_is_named_and_the_list_stays(dialog, wait, opera_image, tmp_path):
    pick(dialog, dialog.other, opera_image)
    wait(lambda: names(dialog))
    (tmp_path / "cut.ram").write_bytes(IMAGE[:10])
    pick(dialog, dialog.replace, tmp_path / "cut.ram")
    wait(lambda: dialog.warning_bar.warnings)
    assert "cut.ram is not a 3DO save memory" in dialog.warning_bar.warnings[0]
    assert names(dialog) == ["Quest", "Scores"]


def test_a_running_games_saves_show_as_it_writes_and_change_once_it_is_closed(playing, cores, wait):
    choose(playing, "File", "Manage saves")
    dialog = playing.findChild(SavesDialog)
    wait(dialog.close_game.isVisible)
    with playing.session.playback.game.thread.paused():
        cores[0].save(IMAGE)
    wait(lambda: names(dialog) == ["Quest", "Scores"])
    assert (dialog.export.isEnabled(), dialog.add.isEnabled()) == (True, False)

    dialog.close_game.click()
    wait(dialog.add.isEnabled)
    dialog.files.selectAll()
    dialog.delete.click()
    wait(lambda: names(dialog) == [])
