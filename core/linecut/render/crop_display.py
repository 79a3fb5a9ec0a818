"""Frames as a viewer should see them through a crop, placed to a fraction of a pixel so that moves are smooth."""

from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from PIL import Image

from linecut.edit import Crop
from linecut.footage import Picture
from linecut.media.display import HLG, PQ, Display
from linecut.media.frames import Frame
from linecut.render.planes import blank_frame, level_scale, planes_of
from linecut.render.resampling import Box, resampled

_BLACK = (16, 128, 128)  # in each plane of video-range YUV


class CroppingDisplay:
    """As Display, with a crop for each frame. Where a crop reaches past the picture, it is black."""

    def __init__(self, width: int, height: int, *, lut: Path | None = None, pixels: str = "yuv420p") -> None:
        self._size, self._lut, self._pixels = (width, height), lut, pixels
        self._whole = Display(width, height, lut=lut)
        self._displays = {(self._size, True): self._whole}

    def rgb(self, frame: Frame, crop: Crop | None = None, rotation: float = 0) -> np.ndarray:
        """Convert to uint8 (height, width, 3) of an even size, for playing. The LUT is costly, so it comes last."""
        if rotation:
            return self.yuv(frame, crop, rotation).to_ndarray(format="rgb24", src_colorspace="ITU709")
        if crop is None:
            return self._whole.rgb(frame)
        crop = self._unstretched(frame, crop)
        shown = self._whole.rgb(self._ungraded_part(frame, crop, self._pixels))
        _blacken_border(shown, crop, 0)
        return shown

    def yuv(self, frame: Frame, crop: Crop | None = None, rotation: float = 0) -> av.VideoFrame:
        """Convert to video-range YUV of an even size. The LUT is applied at ten bits, to no more than is shown."""
        if crop is None and not rotation:
            return self._whole.yuv(frame, self._pixels)
        crop = self._unstretched(frame, crop or self._fitted(frame))
        if rotation or not (self._lut or frame.transfer in (PQ, HLG)):
            return self._cut_out(frame, crop, self._pixels, graded=True, rotation=rotation)
        ten_bits = self._pixels.removesuffix("10le") + "10le"
        shown = self._whole.yuv(self._ungraded_part(frame, crop, ten_bits), self._pixels)
        for plane, black in zip(planes_of(shown), _BLACK, strict=True):
            _blacken_border(plane, crop, level_scale(shown) * black)
        return shown

    def _ungraded_part(self, frame: Frame, crop: Crop, pixels: str) -> Frame:
        part = self._cut_out(frame, crop, pixels, graded=False)
        return replace(frame, decoded=part, picture=Picture(*self._size, frame.picture.rate))

    def _fitted(self, frame: Frame) -> Crop:
        """Return the crop that just shows the whole picture."""
        width, height = frame.picture.display_size
        across = max(1, self._size[0] / self._size[1] * height / width)
        return Crop(0, (1 - across) / 2, 0, across, 1)

    def _cut_out(self, frame: Frame, crop: Crop, pixels: str, *, graded: bool, rotation: float = 0) -> av.VideoFrame:
        whole = self._source(frame, crop, graded).yuv(frame, pixels)
        shown, scale = blank_frame(self._size, pixels), level_scale(whole)
        shown.colorspace = whole.colorspace
        for plane, target, black in zip(planes_of(whole), planes_of(shown), _BLACK, strict=True):
            part = crop
            if rotation:
                plane, part = _rotated(plane, whole.width / whole.height, crop, rotation, scale * black)
            (left, top, right, bottom), box = _placed(part, plane.shape[::-1], target.shape[::-1])
            if left < right and top < bottom:
                levels = resampled(plane, box, (right - left, bottom - top))
                target[top:bottom, left:right] = levels if scale == 1 else np.minimum(levels, 256 * scale - 1)
            _blacken_border(target, part, scale * black)
        return shown

    def _unstretched(self, frame: Frame, crop: Crop) -> Crop:
        """Fit a crop that was made for another aspect ratio, keeping its width and centre as a host does."""
        width, height = frame.picture.display_size
        fitting = crop.width * width / height * self._size[1] / self._size[0]
        return replace(crop, top=crop.top + (crop.height - fitting) / 2, height=fitting)

    def _source(self, frame: Frame, crop: Crop, graded: bool) -> Display:
        """Return a Display of the whole picture, halved as often as leaves the crop enough lines."""
        width, height = frame.picture.display_size
        while crop.height * height >= 2 * self._size[1] and min(width, height) > 16:
            width, height = width // 2, height // 2
        size = width - width % 2, height - height % 2
        if (size, graded) not in self._displays:
            self._displays[size, graded] = Display(*size, lut=self._lut if graded else None, graded=graded)
        return self._displays[size, graded]


def cut_out(image: Image.Image, crop: Crop, size: tuple[int, int]) -> Image.Image:
    """Crop a whole picture, and reduce it by any amount to `size`."""
    (left, top, right, bottom), box = _placed(crop, image.size, size)
    canvas = Image.new(image.mode, size)
    if left < right and top < bottom:
        canvas.paste(image.resize((right - left, bottom - top), Image.Resampling.BICUBIC, box), (left, top))
    return canvas


def _placed(crop: Crop, whole: tuple[int, ...], size: tuple[int, ...]) -> tuple[list[int], Box]:
    """Give the edges of what a picture fills of a crop of that size, and the box of the picture that goes there."""
    corners = _picture_corners(crop, size)
    box = np.clip((crop.left, crop.top) + corners / size * (crop.width, crop.height), 0, 1) * whole
    return corners.ravel().tolist(), tuple(box.ravel().tolist())


def _blacken_border(shown: np.ndarray, crop: Crop, black: int) -> None:
    """Fill what lies beyond the picture, where a LUT may have lifted black."""
    (left, top), (right, bottom) = _picture_corners(crop, shown.shape[1::-1])
    shown[:top] = shown[bottom:] = shown[:, :left] = shown[:, right:] = black


def _rotated(plane: np.ndarray, aspect: float, crop: Crop, degrees: float, black: int) -> tuple[np.ndarray, Crop]:
    """Turn a plane about its middle, on a canvas that holds all of it. Also returns the crop on that canvas."""
    image = Image.fromarray(plane if plane.dtype == np.uint8 else plane.astype(np.float32))
    image = image.resize((round(image.height * aspect), image.height))  # or samples that are not square would shear it
    turned = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=black)
    across, high = image.width / turned.width, image.height / turned.height
    corner = 0.5 + (crop.left - 0.5) * across, 0.5 + (crop.top - 0.5) * high
    levels = np.asarray(turned) if plane.dtype == np.uint8 else np.asarray(turned).round().clip(0).astype(plane.dtype)
    return levels, Crop(crop.frame, *corner, crop.width * across, crop.height * high)


def _picture_corners(crop: Crop, size: tuple[int, ...]) -> np.ndarray:
    """Return the top left and bottom right corners of the picture in a crop of that size, in pixels."""
    edges = (np.array([[0], [1]]) - (crop.left, crop.top)) / (crop.width, crop.height)
    return np.clip(np.round(edges * size), 0, size).astype(int)
