"""Looking at a settings file."""

from terzetto.settings.file import read_stack


def read_settings(path, game_key=None):
    """The settings that it puts in force, and its mistakes."""
    stack, mistakes = read_stack(path)
    return stack.effective(game_key), mistakes
