"""The menus under a right click: all that can be done to the selected lines, or to a shot, in one more click."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from qtpy.QtCore import Qt
from qtpy.QtGui import QAction
from qtpy.QtWidgets import QMenu, QWidget

from linecut.editing import Operation
from linecut.editing import operations as op
from linecut.scene import SIZE_NAMES, Reading
from linecut_app.panel.models.gestures import Gestures
from linecut_app.panel.models.session import Session
from linecut_app.terminal import shortened

Entry = tuple[str, Callable[[], object]]

_OVERLAPS, _HOLDS, _SLIPS = (2, 3, 4, 5, 6, 8, 12), (6, 12, 18, 24, 36, 48), (-6, -2, -1, 1, 2, 6)  # frames


def line_menu(parent: QWidget, session: Session, commands: Sequence[QAction | None]) -> QMenu:
    """Make the menu for the selected lines and words. `commands` go at its end."""
    menu, gestures = _Menu(parent, session), Gestures(session)
    if not (placed := session.placed):
        menu.add([("Restore the line", gestures.toggle_drop)])
        return menu
    readings, people = session.lined_script.readings(session.row), session.scene.characters
    words = shortened(" ".join(placed.line.words[session.words.start : session.words.stop]), 30)

    def of_readings(action: Callable[[Reading], object], among: Iterable[Reading] = readings) -> list[Entry]:
        return [
            (f"{session.lined_script.name(each)}   {session.lined_script.shot(each)}", partial(action, each))
            for each in among
        ]

    if words:
        lifted = placed.lifted.issuperset(session.words)
        menu.add([(f"{'Put back' if lifted else 'Lift'} “{words}”", gestures.strike)])
        if session.words.start:
            menu.add_under("From this word on, use", of_readings(gestures.use_from_word))
    several = len(session.selected_rows) > 1
    if not several:
        menu.add_under("Cut to", [(text, partial(gestures.cut_to, name)) for text, name in _cutaways(session)])
        menu.addSeparator()
        menu.add_under("For these words, use" if len(session.words) > 1 else "Use", of_readings(gestures.use))
        menu.add_under("Picture from", of_readings(gestures.use_picture, (each for each in readings if each.camera)))
        menu.add_under("Sound from", of_readings(gestures.use_sound))
        menu.add_under("Slip", [(f"{frames:+} fr", partial(gestures.slip, frames)) for frames in _SLIPS])
    menu.add_under("Stay on", [(who, partial(gestures.stay_on, who)) for who in people])
    sizes = sorted({each.view.size for each in readings if each.view.size})
    framing: list[Entry] = [("Closer", partial(gestures.reframe, 1)), ("Wider", partial(gestures.reframe, -1))]
    framing += [(SIZE_NAMES[size], partial(gestures.set_size, size)) for size in sizes]
    for text, steps in (("Closer", 1), ("Wider", -1)):
        framing += [
            (f"{text} on {who} from here on", partial(gestures.reframe, steps, who, onward=True)) for who in people
        ]
    menu.add_under("Size", framing)
    if session.current.index:
        menu.add_under("Overlap by", [(f"{frames} fr", partial(gestures.set_pause, -frames)) for frames in _OVERLAPS])
    menu.add_under("Hold longer after", [(f"{frames} fr", partial(gestures.hold_longer, frames)) for frames in _HOLDS])
    for action in (None, *commands):
        menu.addAction(action) if action else menu.addSeparator()
    return menu


def shot_menu(parent: QWidget, session: Session, frame: int) -> QMenu:
    """Make the menu for the shot at that frame of the cut."""
    menu = _Menu(parent, session)

    def doing(text: str, title: str, operation: Operation) -> Entry:
        return text, partial(session.apply, title, operation)

    takes = dict.fromkeys(each.take.name for each in session.lined_script.readings(session.row) if each.camera)
    sources = [*_cutaways(session), *((name, name) for name in takes)]
    menu.add_under("Replace with", [doing(text, "Replace shot", op.ReplaceShot(frame, name)) for text, name in sources])
    menu.add_under("Slip", [doing(f"{frames:+} fr", "Slip shot", op.SlipShot(frame, frames)) for frames in _SLIPS])
    menu.add([doing("Remove this shot", "Remove shot", op.RemoveShot(frame))])
    return menu


def _cutaways(session: Session) -> list[tuple[str, str]]:
    """List the listeners and the inserts, each as it is shown and as an operation names it."""
    listeners = (who for who in session.scene.characters if who != session.current.line.speaker)
    return [
        *((f"{who} listening", who) for who in listeners),
        *((take.name, take.name) for take in session.lined_script.inserts),
    ]


class _Menu(QMenu):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(self, entries: Iterable[Entry], menu: QMenu | None = None) -> None:
        for text, run in entries:
            action = (self if menu is None else menu).addAction(text.replace("&", "&&"))
            action.triggered.connect(lambda _=False, run=run: self._session.attempt(run))

    def add_under(self, title: str, entries: Sequence[Entry]) -> None:
        if entries:
            self.add(entries, self.addMenu(title))
