"""The dialog for all that can be exported or sent, with every option that applies to it."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from qtpy.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLayout, QWidget

from linecut.assistant.stringouts import LONGEST_HANDLE, StringoutOptions
from linecut.exports import Review
from linecut.job import CutOptions, Outputs
from linecut.job.assistant import EACH_SCENE
from linecut.media.renders import MOVIE_SUFFIXES
from linecut.util.own_files import safe_file_name
from linecut_app.panel import dialogs
from linecut_app.panel.assistant.review_fields import ReviewFields
from linecut_app.panel.controls import Number, across, down, label, silently
from linecut_app.panel.models.film import FilmModel
from linecut_app.panel.models.orders import Order, Product
from linecut_app.panel.models.panel_model import PanelModel
from linecut_app.panel.models.transfers import HOSTS

_NTSC = Fraction(1000, 1001)
_RATES = (24 * _NTSC, Fraction(24), Fraction(25), 30 * _NTSC, Fraction(30), Fraction(50), 60 * _NTSC, Fraction(60))
_SIZES = ((1280, 720), (1920, 1080), (2048, 858), (2048, 1080), (3840, 2160), (4096, 2160), (1080, 1920))
_USUAL = "As now"


def _choice(name: str, items: Iterable[tuple[str, Any]] = ()) -> QComboBox:
    """Make a list of texts, each of which stands for a value."""
    box = QComboBox()
    box.setAccessibleName(name)
    _fill(box, items)
    return box


def _fill(box: QComboBox, items: Iterable[tuple[str, Any]]) -> None:
    """Replace the items, and keep the choice if it is among them."""
    text, values = box.currentText(), dict(items)
    with silently(box):
        box.clear()
        box.addItems(list(values))
        box.setCurrentText(text)
    box.values = values  # not as item data, in which the two bindings hand back tuples differently


def _value(box: QComboBox) -> Any:
    return box.values[box.currentText()]


class ExportDialog(QDialog):
    """One for the window, so that its settings stay from one export to the next."""

    def __init__(self, parent: QWidget, panel_model: PanelModel, film: FilmModel) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._panel_model, self._film = panel_model, film
        self._folder: Path | None = None
        self.product = _choice("What", ((each.value, each) for each in Product))
        self.scenes, self.to = _choice("Scenes"), _choice("To")
        self.host = _choice("XML for", ((name, host) for host, name in HOSTS.items()))
        self.on_screen, self.circled = QCheckBox("Only on-screen readings"), QCheckBox("Only circled takes")
        self.by_setup = QCheckBox("A track for each setup")
        self.handles, self.alternates = (
            Number("Handles", 0, LONGEST_HANDLE, 0.25, 60),
            Number("Alternates", 0, 99, 1, 60),
        )
        self.handles.setValue(StringoutOptions.handles)
        self.handles.setSuffix(" s")
        self.alternates.setDecimals(0)
        self.rate = _choice("Frame rate", [(_USUAL, None), *((f"{round(float(r), 3):g}", r) for r in _RATES)])
        self.frame = _choice("Frame size", [(_USUAL, None), *((f"{w}×{h}", (w, h)) for w, h in _SIZES)])
        self.timecode = _choice("Timecode", [(_USUAL, None), ("Drop frame", True), ("Non-drop frame", False)])
        self.movie, self.lut = ReviewFields(), QCheckBox("Apply the viewing LUT")
        self.lut.setChecked(True)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self._lay_out()
        for box in (self.product, self.to):
            box.currentIndexChanged.connect(lambda _: self._show_options())

    def ask(self, product: Product, suffix: str = "", *, every_scene: bool = False) -> None:
        """Ask for the options and the file, and start the export. `suffix` is the kind of file to offer first."""
        self.host.setCurrentText(HOSTS[self._panel_model.new_job.sources.host or "premiere"])
        self.product.setCurrentText(product.value)
        self._show_options()
        if suffix and (_value(self.to) in MOVIE_SUFFIXES) != (suffix in MOVIE_SUFFIXES):
            self.to.setCurrentIndex([*self.to.values.values()].index(suffix))
        if every_scene and not _value(self.scenes):
            self.scenes.setCurrentIndex(1)
        if not self.exec():
            return
        order, to = self._order(), _value(self.to)
        if order.send:
            self._place(order)
            return
        name = safe_file_name(self._film.name_for(order.product, order.every_scene))
        if _value(self.scenes) == EACH_SCENE:
            for folder in dialogs.ask_folder(self.parentWidget()):
                self._write(order, folder / f"{EACH_SCENE}{to}")
        elif path := dialogs.ask_output(
            self.parentWidget(), "Export", name + to, to, self._folder, order.outputs.host, ()
        ):
            self._folder = path.parent
            dialogs.write_or_ask(self.parentWidget(), path, partial(self._write, order))

    def _write(self, order: Order, path: Path, force: bool = False) -> None:
        self._place(replace(order, outputs=replace(order.outputs, files=(path,), force=force)))

    def _place(self, order: Order) -> None:
        transfers = self._panel_model.transfers
        if order.product is not Product.CUT or order.cut != CutOptions():
            self._film.place(order)
        elif order.send:
            transfers.send(order.send)
        else:
            transfers.export(order.outputs.files[0], force=order.outputs.force, settings=order.outputs)

    def _order(self) -> Order:
        """Read the order from the options that apply."""

        def on(box: QCheckBox) -> bool:
            return box.isVisibleTo(self) and box.isChecked()

        product, to = _value(self.product), _value(self.to)
        review = self.movie.review(to) if to in MOVIE_SUFFIXES else Review()
        cut = CutOptions(alternates=round(self.alternates.value()) * self.alternates.isVisibleTo(self))
        if product is not Product.REPORT:
            cut = replace(cut, rate=_value(self.rate), size=_value(self.frame), drop_frame=_value(self.timecode))
        dailies, lut = product is Product.DAILIES, self._panel_model.new_job.sources.lut
        return Order(
            product,
            Outputs((), _value(self.host), lut if on(self.lut) else None, review=review),
            to if to in HOSTS else None,
            bool(_value(self.scenes)),
            StringoutOptions(on(self.on_screen), on(self.circled), on(self.by_setup), dailies, self.handles.value()),
            cut,
        )

    def _lay_out(self) -> None:
        rows: dict[str, QWidget | QLayout] = {
            "What": self.product,
            "Scenes": self.scenes,
            "To": self.to,
            "XML for": self.host,
            "Holds": down(self.on_screen, self.circled, self.by_setup),
            "Handles": across(self.handles, label("around each reading", "quiet"), None),
            "Alternates": across(self.alternates, label("other readings above each line, disabled", "quiet"), None),
            "Frame rate": self.rate,
            "Frame size": self.frame,
            "Timecode": self.timecode,
            **self.movie.rows(),
            "Colour": self.lut,
        }
        self._form, self._rows = QFormLayout(), dict[str, tuple[QWidget, QWidget]]()
        self._form.setVerticalSpacing(0)  # or hidden rows would leave gaps
        for name, field in rows.items():
            holder = QWidget()
            holder.setLayout(down(field, margin=3))
            self._rows[name] = label(name, "quiet"), holder
            self._form.addRow(*self._rows[name])
        self._rows["What"][1].setMinimumWidth(400)
        self.setLayout(down(self._form, self._buttons, margin=12, spacing=12))
        self.layout().setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

    def _show_options(self) -> None:
        product = _value(self.product)
        sending = [(f"Send to {name}", host) for host, name in HOSTS.items() if product is not Product.REPORT]
        _fill(self.to, [*((dialogs.kind_of_file(each), each) for each in product.suffixes), *sending])
        to = _value(self.to)
        scenes: list[tuple[str, object]] = [("This scene", False)] * (product is not Product.FILM)
        scenes += [("Every scene", True)] * (product is not Product.CUT)
        if product.is_timeline and product is not Product.CUT and to not in HOSTS:
            scenes.append(("Every scene, a file for each", EACH_SCENE))
        _fill(self.scenes, scenes)
        movie, strung = to in MOVIE_SUFFIXES, product in (Product.STRINGOUT, Product.DAILIES)
        shown = {
            "Scenes": len(scenes) > 1,
            "XML for": to in (".xml", ".fcpxml") and product.is_timeline,
            "Holds": strung,
            "Handles": product is Product.STRINGOUT,
            "Alternates": product in (Product.CUT, Product.FILM) and not movie and to not in (".srt", ".edl"),
            **dict.fromkeys(("Frame rate", "Frame size", "Timecode"), product is not Product.REPORT),
            "Codec": to == ".mov",
            **dict.fromkeys(("Burn in", "Watermark", "File size"), movie),
            "Colour": (movie or to == ".html") and bool(self._panel_model.new_job.sources.lut),
        }
        for name, widgets in self._rows.items():
            for widget in widgets:
                widget.setVisible(shown.get(name, True))
        self.on_screen.setVisible(product is Product.STRINGOUT)
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Send" if to in HOSTS else "Export…")
