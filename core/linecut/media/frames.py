"""Reads a file's frames, decoding as little as each request needs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from linecut.errors import LinecutError
from linecut.footage import Media, Picture
from linecut.media.acceleration import AcceleratorError
from linecut.media.frame_index import FrameIndex
from linecut.media.frame_order import counted_frames, first_decoding_stamp
from linecut.media.frame_skipper import FrameSkipper
from linecut.media.pyav_versions import rgb_options, transfer_of
from linecut.media.video_decoder import VideoDecoder

_UNSPECIFIED, _BT709, _BT601 = 2, 1, 6  # colour matrices, as numbered by ITU-T H.273
_SEEK_COST = 4  # in frames decoded


@dataclass(frozen=True)
class Frame:
    """A decoded frame. Nothing is converted until it is asked for."""

    time: Fraction  # seconds from the file's first frame
    decoded: av.VideoFrame
    picture: Picture
    transfer: int  # its transfer curve, as FFmpeg numbers them
    _reformatter: VideoReformatter

    def rgb(self, height: int | None = None) -> np.ndarray:
        """Convert to uint8 (height, width, 3), upright, with square pixels, and by default as high as decoded."""
        shown_width, shown_height = self.picture.display_size
        if height is None:
            height = self.lines
        width = max(1, round(height * shown_width / shown_height))
        if self.turns % 2:
            width, height = height, width
        options = rgb_options(self.decoded)
        image = self._reformatter.reformat(self.decoded, width, height, "rgb24", interpolation="AREA", **options)
        return np.ascontiguousarray(np.rot90(image.to_ndarray(), self.turns))

    @property
    def lines(self) -> int:
        """Its height when upright, which is less than the original's in a proxy."""
        shown_height = self.picture.display_size[1]
        return min(shown_height, round(shown_height * self._scale))

    @property
    def turns(self) -> int:
        """Quarter turns counter-clockwise that set `decoded` upright. A proxy may be upright already."""
        return round(self.decoded.rotation / 90) % 4

    @property
    def _scale(self) -> float:
        """The decoded size as a share of the original's: below 1 for a proxy."""
        return max(self.decoded.width, self.decoded.height) / max(self.picture.width, self.picture.height)


class FrameReader:
    """Reads frames from a file, or from its proxy. Use one of its iterators at a time.

    A picture above HD is decoded on the machine's video hardware if that is faster. `threads=0` takes all the cores.
    `draft` skips the codec's deblocking in full HD, which saves a seventh of the time. In a smaller picture that would
    harm the faces, and in a larger one it would give other pixels than hardware does.
    """

    def __init__(self, media: Media, *, threads: int = 1, draft: bool = False) -> None:
        self._media, self._open = media, partial(_FileReader, threads=threads, draft=draft)
        self._wanted: list[Fraction] | None = None
        self._start, self._reader = Fraction(0), self._open(media.files[0][1])  # one chapter is open at a time

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._reader.close()

    @cached_property
    def key_times(self) -> tuple[Fraction, ...]:
        """The seconds at which key frames are shown, in order. The first may be before zero."""
        keys = (start + time for start, file in self._media.files for time in self._reading(start, file).key_times)
        return tuple(sorted(keys))

    def only(self, times: Iterable[Fraction]) -> None:
        """Promise to call only `frame_at`, at some of these times. Other frames are decoded only if those need them."""
        self._wanted = list(times)
        self._reader.only(time - self._start for time in self._wanted)

    def frames(self, start: Fraction, end: Fraction) -> Iterator[Frame]:
        """Yield every frame shown from `start` until `end` seconds, beginning with the one on screen at `start`."""
        for begins, file in self._media.files:
            if begins < end and start < begins + file.duration:
                for frame in self._reading(begins, file).frames(start - begins, end - begins):
                    yield replace(frame, time=begins + frame.time)

    def frame_at(self, time: Fraction) -> Frame:
        """Return the frame on screen at that many seconds, or the nearest that exists."""
        begins, file = self._media.file_at(time)
        frame = self._reading(begins, file).frame_at(time - begins)
        return replace(frame, time=begins + frame.time)

    def _reading(self, start: Fraction, file: Media) -> "_FileReader":
        if start != self._start:
            reader = self._open(file)
            self._reader.close()
            self._start, self._reader = start, reader
            if self._wanted is not None:
                self.only(self._wanted)
        return self._reader


class _FileReader:
    """Does the work of `FrameReader` within one file."""

    def __init__(self, media: Media, *, threads: int, draft: bool) -> None:
        if media.picture is None:
            raise LinecutError(f"{media.path} has no picture.")
        self._path, self._duration, self._picture = media.picture_file, media.duration, media.picture
        self._reformatter = VideoReformatter()
        self._decoder = VideoDecoder(self._path, threads=threads, draft=draft, hardware=not self._picture.interlaced)
        self._index = FrameIndex(media, self._decoder.container, self._decoder.stream)
        self._skipper = FrameSkipper(self._picture, self._index, self._decoder.stream.codec_context.name)
        self._first_stamp = first_decoding_stamp(self._path, self._decoder.container, self._decoder.stream)
        self._drop_frames()

    def close(self) -> None:
        # The generator refers back to this reader, so it would keep the decoder's frames until a garbage collection.
        self._drop_frames()
        self._decoder.close()

    @property
    def key_times(self) -> tuple[Fraction, ...]:
        return self._index.key_times

    def only(self, times: Iterable[Fraction]) -> None:
        self._skipper.wanted = sorted(times)

    def frames(self, start: Fraction, end: Fraction) -> Iterator[Frame]:
        last = None
        try:
            for last in self._frames(start, end):
                yield last
        except AcceleratorError:
            self._drop_frames()
            self._decoder.fall_back_to_software()
            yield from islice(self._frames(last.time, end), 1, None) if last else self._frames(start, end)

    def frame_at(self, time: Fraction) -> Frame:
        time = max(Fraction(0), min(time, self._duration - 1 / self._picture.rate))
        for frame in self.frames(time, self._duration):
            return frame
        raise LinecutError(f"{self._path} is damaged: its picture cannot be decoded.")

    def _frames(self, start: Fraction, end: Fraction) -> Iterator[Frame]:
        start, end, slack = max(Fraction(start), Fraction(0)), min(Fraction(end), self._duration), self._index.slack
        if start >= end:
            return
        self._skipper.needed_from = start
        if self._should_seek(start):
            self._seek(start)
        while self._next and (self._shown is None or self._next.time <= start + slack):
            self._step()
        if self._shown:
            yield self._shown
        while self._next and self._next.time < end - slack:
            yield self._step()

    def _drop_frames(self) -> None:
        self._upcoming: Iterator[Frame] = iter(())
        self._shown: Frame | None = None
        self._next: Frame | None = None

    def _step(self) -> Frame:
        assert self._next
        self._shown, self._next = self._next, next(self._upcoming, None)
        return self._shown

    def _should_seek(self, start: Fraction) -> bool:
        if self._shown is None or start + self._index.slack < self._shown.time:
            return True
        if self._skipper.stopped_at is not None and start >= self._skipper.stopped_at:
            return True
        return (self._index.key_before(start) - self._shown.time) * self._picture.rate > _SEEK_COST

    def _seek(self, start: Fraction) -> None:
        for target in self._index.seek_targets(start):
            from_top = target < self.key_times[0]
            if self._decoder.rewind() if from_top else self._decoder.seek(self._index.container_seconds(target)):
                self._upcoming = self._decode(target)
                self._shown, self._next = None, next(self._upcoming, None)
                if from_top or (self._next and self._next.time <= start + self._index.slack):
                    return

    def _decode(self, time: Fraction) -> Iterator[Frame]:
        """Yield frames from the next key frame on. `time` stands in for a missing first timestamp."""
        interval, packets = 1 / self._picture.rate, self._decoder.packets_from_key()
        if self._first_stamp is None:
            frames = self._decoder.decode(self._skipper.select(packets))
        else:
            frames = counted_frames(packets, self._decoder.decode, self._first_stamp)
        for decoded in frames:
            if decoded.pts is not None:
                time = self._index.seconds(decoded.pts)
            if decoded.colorspace == _UNSPECIFIED:  # as players assume
                decoded.colorspace = _BT709 if decoded.width > 1024 or decoded.height > 576 else _BT601
            yield Frame(time, decoded, self._picture, transfer_of(decoded, self._decoder.stream), self._reformatter)
            time += interval
