"""Draws timecodes, names and a watermark over the frames of a review copy."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from linecut.edit import Edit, PictureEvent
from linecut.media.renders import is_render
from linecut.render.fonts import fixed_font, font_for
from linecut.render.planes import copy_of, level_scale, part_of, planes_of
from linecut.timelines.layout import source_time, start_timecode, visible
from linecut.timelines.names import file_name, one_line
from linecut.timelines.reels import later
from linecut.timelines.review import Review

LETTER_HEIGHT = 1 / 28  # of the frame's height, or of a 16:9 frame's that is as wide
MARGIN = 0.6  # letter heights
WATERMARK_WIDTH, WATERMARK_HEIGHT = 0.8, 1 / 7  # the most of the frame that it takes
WATERMARK_OPACITY = 0.3
_BLACK, _WHITE, _NO_COLOUR = 16, 235, 128  # in video-range YUV


class BurnIns:
    """The version is at the top left, the take at the top right, the source below left and the timecode below right."""

    def __init__(self, edit: Edit, review: Review, size: tuple[int, int]) -> None:
        self._edit, self._wanted, self._size = edit, review.burn_ins, size
        self._letter = max(8, round(LETTER_HEIGHT * min(size[1], size[0] * 9 / 16)))
        self._margin = 2 * round(MARGIN * self._letter / 2)
        self._watermark = _watermark(one_line(review.watermark), size)
        self._label = lru_cache(8)(self._draw_label)
        self._is_card = cache(is_render)
        self._digits = fixed_font(self._letter)
        # A reading of no line is left from an earlier analysis, and so is its slate.
        seen = (each for placed in edit.lines for each in (placed.heard, placed.seen) if each and each.line >= 0)
        self._takes = {
            camera.media.path: take.slate_for(camera).name or take.name
            for take in {reading.take.id: reading.take for reading in seen}.values()
            for camera in take.cameras
        }

    def over(self, pictures: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
        """Yield each of the Edit's pictures with the text on it. Those that are given stay as they are."""
        shots = visible(self._edit)[::-1]
        for index, frame in enumerate(pictures):
            while shots and shots[-1].record_out <= index:
                shots.pop()
            self._draw(drawn := copy_of(frame), index, shots[-1] if shots and shots[-1].record_in <= index else None)
            yield drawn

    def _draw(self, frame: av.VideoFrame, index: int, shot: PictureEvent | None) -> None:
        (width, height), edit = self._size, self._edit
        (luma, *chroma), scale = planes_of(frame), level_scale(frame)
        if self._watermark:
            box, opacity, level = self._watermark
            luma[box] = luma[box] + opacity * (scale * level - luma[box])

        def place(box: np.ndarray, *, right: bool, row: int) -> None:
            """Put a box in the top row or, counting from -1, in a bottom one."""
            left = max(width - self._margin - box.shape[1] if right else self._margin, 0)
            top = max(self._margin if row == 0 else height - self._margin + row * box.shape[0], 0)
            target = luma[top : top + box.shape[0], left : left + box.shape[1]]
            target[:] = box[: target.shape[0], : target.shape[1]]
            target *= scale
            for plane in chroma:
                part_of(plane, frame, left, top, left + box.shape[1], top + box.shape[0])[:] = scale * _NO_COLOUR

        if "version" in self._wanted:
            place(self._label(edit.name_at(index), 0.6), right=False, row=0)
        if "timecode" in self._wanted:
            place(self._box(f"REC {later(edit.format.start_timecode, index)}", self._digits), right=True, row=-1)
        if not shot or not shot.media.picture or self._is_card(shot.media.path):
            return
        media = shot.media
        if "take" in self._wanted:
            take = self._takes.get(media.path) or media.slate.name or media.path.stem
            place(self._label(take, 0.3), right=True, row=0)
        if "source" in self._wanted:
            seconds = source_time(shot, index - shot.record_in, edit.format.rate)
            begins, file = media.file_at(seconds)
            start = start_timecode(file, edit.format)
            frames = math.floor((seconds - begins) * start.rate)
            place(self._label(file_name(file.path), 0.6), right=False, row=-2)
            place(self._box(f"SRC {later(start, frames)}", self._digits), right=False, row=-1)

    def _draw_label(self, text: str, share: float) -> np.ndarray:
        """Draw a name in a share of the width. A long one loses its middle, since takes and versions end it."""
        text = one_line(text)
        font, shown = font_for(text, self._letter), text
        for kept in range(min(len(text), self._size[0]) // 2, 0, -1):
            if font.getlength(shown) <= share * self._size[0]:
                break
            shown = f"{text[: kept - 1]}…{text[-kept:]}"
        return self._box(shown, font)

    def _box(self, text: str, font: ImageFont.FreeTypeFont) -> np.ndarray:
        """Draw white text on black, as luma of an even size."""
        width, height = (2 * math.ceil(side / 2) for side in (font.getlength(text) + self._letter, 1.4 * self._letter))
        image = Image.new("L", (width, height), _BLACK)
        ImageDraw.Draw(image).text((self._letter // 2, height // 2), text, _WHITE, font, anchor="lm")
        return np.asarray(image)


def _watermark(text: str, size: tuple[int, int]) -> tuple[tuple[slice, slice], np.ndarray, np.ndarray] | None:
    """Draw the text across the middle, light with a dark edge. Returns its box, with its opacity and luma."""
    if not text:
        return None
    tallest = max(8, round(WATERMARK_HEIGHT * size[1]))
    fitting = tallest * WATERMARK_WIDTH * size[0] / max(font_for(text, tallest).getlength(text), 1)
    letter = max(4, min(tallest, int(fitting)))
    image = Image.new("LA", (size[0], min(2 * letter, size[1])))
    middle, edge = (image.width / 2, image.height / 2), max(1, letter // 30)
    ImageDraw.Draw(image).text(
        middle, text, (_WHITE, 255), font_for(text, letter), "mm", stroke_width=edge, stroke_fill=(_BLACK, 255)
    )
    left, top, right, bottom = image.getbbox() or (0, 0, 1, 1)
    level, alpha = np.asarray(image, np.float32)[top:bottom, left:right].transpose(2, 0, 1)
    above = (size[1] - image.height) // 2
    box = slice(above + top, above + bottom), slice(left, right)
    return box, alpha * (WATERMARK_OPACITY / 255), level.clip(_BLACK, _WHITE)
