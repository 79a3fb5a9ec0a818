"""Ending a widget's background work when the widget goes."""

import weakref
from collections.abc import Callable

from qtpy.QtCore import QObject


def when_gone(widget: QObject, action: Callable[[], None]) -> None:
    """Once, whether Qt destroys it or Python collects it. `action` must not refer to the widget.

    The signal alone can come in the middle of a collection, when the action's own object is already half emptied.
    """
    finalizer = weakref.finalize(widget, action)
    widget.destroyed.connect(lambda _=None, once=finalizer: once())
