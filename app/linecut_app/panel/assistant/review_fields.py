"""The fields that make a movie a review copy, and a dialog of only those."""

from qtpy.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLayout, QLineEdit, QWidget

from linecut.render.codecs import CODECS
from linecut.timelines.review import LONGEST_WATERMARK, BurnIn, Review
from linecut_app.panel.controls import across, down, label

_BURN_INS: dict[BurnIn, str] = {
    "timecode": "Timecode",
    "source": "Source timecode",
    "take": "Scene and take",
    "version": "Version",
}


class ReviewFields:
    def __init__(self) -> None:
        self.codec, self.watermark = QComboBox(), QLineEdit()
        self.codec.setAccessibleName("Codec")
        self.codec.addItems([codec.title for codec in CODECS.values()])
        self.codec.setCurrentText(CODECS["prores"].title)
        self.watermark.setAccessibleName("Watermark")
        self.watermark.setMaxLength(LONGEST_WATERMARK)
        self.burn_ins = {name: QCheckBox(text) for name, text in _BURN_INS.items()}
        self.small = QCheckBox("Smaller, but slower to make")
        self.small.setToolTip("Encode every frame of an H.264 movie, and copy none from the camera's files.")

    def rows(self) -> dict[str, QWidget | QLayout]:
        """Lay the fields out, by their labels."""
        boxes = list(self.burn_ins.values())
        burn_ins = across(down(*boxes[:2]), down(*boxes[2:]), None, spacing=16)
        return {"Codec": self.codec, "Burn in": burn_ins, "Watermark": self.watermark, "File size": self.small}

    def review(self, suffix: str) -> Review:
        """Read the fields for a movie of that kind."""
        codec = list(CODECS)[self.codec.currentIndex()] if suffix == ".mov" else None
        ticked = tuple(name for name, box in self.burn_ins.items() if box.isChecked())
        return Review(ticked, self.watermark.text(), codec, self.small.isChecked())


class ReviewDialog(QDialog):
    """Its settings stay from one movie to the next."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Movie")
        self.fields, self._form = ReviewFields(), QFormLayout()
        for name, field in self.fields.rows().items():
            self._form.addRow(label(name, "quiet"), field)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(down(self._form, buttons, margin=12, spacing=12))

    def ask(self, suffix: str) -> Review | None:
        """Ask how to make a movie of that kind. Gives None if the editor cancels."""
        for widget in (self.fields.codec, self._form.labelForField(self.fields.codec)):
            widget.setVisible(suffix == ".mov")
        return self.fields.review(suffix) if self.exec() else None
