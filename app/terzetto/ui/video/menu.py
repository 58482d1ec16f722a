"""The Video menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from terzetto.schema import Page
from terzetto.ui.commands import literal
from terzetto.ui.preferences import Preferences
from terzetto.ui.settings.actions import ChoiceMenu, add_switch
from terzetto.ui.settings.menu import SettingsMenu
from terzetto.ui.settings.video_panels import video_panels
from terzetto.ui.video.choices import VideoChoices


class VideoMenu(QMenu):
    def __init__(
        self,
        preferences: Preferences,
        full_screen: QAction,
        settings: SettingsMenu,
        choices: VideoChoices,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self.setTitle(self.tr("&Video"))
        self._preferences, self._settings, self._choices = preferences, settings, choices
        settings.panels += video_panels(choices)
        self.addAction(full_screen)
        self.addSeparator()
        self._filter_menu = self._choice(self.tr("&Filter"), "filter")
        self._choice(self.tr("&Aspect"), "aspect").actions()[-1].triggered.connect(self._adjust)
        self._choice(self.tr("&Deinterlacing"), "deinterlace")
        adjust = self.addAction(self.tr("Ad&just picture…"), self._adjust)
        adjust.setObjectName("adjust-picture")
        self.addSeparator()
        add_switch(self, self.tr("Show frame &rate"), preferences, "overlay", "frame_rate")
        add_switch(self, self.tr("Show frame &times"), preferences, "overlay", "graph")
        self.addSeparator()
        self._choice(self.tr("&Back end"), "backend")
        self._gpu_menu = self._choice(self.tr("&GPU"), "gpu")
        self._choice(self.tr("&Present mode"), "present_mode")
        self.aboutToShow.connect(self._offer_filters)
        self.aboutToShow.connect(self._offer_gpus)
        choices.gpus_found.connect(self._offer_gpus)

    def _choice(self, title: str, key: str) -> ChoiceMenu:
        return ChoiceMenu(self, title, self._preferences, "video", key)

    def _adjust(self) -> None:
        game = self._preferences.game
        has_own = game and any(name == "video" for name, _ in self._preferences.stack.own(game.key))
        self._settings.open(game if has_own else None, Page.VIDEO)

    def _offer_filters(self) -> None:
        self._filter_menu.offer(self._choices.filters(self._preferences.current.video.backend))

    def _offer_gpus(self) -> None:
        self._gpu_menu.offer({key: literal(name) for key, name in self._choices.gpus().items()})
