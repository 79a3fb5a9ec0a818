"""Which readings of a long line can show its listener, while another is heard."""

import numpy as np

from linecut.cutting.candidates import Candidates
from linecut.cutting.choices import Choices
from linecut.cutting.phrases import SHORTEST_SPEECH, reaction_windows


class Listeners:
    def __init__(self, grid: Candidates) -> None:
        self._grid = grid
        self.long_lines = long = np.flatnonzero((grid.seconds >= SHORTEST_SPEECH).any(1))
        # (3, L): when a line's first reaction starts, when its last ends, and its longest, as shares of the speech.
        self.shares = np.zeros((3, len(grid.rows)))
        for line in long.tolist():
            self.shares[:, line] = _window_shares(grid, line)
        speaks = grid.filmed & grid.clips.speaker_visible & (grid.seconds >= SHORTEST_SPEECH) & grid.alone
        listens = grid.filmed & ~grid.may_show_speaker & grid.alone
        needed = grid.seconds * self.shares[2, :, None]
        # Long lines by speakers by listeners: the listener's shot has someone else in it, silent for long enough.
        self.able = speaks[long, :, None] & listens[long, None, :] & (needed[long, :, None] <= grid.seconds[long, None])

    def offered(self, usable: np.ndarray, choices: Choices) -> np.ndarray:
        """Those of `able` that may be used."""
        return self.able & usable[self.long_lines, None, :]


def _window_shares(grid: Candidates, line: int) -> np.ndarray:
    long = np.flatnonzero(grid.seconds[line] >= SHORTEST_SPEECH)
    typical = grid.reading(line, long[np.argsort(grid.seconds[line, long])[len(long) // 2]])
    windows = np.array(reaction_windows(typical, grid.scene.lines[line].text)) - typical.start
    return np.array([windows[0, 0], windows[-1, 1], np.diff(windows).max()]) / (typical.end - typical.start)
