"""Writing a change leaves the rest of the file as the user typed it."""

import re
from random import Random

import pytest

from terzetto.settings.file import read_stack, update_settings
from tests.settings.generated import GAMES, RandomFile, random_changes

CROP, GPU, SLIDERS = ("video", "crop_x"), ("video", "gpu"), ("video", "sliders")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.yaml"


@pytest.mark.parametrize("seed", range(0, 100, 25))
def test_any_change_to_any_file_keeps_its_comments_line_ends_and_encoding(path, seed):
    for random in map(Random, range(seed, seed + 25)):
        file = RandomFile(random)
        path.write_bytes(file.contents)
        for _ in range(3):
            before, mistakes = read_stack(path)
            assert mistakes == []
            changes, game = random_changes(random), random.choice([None, None, *GAMES])
            update_settings(path, changes, game)
            wanted, (after, _) = before.changed(changes, game and game.key), read_stack(path)
            assert after.common == wanted.common
            assert all(after.own(each.key) == wanted.own(each.key) for each in GAMES)
        text = path.read_bytes().decode(file.encoding)
        assert text.startswith(file.bom)
        assert len(set(re.findall(r"\r\n?|\n", text))) <= 1
        assert sorted(re.findall(r"# note \d+, a: b", text)) == sorted(file.comments)


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ('video:\n  gpu: "a"  # b\n', {GPU: "c"}, 'video:\n  gpu: "c"  # b\n'),
        ("video:\n  gpu:  # b\n", {GPU: "no"}, "video:\n  gpu: 'no'  # b\n"),
        ("video:\n  gpu: a  # b\n", {GPU: None}, "video:\n  gpu:  # b\n"),
        ("video:\n    gpu: a\n\n# b\n", {CROP: 1}, "video:\n    gpu: a\n    crop_x: 1\n\n# b\n"),
        ("video:\r\n  gpu: a", {CROP: 1}, "video:\r\n  gpu: a\r\n  crop_x: 1\r\n"),
        ("video:\n  sliders:\n    crt-glow: 1  # b\n", {SLIDERS: None}, "      # b\n"),
        ("video: ~\n", {CROP: 1}, "video:\n  crop_x: 1\n"),
        ("video: {gpu: a?b}\n", {CROP: 1}, "video: {gpu: a?b, crop_x: 1}\n"),
        ("video: {gpu: a, crop_x: 1}\n", {CROP: None}, "video: {gpu: a}\n"),
        ("video: {gpu}\n", {GPU: "a"}, "video: {gpu: a}\n"),
        ("video: !!set {crop_x: 1}", {CROP: 2}, "video: !!set {crop_x: 2}"),
        ("video:\n  ? gpu\n  : a\n", {CROP: 1}, "video:\n  ? gpu\n  : a\n  crop_x: 1\n"),
        ("video: {crop_x: &a 1, crop_y: *a}", {CROP: 2}, "video: {crop_x: 2, crop_y: '1'}"),
        ("video: {crop_y: &a 1, crop_x: *a}", {CROP: 2}, "video: {crop_y: &a 1, crop_x: 2}"),
        ("sound: {muted: Yes}", {("sound", "muted"): True}, "sound: {muted: Yes}"),
        ("video:\n  sliders:\n    crt-glow: 1\n", {SLIDERS: {}}, "video:\n  sliders: {}\n"),
        (
            "video:\n  sliders:\n    CRT_Glow: 1  # b\n",
            {SLIDERS: {"crt-glow": 0.5}},
            "video:\n  sliders:\n    CRT_Glow: 0.5  # b\n",
        ),
    ],
)
def test_a_change_is_written_in_the_files_own_style(path, before, changes, after):
    path.write_bytes(before.encode())
    update_settings(path, changes)
    assert path.read_bytes() == after.encode()
