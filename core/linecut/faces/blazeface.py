"""MediaPipe's face detector, which comes inside its package. It sees small squares, so a frame is searched in tiles."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from linecut.faces.heads import Head, Window
from linecut.faces.images import cut_square, with_contrast
from linecut.faces.mediapipe_import import FaceDetection

PIXELS = 192
BOX_TO_HEIGHT = 0.86  # brow to chin, as a share of the detector's box
SCORES = (0.4, 0.65, 0.95)  # the detector's own, that count as 0, 0.5 and 1


class BlazeFace:
    def __init__(self) -> None:
        self._graph = FaceDetection(model_selection=1, min_detection_confidence=SCORES[0])

    def in_frame(self, image: np.ndarray, side: float) -> list[Head]:
        aspect = image.shape[1] / len(image)
        windows = _tiles(aspect, side) if side < 1 else [(aspect / 2, 0.5, max(aspect, 1) * side)]
        return [head for window in windows for head in self.in_window(image, window)]

    def in_window(self, image: np.ndarray, window: Window) -> Iterator[Head]:
        x, y, side = window
        for found in self._graph.process(with_contrast(cut_square(image, *window, PIXELS))).detections or ():
            box = found.location_data.relative_bounding_box
            eye, other_eye, nose, mouth, ear, other_ear = (
                np.array([point.x, point.y]) for point in found.location_data.relative_keypoints
            )
            down = mouth - (eye + other_eye) / 2
            turn = (nose[0] - (ear[0] + other_ear[0]) / 2) / (0.6 * box.height)
            yield Head(
                x + side * (box.xmin + box.width / 2 - 0.5),
                y + side * (box.ymin + box.height * 0.55 - 0.5),
                side * box.height * BOX_TO_HEIGHT,
                yaw=float(np.degrees(np.arcsin(np.clip(turn, -1, 1)))),
                roll=float(np.degrees(np.arctan2(-down[0], down[1]))),
                score=float(np.interp(found.score[0], SCORES, (0, 0.5, 1))),
            )


def _tiles(aspect: float, side: float) -> list[Window]:
    """Cover the frame with squares that overlap by more than any face that needs them."""

    def centres(length: float) -> np.ndarray:
        count = int(np.ceil((length - side) / (0.82 * side))) + 1
        return np.linspace(side / 2, length - side / 2, count) if count > 1 else np.array([length / 2])

    return [(x, y, side) for x, y in product(centres(aspect), centres(1))]
