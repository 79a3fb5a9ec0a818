"""Finding someone in the foreground by their outline, which never keeps quite still.

This stands in for the person detector, but only with a locked-off camera: with any other, the picture changes on both
sides of the actor.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from linecut.faces.heads import Head
from linecut.faces.quality import CHANGED

QUIET, BUSY = 0.1, 0.5  # shares of the rows beside the head, on its two sides
HEAD_REACH, BODY_REACH = 1.5, 2.6  # face heights on each side that a person may fill, gestures included
LEAST_ROOM = 0.05  # frame heights beyond that, without which a side cannot show that the camera is still
SMALLEST = 0.1  # frame heights: in a wider shot, what moves is the room


def has_moving_outline(before: np.ndarray, after: np.ndarray, heads: Sequence[Head]) -> bool:
    """Tell whether something tall moved on just one side of the first head, between two small grey frames.

    `heads` are those of both frames.
    """
    lines, columns = after.shape
    if not heads or heads[0].height < SMALLEST:
        return False
    if min(heads[0].x, columns / lines - heads[0].x) < HEAD_REACH * heads[0].height + LEAST_ROOM:
        return False
    difference = abs(cv2.blur(after.astype(np.float32) - before, (3, 3)))
    changed = difference > max(CHANGED * np.ptp(after), 4 * np.median(difference), 2)
    x, y = (np.arange(columns) + 0.5) / lines, (np.arange(lines)[:, None] + 0.5) / lines
    for head in heads:
        changed &= abs(x - head.x) > head.height * np.where(y < head.y + head.height / 2, HEAD_REACH, BODY_REACH)
    subject = heads[0]
    beside = changed[abs(y[:, 0] - subject.y) < max(subject.height, 0.2)]
    quiet, busy = sorted((beside[:, side].sum(axis=1) >= 2).mean() for side in (x < subject.x, x > subject.x))
    return bool(busy > BUSY and quiet < QUIET)
