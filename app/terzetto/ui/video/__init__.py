"""The widget that shows the game."""

from terzetto.ui.video.view import VideoView

__all__ = ["VideoView"]
