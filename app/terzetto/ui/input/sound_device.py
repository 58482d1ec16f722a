"""The list of sound devices in the settings dialog."""

from PySide6.QtGui import QShowEvent

from terzetto.emulation.sound import output_names
from terzetto.session.session import Session
from terzetto.settings.sections import SETTINGS
from terzetto.ui.settings.editors import Choice, Link
from terzetto.ui.settings.scope import Scope
from terzetto.ui.signals import while_alive

SOUND_DEVICE = ("sound", "device")


class SoundDeviceChoice(Choice):
    """The devices are looked for whenever it comes into view."""

    def __init__(self, session: Session, scope: Scope) -> None:
        super().__init__(Link(scope, SETTINGS[SOUND_DEVICE]))
        self._session, self._default = session, self.itemText(0)

    def showEvent(self, event: QShowEvent) -> None:
        search = self._session.worker.submit(output_names)
        self._session.messenger.when_done(search, while_alive(self, self._list))
        super().showEvent(event)

    def _list(self, names: list[str]) -> None:
        self.offer({"": self._default} | {name: name for name in names})
