"""The cut as an MP4: H.264 and AAC, in memory that does not grow with its length."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import groupby
from pathlib import Path
from threading import get_ident

import av
import numpy as np
from av.video.reformatter import ColorRange

from linecut.analysis.options import Progress
from linecut.edit import Crop, Edit, PictureEvent, PlacedLine
from linecut.errors import LinecutError
from linecut.exports import ExportOptions
from linecut.media.frames import Frame, FrameReader
from linecut.media.renders import TAG
from linecut.render.cards import draw_card
from linecut.render.cropping import CroppingDisplay
from linecut.render.mixer import mix
from linecut.render.painters import Painters
from linecut.render.shots import frame_of
from linecut.timecode import SECOND
from linecut.timelines.layout import crop_at, visible
from linecut.timelines.names import one_line

# The fastest preset, with the few tools put back that save many bits for little time.
X264 = {
    "preset": "ultrafast",
    "crf": "22",
    "x264-params": "cabac=1:deblock=1:8x8dct=1:aq-mode=1:subme=1:rc-lookahead=10:mbtree=1",
}
AAC_BITS = 192_000
BT709 = 1  # as numbered by ITU-T H.273
CODING = {"colorspace": BT709, "color_primaries": BT709, "color_trc": BT709, "color_range": ColorRange.MPEG}

Size = tuple[int, int]
Pictures = Iterator[av.VideoFrame]


def write(edit: Edit, path: Path, options: ExportOptions) -> Iterable[str]:
    if not edit.length:
        raise LinecutError("The cut is empty, so there is nothing to render.")
    form = edit.format
    size = form.width + form.width % 2, form.height + form.height % 2
    write_movie(edit, _pictures(edit, size, options.lut), path, size, options.progress)
    if size != (form.width, form.height):
        yield f"it is {size[0]}×{size[1]}, since H.264 needs even sizes."


def write_movie(edit: Edit, pictures: Pictures, path: Path, size: Size, progress: Progress | None) -> None:
    """The Edit's sound under any pictures, one for each of its frames."""
    form = edit.format
    try:
        with av.open(f"file:{path}", "w", container_options={"movflags": "+faststart"}) as file:
            file.metadata.update(title=one_line(edit.name), comment=TAG, timecode=str(form.start_timecode))
            _encode(edit, pictures, file, size, progress)
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise LinecutError(f"Cannot render {form.width}×{form.height} at {form.rate} fps: {error.strerror}.") from error


def as_video(rgb: np.ndarray) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
    return frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range=ColorRange.MPEG)


def _encode(
    edit: Edit, pictures: Pictures, file: av.container.OutputContainer, size: Size, progress: Progress | None
) -> None:
    rate = edit.format.rate
    video = file.add_stream("libx264", rate, {**X264, "g": str(round(2 * rate))})
    video.width, video.height, video.pix_fmt = *size, "yuv420p"
    video.codec_context.time_base, video.codec_context.thread_type = 1 / rate, "FRAME"
    for name, value in CODING.items():
        setattr(video.codec_context, name, value)
    audio = file.add_stream("aac", SECOND, {"aac_coder": "fast"}, layout="stereo", bit_rate=AAC_BITS)
    blocks, samples, total = mix(edit), 0, edit.length
    for index, frame in enumerate(pictures):
        frame.pts, frame.time_base = index, 1 / rate
        file.mux(video.encode(frame))
        while samples < (index + 1) * SECOND / rate and (block := next(blocks, None)) is not None:
            sound = av.AudioFrame.from_ndarray(block, format="fltp", layout="stereo")
            sound.sample_rate, sound.pts, sound.time_base = SECOND, samples, Fraction(1, SECOND)
            file.mux(audio.encode(sound))
            samples += sound.samples
        if progress:
            progress(float((index + 1) / rate), float(total / rate))
    file.mux(video.encode())
    file.mux(audio.encode())


def _pictures(edit: Edit, size: Size, lut: Path | None) -> Iterator[av.VideoFrame]:
    display_of = cache(lambda thread: CroppingDisplay(*size, lut=lut))  # its filters hold one frame at a time

    def show(frame: Frame, crop: Crop | None) -> av.VideoFrame:
        return display_of(get_ident()).yuv(frame, crop)

    position = 0
    with Painters() as painters:
        for event in visible(edit):
            yield from _gap(edit, position, event.record_in, size)
            yield from painters.paint(show, _shot(event, edit.format.rate))
            position = event.record_out
    yield from _gap(edit, position, edit.length, size)


def _shot(event: PictureEvent, rate: Fraction) -> Iterator[tuple[Frame, Crop | None]]:
    with FrameReader(event.media, threads=0) as reader:
        for index in range(event.length):
            yield frame_of(event, index, rate, reader), crop_at(event.crop, index)


def _gap(edit: Edit, start: int, end: int, size: Size) -> Iterator[av.VideoFrame]:
    if start == end:
        return
    lines = [placed for placed in edit.lines if placed.record_in < end and placed.record_out > start]

    def line_at(frame: int) -> PlacedLine | None:
        return next((placed for placed in lines if placed.record_in <= frame < placed.record_out), None)

    for placed, frames in groupby(range(start, end), line_at):
        image = draw_card(placed, *size) if placed else np.zeros((size[1], size[0], 3), np.uint8)
        card = as_video(image)
        yield from (card for _ in frames)
