import pytest

from terzetto.video.filters import FILTERS
from terzetto.video.geometry import Size
from terzetto.video.passes import PALETTE, Filter, Format, Input, Pass, Slider
from terzetto.video.plan import plan_frame
from terzetto.video.settings import VideoSettings


@pytest.fixture(autouse=True)
def three_passes(monkeypatch):
    passes = (
        Pass("a", scale=(2, 0.5), format=Format.RGBA16F, name="first"),
        Pass("b", (Input(), Input("table.png")), scale=(None, 1)),
        Pass("c", (Input("first"), Input(), Input(PALETTE))),
    )
    sliders = (Slider("glow", "Glow", 0.25), Slider("mask", "Mask", 0.5))
    monkeypatch.setitem(FILTERS, "three", Filter("three", "Three", passes, sliders))


def plan(**choices):
    return plan_frame(Size(320, 240), Size(1920, 1080), VideoSettings(filter="three", **choices))


def test_each_step_is_sized_from_the_source_or_the_viewport():
    assert [step.size for step in plan().steps] == [
        (320, 240),
        (640, 120),
        (1440, 240),
        (1440, 1080),
    ]


def test_inputs_name_earlier_steps_and_tables():
    _, first, second, last = plan().steps

    assert [read.texture for read in first.inputs] == [PALETTE]
    assert [read.texture for read in last.inputs] == ["first", second.name, PALETTE]
    assert last.input_size == first.size
    assert plan().tables == {"table.png"}


def test_sliders_take_their_defaults_and_stay_in_range():
    assert plan(sliders={"mask": 7, "another filter's": 1}).steps[-1].sliders == (0.25, 1)
