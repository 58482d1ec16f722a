def test_a_state_is_saved_loaded_and_undone(paused, cores):
    core = cores[0]
    assert not paused.session.commands["undo-load"].enabled()
    paused.run("previous-slot")
    assert paused.told[-1] == "Slot 10: empty"
    core.since_reset = 100
    paused.run("save-state")
    assert paused.told[-1] == "Saved to slot 10"
    core.since_reset = 200
    paused.run("load-state")
    assert core.since_reset == 100
    paused.run("undo-load")
    assert (paused.told[-1], core.since_reset) == ("Back to before the load", 200)


def test_an_empty_slot_is_named(paused):
    paused.run("load-state")
    assert paused.warnings == ["Slot 1 is empty."]
    assert "Loaded slot 1" not in paused.told
