import os
import subprocess
import sys

SCRIPT = """
import linecache, sys, terzetto.cli.main as m
status = m.main()
print(*sys.modules)
print(*linecache.cache)
sys.exit(status)
"""
OPENED_LATER = (
    *("cheats.dialog", "inspector.dialog", "manual", "presets.dialog", "saves.dialog"),
    *("settings.dialog", "settings.pages"),
)
NOT_NEEDED = ("html", "llvmlite.binding", "numpy.ma", "PIL.ImageDraw")


def test_playing_holds_no_dialog_library_or_source_that_it_does_not_use(tmp_path):
    flags = "--demo", "--frames=1", "--gl-backend=software", f"--data-dir={tmp_path}"
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "SDL_AUDIODRIVER": "dummy"}

    said = subprocess.check_output([sys.executable, "-c", SCRIPT, *flags], env=environment)

    modules, sources = said.decode().splitlines()[-2:]
    imported = set(modules.split())
    assert "terzetto.ui.dialogs" in imported
    assert not imported & {*NOT_NEEDED, *(f"terzetto.ui.{name}" for name in OPENED_LATER)}
    assert "main_window.py" not in sources
