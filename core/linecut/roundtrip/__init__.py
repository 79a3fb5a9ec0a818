"""An editor's changed timeline comes back, and what they did not touch is cut again.

Call `remember(project, edit)` for each cut that goes to a host, and give `recut` the same project.
"""

from linecut.roundtrip.recut_timeline import recut
from linecut.roundtrip.sent_cuts import remember
from linecut.scene import footage_of

__all__ = ["footage_of", "recut", "remember"]
