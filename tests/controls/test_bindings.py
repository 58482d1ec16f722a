from dataclasses import replace

from terzetto.controls.bindings import Bindings, Target
from terzetto.controls.inputs import parse_chords
from terzetto.controls.settings import BindingSettings, Control
from tests.support.pads import HOTKEYS

A, B, PAUSE = Target("player1", "a"), Target("player1", "b"), Target("hotkeys", "pause")
SECOND_A = Target("player2", "a")


def after(*choices):
    chosen = BindingSettings()
    for target, name in choices:
        chosen = replace(chosen, **Bindings(chosen, HOTKEYS).rebound(target, (name,)))
    return Bindings(chosen, HOTKEYS).chords


def test_no_default_is_lost_to_another():
    chords = after()
    assert all(chords["hotkeys", name] == parse_chords(keys) for name, keys in HOTKEYS.items())
    assert all(len(chords["player1", control]) == 2 for control in Control)


def test_a_new_key_replaces_the_key_and_keeps_the_pad_button():
    assert after((A, "Q"))[A] == (("Q",), ("Pad West",))


def test_a_key_is_taken_from_whatever_had_it():
    assert after((A, "Space"))[PAUSE] == (("Pause",),)
    assert after((PAUSE, "Z"))[A] == (("Pad West",),)
    assert after((A, "Q"), (SECOND_A, "Q"))[A] == (("Pad West",),)
    assert after((SECOND_A, "Q"), (A, "Q"))[SECOND_A] == (("Pad West",),)


def test_a_pad_button_is_taken_only_on_that_players_pad_unless_by_a_hotkey():
    chords = after((B, "Pad West"))
    assert (chords[A], chords[SECOND_A]) == ((("Z",),), (("Pad West",),))
    assert after((PAUSE, "Pad West"))[SECOND_A] == ()


def test_a_command_may_be_spelled_loosely_and_an_unknown_one_is_named():
    bindings = Bindings(BindingSettings(hotkeys={"Save_State": "F3", "explode": "F4"}), HOTKEYS)
    assert bindings.chords["hotkeys", "save-state"] == (("F3",),)
    assert bindings.unknown_commands == ["explode"]
