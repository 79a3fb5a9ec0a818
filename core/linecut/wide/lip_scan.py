"""Measures the lips of seated people over short stretches that the scan of the picture only glanced at."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import cv2
import numpy as np

from linecut.faces.heads import EXPRESSION, Head, settle
from linecut.faces.tracking import FACE_PIXELS, image_of
from linecut.footage import Media
from linecut.media.frames import Frame, FrameReader
from linecut.wide.chunks import SAMPLES_A_SECOND, LipChunk, Lips, Stretch
from linecut.wide.picture_scan import frames_at, sample_times


def scan_lips(media: Media, stretches: Sequence[Stretch]) -> LipChunk:
    """Fit the mesh to each face through each stretch. They are in order of time."""
    cv2.setNumThreads(1)
    times = [sample_times(media, Fraction(each.start), Fraction(each.end), SAMPLES_A_SECOND) for each in stretches]
    with FrameReader(media, draft=True) as reader:
        reader.only(time for own in times for time in own)
        return LipChunk(
            tuple(_measure(frames_at(reader, own), each.poses) for each, own in zip(stretches, times, strict=True))
        )


def _measure(frames: Iterable[Frame], poses: np.ndarray) -> Lips:
    heads, times, lips, expressions = [Head(*pose) for pose in poses.tolist()], [], [], []
    lines = FACE_PIXELS / min(head.height for head in heads)
    for frame in frames:
        image = image_of(frame, lines)
        fits = [settle(image, head) for head in heads]
        heads = [fit or head for fit, head in zip(fits, heads, strict=True)]
        times.append(float(frame.time))
        lips.append([fit.lips() if fit else np.nan for fit in fits])
        expressions.append([fit.expression() if fit else np.full(len(EXPRESSION), np.nan) for fit in fits])
    return Lips(np.array(times), np.array(lips, np.float32), np.array(expressions, np.float32))
