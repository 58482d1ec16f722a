"""The video settings that are numbers. Each change shows at once, beside the running game."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QLabel,
    QLayout,
    QSlider,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from terzetto.ui.preferences import Preferences
from terzetto.video.filters import FILTERS
from terzetto.video.passes import Slider
from terzetto.video.settings import MAX_CROP, NARROWEST_ASPECT, WIDEST_ASPECT, Aspect, VideoSettings

SLIDER_STEPS = 100
SLIDER_WIDTH = 220
Standard = QDialogButtonBox.StandardButton


class PictureDialog(QDialog):
    def __init__(self, preferences: Preferences, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Adjust picture"))
        self._preferences = preferences
        self._filter_box = QGroupBox()
        self._filter_form = QFormLayout(self._filter_box)
        self._shown_filter = ""
        buttons = QDialogButtonBox(Standard.RestoreDefaults | Standard.Close)
        buttons.button(Standard.RestoreDefaults).clicked.connect(self._restore_defaults)
        buttons.button(Standard.Close).setDefault(True)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        for widget in (self._filter_box, self._frame_box(), buttons):
            layout.addWidget(widget)
        preferences.changed.connect(self._follow_filter)
        self._follow_filter()

    @property
    def _video(self) -> VideoSettings:
        return self._preferences.current.video

    def _frame_box(self) -> QGroupBox:
        box = QGroupBox(self.tr("Frame"))
        form = QFormLayout(box)
        self._crops = [self._crop_spinner("crop_x"), self._crop_spinner("crop_y")]
        _add_row(form, self.tr("Crop left and right"), self._crops[0])
        _add_row(form, self.tr("Crop top and bottom"), self._crops[1])
        ratio = QDoubleSpinBox(suffix=" : 1", decimals=3, singleStep=0.05)
        ratio.setKeyboardTracking(False)
        ratio.setRange(NARROWEST_ASPECT, WIDEST_ASPECT)
        ratio.setValue(self._video.custom_aspect)
        ratio.valueChanged.connect(self._set_custom_aspect)
        _add_row(form, self.tr("Custom aspect"), ratio)
        return box

    def _crop_spinner(self, key: str) -> QSpinBox:
        spinner = QSpinBox(suffix=self.tr(" pixels"), maximum=MAX_CROP)
        spinner.setValue(getattr(self._video, key))
        spinner.valueChanged.connect(lambda crop: self._preferences.change("video", **{key: crop}))
        return spinner

    def _set_custom_aspect(self, ratio: float) -> None:
        self._preferences.change("video", aspect=Aspect.CUSTOM, custom_aspect=ratio)

    def _follow_filter(self) -> None:
        if self._video.filter != self._shown_filter:
            self._show_sliders()

    def _show_sliders(self) -> None:
        chosen = FILTERS[self._video.filter]
        self._shown_filter = chosen.name
        self._filter_box.setTitle(self.tr("Filter: {0}").format(self.tr(chosen.title)))
        while self._filter_form.rowCount():
            self._filter_form.removeRow(0)
        for slider in chosen.sliders:
            _add_row(self._filter_form, self.tr(slider.title), self._slider_widget(slider))
        if not chosen.sliders:
            self._filter_form.addRow(QLabel(self.tr("This filter has nothing to adjust.")))

    def _slider_widget(self, slider: Slider) -> QSlider:
        value = self._video.sliders.get(slider.name, slider.default)
        widget = QSlider(Qt.Orientation.Horizontal)
        widget.setMaximum(SLIDER_STEPS)
        widget.setMinimumWidth(SLIDER_WIDTH)
        widget.setValue(round((value - slider.minimum) / _step_size(slider)))
        widget.valueChanged.connect(partial(self._set_slider, slider))
        return widget

    def _set_slider(self, slider: Slider, steps: int) -> None:
        value = round(slider.minimum + steps * _step_size(slider), 6)
        self._preferences.change("video", sliders=self._video.sliders | {slider.name: value})

    def _restore_defaults(self) -> None:
        own = {slider.name for slider in FILTERS[self._video.filter].sliders}
        others = {name: value for name, value in self._video.sliders.items() if name not in own}
        self._preferences.change("video", sliders=others)
        self._show_sliders()
        for spinner in self._crops:
            spinner.setValue(0)


def _step_size(slider: Slider) -> float:
    return (slider.maximum - slider.minimum) / SLIDER_STEPS


def _add_row(form: QFormLayout, title: str, widget: QWidget) -> None:
    widget.setAccessibleName(title)
    form.addRow(title, widget)
