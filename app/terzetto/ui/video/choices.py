"""The filters and GPUs that this machine can offer, with their titles."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing

from PySide6.QtCore import QObject, Signal

from terzetto.errors import TerzettoError
from terzetto.ui.settings.scope import translated
from terzetto.video.backends import filters_offered
from terzetto.video.filters import FILTERS
from terzetto.video.settings import Backend


class VideoChoices(QObject):
    gpus_found = Signal()

    def __init__(
        self, backend_in_use: Callable[[], Backend | None], housekeeping: Executor, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._backend_in_use, self._housekeeping = backend_in_use, housekeeping
        self._gpu_names: list[str] | None = None

    def filters(self, wanted: Backend) -> dict[str, str]:
        backend = (self._backend_in_use() or wanted) if wanted == Backend.AUTO else wanted
        return {name: translated(FILTERS[name].title) for name in filters_offered(backend)}

    def gpus(self) -> dict[str, str]:
        """Those known so far. Asking loads every driver, so it is done off the GUI thread."""
        if self._gpu_names is None:
            self._gpu_names = []
            self._housekeeping.submit(self._seek_gpus)
        names = self._gpu_names
        # A name outlasts a change in the devices' order, but cannot tell twins apart.
        return {"": self.tr("Automatic")} | {
            name if names.count(name) == 1 else str(number): name
            for number, name in enumerate(names)
        }

    def _seek_gpus(self) -> None:
        try:
            from terzetto.video.vulkan.instance import Instance

            with closing(Instance()) as instance:
                self._gpu_names = [gpu.name for gpu in instance.gpus()]
        except TerzettoError:  # no loader, or no driver
            return
        self.gpus_found.emit()
