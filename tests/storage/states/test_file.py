import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terzetto import Console, TerzettoError
from terzetto.cli.main import main
from terzetto.disc import open_disc
from terzetto.disc.identity import content_key
from terzetto.storage.states.file import Label, pack_state, read_label, read_state
from terzetto.storage.states.store import StateStore

SAMPLES = Path(__file__).with_name("states-1")
DISC = SAMPLES / "counter.iso"
LABEL = Label("game", "disc", Path("/games/caf\udce9.iso"), 1e9, b"no PNG")


@pytest.mark.parametrize("name", ["bare.state", "slot-1.state"])
def test_a_state_of_version_1_goes_on_to_its_pictures_and_sound(name):
    console = Console(DISC)
    console.load_state(read_state(SAMPLES / name))
    fields = [console.run_field() for _ in range(10)]

    assert [field.picture.pixels[0, 0] for field in fields] == list(range(49, 59))
    assert np.array_equal(fields[-1].picture.pixels[1::2].ravel(), np.arange(320 * 120))
    sound = np.concatenate([field.audio for field in fields])
    sawtooth = (26_624 + 256 * np.arange(len(sound))).astype(np.int16)
    assert len(sound) == pytest.approx(7357, abs=3)
    assert (sound == sawtooth[:, None]).all()


def test_a_label_of_version_1_is_read():
    slot = StateStore(SAMPLES).slots()[1]
    assert (slot.saved_at, slot.disc_name) == (1_800_000_000, "counter")
    assert slot.thumbnail.shape == (120, 160, 3)
    with open_disc(DISC) as disc:
        assert read_label(SAMPLES / "slot-1.state").disc_key == content_key(disc)


def test_slots_and_the_run_command_read_each_others_files(tmp_path):
    store = StateStore(tmp_path)
    shutil.copy(SAMPLES / "slot-1.state", store.path(1))
    states = [f"--state-in={store.path(1)}", f"--state-out={store.path(2)}"]
    assert main(["run", str(DISC), "--frames=5", *states]) == 0

    console = Console(DISC)
    console.load_state(store.read(2)[0])
    assert console.run_field().picture.pixels[0, 0] == 54
    assert store.slots()[2].saved_at


@settings(derandomize=True, max_examples=150, deadline=None)
@given(place=st.integers(0, 200), junk=st.binary(max_size=3), cut=st.integers(0, 3))
def test_damage_gives_the_true_state_or_a_sentence(tmp_path_factory, place, junk, cut):
    store, state = StateStore(tmp_path_factory.getbasetemp()), bytes(range(50))
    packed = pack_state(state, LABEL)
    store.path(1).write_bytes(packed[:place] + junk + packed[place + cut :])
    assert store.slots()[1].saved_at is not None
    try:
        assert store.read(1)[0] == state
    except TerzettoError as error:
        assert "damaged" in str(error)
