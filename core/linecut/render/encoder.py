"""Encodes pictures and a cut's sound as a movie, in memory that does not grow with the length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import groupby, islice, repeat
from pathlib import Path
from threading import get_ident
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from linecut.edit import Crop, Edit, PictureEvent, PlacedLine
from linecut.errors import LinecutError
from linecut.footage import Media
from linecut.media.frames import Frame, FrameReader
from linecut.media.renders import TAG
from linecut.media.sound import read_sound
from linecut.render.blends import blends_of, mixed_frames
from linecut.render.burn_ins import BurnIns
from linecut.render.cards import draw_card, draw_offline_card
from linecut.render.codecs import CODECS, Codec
from linecut.render.copies import CodedFrame, Copy, copies_in, read_copy, untouched_shots, with_copies, worth_copying
from linecut.render.crop_display import CroppingDisplay
from linecut.render.frame_pool import FramePool
from linecut.render.handover import hand_over
from linecut.render.mattes import Window, window_of, yuv_over
from linecut.render.mixer import Read, mix
from linecut.render.picture_streams import Size, add_picture, encoded
from linecut.render.splicing import Splicer
from linecut.render.streams import Stream
from linecut.timecode import SECOND
from linecut.timelines.layout import beneath_mattes, crop_at, event_at, source_time, trimmed, visible
from linecut.timelines.names import one_line
from linecut.timelines.review import Review
from linecut.util.progress import Progress
from linecut.workers.worker_main import send_message

KEY_FRAME_SECONDS = 2

Pictures = Iterator[Any]  # frames to encode and, where there are copies, frames that are coded already
Layer = tuple[Frame, Crop | None]


class Render:
    """Renders a cut inside a worker. It sends the parent its progress, and the stream that it is decoding."""

    def __init__(self, edit: Edit, size: Size, codec: Codec, lut: Path | None, skip: frozenset[Stream]) -> None:
        self._edit, self._size, self._codec, self._lut, self._skip = edit, size, codec, lut, skip
        # Each thread has its own, since the filters hold one frame at a time.
        self._display_of = cache(lambda thread: CroppingDisplay(*size, lut=lut, pixels=codec.pixels))
        self._as_video = partial(as_video, pixels=codec.pixels)
        self._picture: Stream | None = None
        self._beneath = beneath_mattes(edit)

    def write(self, path: Path, review: Review) -> None:
        may_copy = self._codec == CODECS["h264"] and not (review.is_drawn_on or review.small or self._lut)
        copies = self._copies() if may_copy else []
        pictures = self._pictures(copies)
        if review.is_drawn_on:
            pictures = BurnIns(self._edit, review, self._size).over(pictures)
        progress = lambda *seconds: send_message(seconds)  # noqa: E731
        write_movie(self._edit, pictures, self._read, path, self._size, progress, self._codec, copies)

    def _copies(self) -> list[Copy]:
        found = []
        for shot in untouched_shots(self._edit, self._size):
            if (stream := Stream("picture", shot.media.picture_file)) not in self._skip:
                self._announce(stream)
                found += copies_in(shot, self._edit.format.rate)
        self._announce(None)
        return worth_copying(found, self._edit.length)

    def _read(self, media: Media, channels: Sequence[int], **span: Any) -> np.ndarray:
        if (stream := Stream("sound", media.sound_file)) in self._skip:
            return np.zeros((len(channels), span["samples"]), np.float32)
        send_message(stream)
        sound = read_sound(media, channels, **span)
        send_message(self._picture)
        return sound

    def _pictures(self, copies: Sequence[Copy]) -> Pictures:
        edit, position = self._edit, 0
        with FramePool() as pool:
            frames = self._frames(edit, with_copies(visible(edit), copies, edit.format.rate), 0, edit.length, pool)
            for blend in blends_of(edit):
                yield from islice(frames, blend.start - position)
                others = self._frames(replace(edit, lines=()), blend.others, blend.start, blend.end, pool)
                for index, other in enumerate(others, blend.start):
                    yield mixed_frames(next(frames), other, blend.share_at(index))
                position = blend.end
            yield from frames

    def _frames(
        self, edit: Edit, shots: Iterable[PictureEvent | Copy], position: int, end: int, pool: FramePool
    ) -> Pictures:
        """Draw frames `position` to `end` from shots that lie between them. A line without a shot gets a card."""
        for event in shots:
            yield from _gap(edit, position, event.record_in, self._size, self._codec.pixels)
            if (stream := Stream("picture", event.media.picture_file)) in self._skip:
                yield from repeat(
                    self._as_video(draw_offline_card(stream.file.name, *self._size)), event.record_out - event.record_in
                )
            else:
                self._announce(stream)
                if isinstance(event, Copy):
                    drawn: Pictures = read_copy(event)
                elif event.matte:
                    drawn = pool.map_ahead(self._show_over, self._layers(event))
                else:
                    drawn = pool.map_ahead(partial(self._show, rotation=event.rotation), _shot(event, edit.format.rate))
                for frame in drawn:
                    yield frame
                    if self._picture != stream:  # the other side of a blend has been decoding
                        self._announce(stream)
                self._announce(None)
            position = event.record_out
        yield from _gap(edit, position, end, self._size, self._codec.pixels)

    def _announce(self, picture: Stream | None) -> None:
        self._picture = picture
        send_message(picture)

    def _show(self, frame: Frame, crop: Crop | None, rotation: float = 0) -> av.VideoFrame:
        return self._display_of(get_ident()).yuv(frame, crop, rotation)

    def _show_over(self, upper: Layer, lower: Layer | None, window: Window) -> av.VideoFrame:
        beneath = self._show(*lower) if lower else self._as_video(np.zeros((*self._size[::-1], 3), np.uint8))
        return yuv_over(self._show(*upper), beneath, window)

    def _layers(self, event: PictureEvent) -> Iterator[tuple[Layer, Layer | None, Window]]:
        """Yield each frame of an event that has a matte, with what lies beneath it."""
        rate, uppers = self._edit.format.rate, enumerate(_shot(event, self._edit.format.rate))
        for under, frames in groupby(uppers, lambda each: event_at(self._beneath, event.record_in + each[0])):
            lowers: Iterator[Layer | None] = repeat(None)
            if under and Stream("picture", under.media.picture_file) not in self._skip:
                lowers = _shot(trimmed(under, event.record_in, event.record_out, rate), rate)
            for (index, upper), lower in zip(frames, lowers, strict=False):
                yield upper, lower, window_of(event, index, self._size)


def write_movie(
    edit: Edit,
    pictures: Pictures,
    read: Read,
    path: Path,
    size: Size,
    progress: Progress | None,
    codec: Codec = CODECS["h264"],
    copies: Sequence[Copy] = (),
) -> None:
    """Encode any pictures, one for each of the Edit's frames, with its sound as `read` gives it."""
    form = edit.format
    try:
        with av.open(f"file:{path}", "w", container_options={"movflags": "+faststart"}) as file:
            file.metadata.update(title=one_line(edit.name), comment=TAG, timecode=str(form.start_timecode))
            keys = str(round(KEY_FRAME_SECONDS * form.rate))
            if copies:
                encode = Splicer(file, copies, form.rate, g=keys).packets
            else:
                encode = partial(encoded, add_picture(file, codec, form.rate, size, g=keys), rate=form.rate)
            audio = file.add_stream(codec.sound, SECOND, dict(codec.sound_options), layout="stereo")
            hand_over(_with_sound(edit, pictures, read, progress), partial(_mux, file, encode, audio), _bytes_in)
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise LinecutError(f"Cannot render {form.width}×{form.height} at {form.rate} fps: {error.strerror}.") from error


def as_video(rgb: np.ndarray, pixels: str = "yuv420p") -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
    return frame.reformat(format=pixels, dst_colorspace="ITU709", dst_color_range=ColorRange.MPEG)


def _with_sound(edit: Edit, pictures: Pictures, read: Read, progress: Progress | None) -> Iterator[Any]:
    """Yield the pictures, each after the blocks of sound that begin during it."""
    rate, blocks, samples = edit.format.rate, mix(edit, read), 0
    for count, picture in enumerate(pictures, 1):
        while samples < count * SECOND / rate and (block := next(blocks, None)) is not None:
            sound = av.AudioFrame.from_ndarray(block, format="fltp", layout="stereo")
            sound.sample_rate, sound.pts, sound.time_base = SECOND, samples, Fraction(1, SECOND)
            yield sound
            samples += sound.samples
        yield picture
        if progress:
            progress(float(count / rate), float(edit.length / rate))


def _bytes_in(frame: av.VideoFrame | av.AudioFrame | CodedFrame) -> int:
    if isinstance(frame, CodedFrame):
        return sum(map(len, frame.slices))
    return sum(plane.buffer_size for plane in frame.planes)


def _mux(
    file: OutputContainer, encode: Callable[[Pictures], Iterable[av.Packet]], audio: Any, frames: Iterator[Any]
) -> None:
    def pictures() -> Pictures:
        for frame in frames:
            if isinstance(frame, av.AudioFrame):
                file.mux(audio.encode(frame))
            else:
                yield frame

    for packet in encode(pictures()):
        file.mux(packet)
    file.mux(audio.encode())


def _shot(event: PictureEvent, rate: Fraction) -> Iterator[Layer]:
    with FrameReader(event.media, threads=0) as reader:
        reader.only(times := [source_time(event, index, rate) for index in range(event.length)])
        for index, time in enumerate(times):
            yield reader.frame_at(time), crop_at(event.crop, index)


def _gap(edit: Edit, start: int, end: int, size: Size, pixels: str) -> Pictures:
    if start == end:
        return
    lines = [placed for placed in edit.lines if placed.record_in < end and placed.record_out > start]

    def line_at(frame: int) -> PlacedLine | None:
        return next((placed for placed in lines if placed.record_in <= frame < placed.record_out), None)

    for placed, frames in groupby(range(start, end), line_at):
        image = draw_card(placed, *size) if placed else np.zeros((size[1], size[0], 3), np.uint8)
        card = as_video(image, pixels)
        yield from (card for _ in frames)
