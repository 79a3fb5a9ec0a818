"""Faults of the picture: soft focus, and the camera's own motion or stillness."""

from collections.abc import Sequence

import cv2
import numpy as np

from linecut.faces.heads import Head
from linecut.faces.images import cut_square, grey

JUDGED_LINES = 540  # focus is judged as on a picture this tall
SHARP, BLURRED = 1.15, 2.5  # edge widths in pixels that count as in focus, and as far out
STEADY, UNUSABLE = 0.001, 0.02  # frame heights by which a camera leaves a smooth path
CHANGED = 0.02  # of the frame's contrast
SPECK = 9  # pixels of a small frame; the head of someone far off has more
LEAST_SCENERY = 0.15  # of the frame, to show that the camera is still


def softness(image: np.ndarray, head: Head | None = None) -> float:
    """Rate blur from 0 to 1, by the width of the strongest edges of a face, or of the middle of the frame."""
    x, y, side = (head.x, head.y, 0.9 * head.height) if head else (image.shape[1] / len(image) / 2, 0.5, 0.6)
    pixels = int(np.clip(side * min(len(image), JUDGED_LINES), 16, 80 if head else 200))
    patch = grey(cut_square(image, x, y, side, pixels)).astype(np.float32)

    def steepest(sigma: float) -> float:
        smooth = cv2.GaussianBlur(patch, (0, 0), sigma)
        slopes = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
        return float(np.partition(slopes, -slopes.size // 50, axis=None)[-slopes.size // 50 :].mean())

    # An edge of width w, blurred by s, has a slope in proportion to 1 / sqrt(w² + s²).
    fine, coarse = 0.7, 2.0
    slope = steepest(coarse)
    if slope < 2:
        return 0.0  # nothing to focus on
    ratio = max((steepest(fine) / slope) ** 2, 1.01)
    width = np.sqrt(max(coarse**2 - ratio * fine**2, 0) / (ratio - 1))
    return float(np.clip((width - SHARP) / (BLURRED - SHARP), 0, 1))


def _scenery(frame: np.ndarray, heads: Sequence[Head]) -> np.ndarray:
    """Mask a small grey frame: 0 on the heads and the bodies under them, and 255 elsewhere."""
    lines = len(frame)
    scenery = np.full_like(frame, 255)
    for head in heads:
        x, y, height = np.array([head.x, head.y, head.height]) * lines
        cv2.rectangle(scenery, (int(x - 1.1 * height), int(y - 1.4 * height)), (int(x + 1.1 * height), lines), 0, -1)
        cv2.rectangle(scenery, (int(x - 2.2 * height), int(y + 0.4 * height)), (int(x + 2.2 * height), lines), 0, -1)
    return scenery


def is_unchanged(before: np.ndarray, after: np.ndarray, heads: Sequence[Head]) -> bool:
    """Tell whether only these people have moved between two small grey frames: not the camera, nor anyone else."""
    scenery = _scenery(before, heads) > 0
    difference = abs(cv2.blur(after.astype(np.float32) - before, (3, 3)))[scenery]
    return scenery.mean() > LEAST_SCENERY and np.count_nonzero(difference > max(CHANGED * np.ptp(after), 2)) < SPECK


def camera_motion(before: np.ndarray, after: np.ndarray, heads: Sequence[Head]) -> np.ndarray:
    """Measure how far the set moved between two small grey frames, in frame heights. People are left out."""
    lines = len(before)
    corners = cv2.goodFeaturesToTrack(before, 30, 0.03, lines / 20, mask=_scenery(before, heads))
    if corners is None:
        return np.zeros(2)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(15, 15))
    shifts = (moved - corners)[found.ravel() == 1, 0]
    return np.median(shifts, axis=0) / lines if len(shifts) >= 3 else np.zeros(2)


def shake(times: np.ndarray, path: np.ndarray) -> float:
    """Rate camera shake from 0 to 1, by how far the camera's path through a burst strays from an even pan."""
    if len(times) < 3:
        return 0.0
    even = np.column_stack([times - times[0], np.ones(len(times))])
    stray = np.linalg.norm(path - even @ np.linalg.lstsq(even, path, rcond=None)[0]) / np.sqrt(len(times) - 2)
    return float(np.clip(np.log(max(stray, STEADY) / STEADY) / np.log(UNUSABLE / STEADY), 0, 1))
