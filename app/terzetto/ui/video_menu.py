"""The Video menu."""

from concurrent.futures import Executor
from contextlib import closing

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from terzetto.errors import TerzettoError
from terzetto.ui.picture_dialog import PictureDialog
from terzetto.ui.preferences import Preferences
from terzetto.ui.setting_actions import ChoiceMenu, add_switch
from terzetto.video.filters import FILTERS
from terzetto.video.settings import Aspect, Backend, Deinterlace, PresentMode


class VideoMenu(QMenu):
    _gpus_found = Signal(list)

    def __init__(
        self,
        preferences: Preferences,
        full_screen: QAction,
        housekeeping: Executor,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self.setTitle(self.tr("&Video"))
        self._preferences, self._housekeeping, self._window = preferences, housekeeping, window
        self._dialog: PictureDialog | None = None
        self._gpus_sought = False
        self.addAction(full_screen)
        self.addSeparator()
        self._add_picture_choices()
        self.addSeparator()
        add_switch(self, self.tr("Show frame &rate"), preferences, "overlay", "frame_rate")
        add_switch(self, self.tr("Show frame &times"), preferences, "overlay", "graph")
        self.addSeparator()
        self._add_device_choices()

    def _choice(self, title: str, key: str) -> ChoiceMenu:
        return ChoiceMenu(self, title, self._preferences, "video", key)

    def _add_picture_choices(self) -> None:
        self._choice(self.tr("&Filter"), "filter").offer(
            {name: self.tr(each.title) for name, each in FILTERS.items()}
        )
        aspect = self._choice(self.tr("&Aspect"), "aspect")
        aspect.offer(
            {
                Aspect.FOUR_THREE: self.tr("&4:3, as on a television"),
                Aspect.INTEGER: self.tr("&Whole multiples"),
                Aspect.STRETCH: self.tr("&Stretch to the window"),
                Aspect.CUSTOM: self.tr("&Custom…"),
            }
        )
        aspect.actions()[-1].triggered.connect(self._adjust)
        self._choice(self.tr("&Deinterlacing"), "deinterlace").offer(
            {
                Deinterlace.WEAVE: self.tr("&Weave: sharpest"),
                Deinterlace.BOB: self.tr("&Bob: smoothest motion"),
                Deinterlace.BLEND: self.tr("B&lend: no flicker"),
            }
        )
        self.addAction(self.tr("Ad&just picture…"), self._adjust)

    def _add_device_choices(self) -> None:
        self._choice(self.tr("&Back end"), "backend").offer(
            {
                Backend.AUTO: self.tr("&Automatic"),
                Backend.VULKAN: self.tr("&Vulkan"),
                Backend.OPENGL: self.tr("&OpenGL"),
                Backend.SOFTWARE: self.tr("&Software"),
            }
        )
        self._gpu_menu = self._choice(self.tr("&GPU"), "gpu")
        self._gpu_menu.offer({"": self.tr("&Automatic")})
        self._gpus_found.connect(self._offer_gpus)
        self.aboutToShow.connect(self._seek_gpus)
        self._choice(self.tr("&Present mode"), "present_mode").offer(
            {
                PresentMode.FIFO: self.tr("&FIFO: wait for the display"),
                PresentMode.MAILBOX: self.tr("&Mailbox: less delay"),
                PresentMode.IMMEDIATE: self.tr("&Immediate: least delay, may tear"),
            }
        )

    def _adjust(self) -> None:
        self._dialog = self._dialog or PictureDialog(self._preferences, self._window)
        self._dialog.show()
        self._dialog.activateWindow()

    def _seek_gpus(self) -> None:
        """Asking loads every driver, so it is done on demand and off the GUI thread."""
        if not self._gpus_sought:
            self._gpus_sought = True
            self._housekeeping.submit(lambda: self._gpus_found.emit(_gpu_names()))

    def _offer_gpus(self, names: list[str]) -> None:
        # A name outlasts a change in the devices' order, but cannot tell twins apart.
        self._gpu_menu.offer(
            {
                name if names.count(name) == 1 else str(number): name.replace("&", "&&")
                for number, name in enumerate(names)
            }
        )


def _gpu_names() -> list[str]:
    try:
        from terzetto.video.vulkan.instance import Instance

        with closing(Instance()) as instance:
            return [gpu.name for gpu in instance.gpus()]
    except TerzettoError:  # no loader, or no driver
        return []
