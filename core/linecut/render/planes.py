"""A planar YUV frame as three arrays, whatever its depth and however much colour it keeps."""

from collections.abc import Sequence

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace


def planes_of(frame: av.VideoFrame) -> list[np.ndarray]:
    """Give views of a frame's luma and its two planes of colour."""
    kind = np.uint8 if level_scale(frame) == 1 else np.uint16
    return [np.frombuffer(each, kind).reshape(each.height, -1)[:, : each.width] for each in frame.planes]  # type: ignore[call-overload]


def level_scale(frame: av.VideoFrame) -> int:
    """Give the number by which an 8-bit level is multiplied at the frame's depth."""
    return 1 << (frame.format.components[0].bits - 8)


def blank_frame(size: tuple[int, int], pixels: str) -> av.VideoFrame:
    """Make a video-range Rec. 709 frame whose planes are still to be filled."""
    frame = av.VideoFrame(*size, pixels)
    frame.colorspace, frame.color_range = Colorspace.ITU709, ColorRange.MPEG
    return frame


def frame_of(planes: Sequence[np.ndarray], pixels: str) -> av.VideoFrame:
    """Make a frame from copies of its planes."""
    frame = blank_frame((planes[0].shape[1], planes[0].shape[0]), pixels)
    for target, plane in zip(planes_of(frame), planes, strict=True):
        target[:] = plane
    return frame


def copy_of(frame: av.VideoFrame) -> av.VideoFrame:
    return frame_of(planes_of(frame), frame.format.name)


def part_of(plane: np.ndarray, frame: av.VideoFrame, left: int, top: int, right: int, bottom: int) -> np.ndarray:
    """Give a view of what one of the frame's planes holds of a box, whose edges are even numbers of pixels."""
    down, across = frame.height // plane.shape[0], frame.width // plane.shape[1]
    return plane[top // down : bottom // down, left // across : right // across]
