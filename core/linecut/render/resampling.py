"""Scales a part of a plane whose edges lie between pixels."""

import math

import numpy as np

Box = tuple[float, float, float, float]  # left, top, right and bottom, in pixels

_MARGIN = 8  # pixels round the part: as far as the two filters reach when it is at most halved
_MOST_ENLARGED = 16  # times, past which that margin would be most of the work


def resampled(plane: np.ndarray, box: Box, size: tuple[int, int]) -> np.ndarray:
    """Scale a box of a uint8 or uint16 plane to `size`, which should be at least half as large.

    OpenCV scales several times as fast as Pillow, or its own `warpAffine`, but only from a whole pixel and without
    smoothing. So one filter first moves the plane by the fraction, and takes out detail that is too fine to keep.
    """
    import cv2  # which has a Qt of its own, and so stays out of the panel's process

    (columns, across, left, x_step), (rows, down, top, y_step) = (
        _axis(box[axis], box[axis + 2], size[axis]) for axis in (0, 1)
    )
    if min(x_step, y_step) < 1 / _MOST_ENLARGED:
        matrix = np.array([[x_step, 0, box[0] + x_step / 2 - 0.5], [0, y_step, box[1] + y_step / 2 - 0.5]])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(plane, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    height, width = plane.shape
    part = plane[max(rows.start, 0) : rows.stop, max(columns.start, 0) : columns.stop]
    beyond = [max(0, each) for each in (-rows.start, rows.stop - height, -columns.start, columns.stop - width)]
    if any(beyond):
        part = np.pad(part, (beyond[:2], beyond[2:]), "edge")
    moved = cv2.sepFilter2D(part, -1, across, down)
    scaled = cv2.resize(moved, None, fx=1 / x_step, fy=1 / y_step, interpolation=cv2.INTER_CUBIC)
    return scaled[top : top + size[1], left : left + size[0]]


def _axis(start: float, end: float, length: int) -> tuple[range, np.ndarray, int, float]:
    """Give the pixels to read, the filter, the scaled pixels to drop at the start, and the pixels read for each."""
    step = max((end - start) / length, 1e-9)
    dropped = math.ceil(_MARGIN / step)
    first, fraction = divmod(start - dropped * step + 0.5, 1)
    width = max(step, 1)
    reach = max(3, 2 * width)
    distance = np.arange(-round(reach), round(reach) + 1) - (fraction - 0.5)
    lanczos = np.sinc(distance / width) * np.sinc(distance / reach) * (abs(distance) < reach)
    return range(int(first), math.ceil(end) + _MARGIN), (lanczos / lanczos.sum()).astype(np.float32), dropped, step
