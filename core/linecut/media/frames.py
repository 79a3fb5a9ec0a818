"""A file's picture, decoding as little as each question needs."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import dropwhile, islice
from typing import Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from linecut.errors import LinecutError
from linecut.footage import Media, Picture
from linecut.media.accelerating import Accelerator, AcceleratorError, accelerator_for, is_large
from linecut.media.container import decode, open_container, packets, picture_stream, seek, tick, time_zero
from linecut.media.key_frames import key_stamps

_UNSPECIFIED, _BT709, _BT601 = 2, 1, 6  # colour matrices, as numbered by ITU-T H.273
_SEEK_COST = 4  # in frames decoded


@dataclass(frozen=True)
class Frame:
    """A decoded frame. Nothing is converted until it is asked for."""

    time: Fraction  # seconds from the file's first frame
    decoded: av.VideoFrame
    picture: Picture
    _reformatter: VideoReformatter

    def rgb(self, height: int | None = None) -> np.ndarray:
        """Uint8 (height, width, 3), upright and with square pixels. By default it is as high as it was decoded."""
        shown_width, shown_height = self.picture.display_size
        if height is None:
            height = min(shown_height, round(shown_height * self._scale))
        width = max(1, round(height * shown_width / shown_height))
        if self.turns % 2:
            width, height = height, width
        image = self._reformatter.reformat(self.decoded, width, height, "rgb24", interpolation="AREA", threads=1)
        return np.ascontiguousarray(np.rot90(image.to_ndarray(), self.turns))

    @property
    def turns(self) -> int:
        """Quarter turns counter-clockwise that set `decoded` upright. A proxy may be upright already."""
        return round(self.decoded.rotation / 90) % 4

    @property
    def _scale(self) -> float:
        """Below 1 for a proxy."""
        return max(self.decoded.width, self.decoded.height) / max(self.picture.width, self.picture.height)


class FrameReader:
    """Reads frames from a file, or from its proxy. Use one of its iterators at a time.

    A picture above HD is decoded on the machine's video hardware if that is faster. `threads=0` takes all the cores.
    `draft` skips the codec's deblocking in full HD, which saves a seventh of the time. In a smaller picture that would
    harm the faces, and in a larger one it would give other pixels than hardware does.
    """

    def __init__(self, media: Media, *, threads: int = 1, draft: bool = False) -> None:
        if media.picture is None:
            raise LinecutError(f"{media.path} has no picture.")
        self._path, self._duration = media.picture_file, media.duration
        self._picture = media.picture
        self._threads, self._draft = threads, draft
        self._reformatter, self._unpacker = VideoReformatter(), VideoReformatter()
        self._accelerator: Accelerator | None = None
        self._open()
        self._speed = media.speed
        self._zero, self._tick = time_zero(self._container) / media.speed, tick(self._stream) / media.speed
        # Timestamps in whole milliseconds may fall just after the moment that they stand for.
        self._slack = min(self._tick, 1 / self._picture.rate / 8)
        self._upcoming: Iterator[Frame] = iter(())
        self._shown: Frame | None = None
        self._next: Frame | None = None
        self._needed_from = Fraction(0)
        self._wanted: list[Fraction] | None = None
        self._stopped_at: Fraction | None = None  # where the decoder was drained, short of the file's end
        self._fresh = True  # nothing has been read since the file was opened
        if not self._picture.interlaced:
            self._decode_on(accelerator_for(self._path, self._stream))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # The generator refers back to this reader, so it would keep the decoder's frames until a garbage collection.
        self._upcoming, self._shown, self._next = iter(()), None, None
        self._container.close()

    @cached_property
    def key_times(self) -> tuple[Fraction, ...]:
        """When the frames that decode on their own are shown, in order. The first may be before zero."""
        stamps = key_stamps(self._path, self._stream.index)
        if stamps is None:
            rate = self._picture.rate
            return tuple(index / rate for index in range(math.ceil(self._duration * rate)))
        times = (stamp * self._tick - self._zero for stamp in sorted(stamps))
        return tuple(time for time in times if time < self._duration) or (Fraction(0),)

    def only(self, times: Iterable[Fraction]) -> None:
        """Promise to call only `frame_at`, at some of these times. Other frames are decoded only if those need them."""
        self._wanted = sorted(times)

    def frames(self, start: Fraction, end: Fraction) -> Iterator[Frame]:
        """Every frame shown from `start` until `end`, beginning with the one on screen at `start`."""
        last = None
        try:
            for last in self._frames(start, end):
                yield last
        except AcceleratorError:
            self._decode_on(None)
            yield from islice(self._frames(last.time, end), 1, None) if last else self._frames(start, end)

    def _frames(self, start: Fraction, end: Fraction) -> Iterator[Frame]:
        start, end = max(Fraction(start), Fraction(0)), min(Fraction(end), self._duration)
        if start >= end:
            return
        self._needed_from = start
        if self._seeking_is_cheaper(start):
            self._go_to(start)
        while self._next and (self._shown is None or self._next.time <= start + self._slack):
            self._step()
        if self._shown:
            yield self._shown
        while self._next and self._next.time < end - self._slack:
            yield self._step()

    def frame_at(self, time: Fraction) -> Frame:
        """The frame on screen at that moment, or the nearest that exists."""
        time = max(Fraction(0), min(time, self._duration - 1 / self._picture.rate))
        for frame in self.frames(time, self._duration):
            return frame
        raise LinecutError(f"{self._path} is damaged: its picture cannot be decoded.")

    def _decode_on(self, accelerator: Accelerator | None) -> None:
        if accelerator != self._accelerator:
            self._accelerator = accelerator
            self._container.close()
            self._open()
            self._upcoming, self._shown, self._next, self._fresh = iter(()), None, None, True

    def _open(self) -> None:
        if self._accelerator and (container := self._accelerator.open(self._path)):
            self._container = container
        else:
            self._accelerator, self._container = None, open_container(self._path, probed=True)
        stream = picture_stream(self._container)
        if stream is None or not stream.codec_context:
            self._container.close()
            raise LinecutError(f"{self._path} has no picture that can be decoded.")
        self._stream = stream
        stream.codec_context.thread_count = 1 if self._accelerator else self._threads
        stream.codec_context.thread_type = "AUTO"
        if self._draft and stream.width * stream.height > 1280 * 720 and not is_large(stream):
            stream.codec_context.options = {"skip_loop_filter": "all", "flags2": "+fast"}

    def _step(self) -> Frame:
        assert self._next
        self._shown, self._next = self._next, next(self._upcoming, None)
        return self._shown

    def _key_before(self, time: Fraction) -> Fraction:
        return self.key_times[max(0, bisect_right(self.key_times, time + self._slack) - 1)]

    def _seeking_is_cheaper(self, start: Fraction) -> bool:
        if self._shown is None or start + self._slack < self._shown.time:
            return True
        if self._stopped_at is not None and start >= self._stopped_at:
            return True
        return (self._key_before(start) - self._shown.time) * self._picture.rate > _SEEK_COST

    def _go_to(self, start: Fraction) -> None:
        for aim in self._aims(min(self._key_before(start), start + self._slack)):
            from_top = aim < self.key_times[0]
            if from_top and not self._fresh:
                self._container.close()
                self._open()
            self._fresh, self._stopped_at = False, None
            if from_top or seek(self._container, self._stream, (self._zero + aim) * self._speed):
                self._upcoming = self._decode(self._packets_from_key(), aim)
                self._shown, self._next = None, next(self._upcoming, None)
                if from_top or (self._next and self._next.time <= start + self._slack):
                    return

    def _aims(self, key: Fraction) -> Iterator[Fraction]:
        """Where to seek in turn, until that key frame or an earlier one comes. Some formats land after their aim."""
        if "mov" in self._container.format.name:  # aimed at an iPhone's key frame, FFmpeg lands on the one before
            after = bisect_right(self.key_times, key)
            yield (key + (self.key_times[after] if after < len(self.key_times) else self._duration)) / 2
        margin = Fraction(0)
        while True:
            yield key - margin
            margin = 4 * margin + Fraction(1, 4)

    def _packets_from_key(self) -> Iterator[av.Packet]:
        return dropwhile(lambda packet: not packet.is_keyframe, packets(self._container, [self._stream]))

    def _decode(self, source: Iterator[av.Packet], time: Fraction) -> Iterator[Frame]:
        """`time` stands in for a missing first timestamp."""
        interval = 1 / self._picture.rate
        for decoded in self._decoded_frames(source):
            if decoded.pts is not None:
                time = decoded.pts * self._tick - self._zero
            if decoded.colorspace == _UNSPECIFIED:  # as players assume
                decoded.colorspace = _BT709 if decoded.width > 1024 or decoded.height > 576 else _BT601
            yield Frame(time, decoded, self._picture, self._reformatter)
            time += interval

    def _decoded_frames(self, source: Iterator[av.Packet]) -> Iterator[av.VideoFrame]:
        covered: Fraction | None = None  # every frame shown before this has gone to the decoder, or is about to
        for packet in source:
            needed = True
            if packet.pts is not None:
                start = packet.pts * self._tick - self._zero - self._slack
                end = start + 1 / self._picture.rate
                if covered is None or end > covered + 3 / self._picture.rate / 4:  # neither a B-frame nor a field
                    if covered is not None and self._is_done(covered, start):
                        self._stopped_at = covered
                        break
                    covered = end
                needed = self._is_needed(start, end)
            self._stream.codec_context.skip_frame = "DEFAULT" if needed else "NONREF"
            yield from self._frames_in(packet)
        # Draining gives up the last frames at once. Otherwise the decoder would want several more packets first.
        yield from self._frames_in(None)

    def _frames_in(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        if self._accelerator:
            return self._accelerator.decode(self._stream, packet, self._unpacker)
        return decode(self._stream, packet)

    def _is_needed(self, start: Fraction, end: Fraction) -> bool:
        """Whether a frame that is shown over this time may be asked for."""
        if self._picture.interlaced and self._stream.codec_context.name == "h264":
            return True  # a packet may hold one field, and to skip that would spoil the other
        if self._picture.variable_rate:  # it may be held for longer
            end += 2 / self._picture.rate
            if self._wanted is None:
                return True
        if end < self._needed_from - 1 / self._picture.rate:
            return False
        return self._wanted is None or bisect_left(self._wanted, start) < bisect_left(self._wanted, end)

    def _is_done(self, covered: Fraction, upcoming: Fraction) -> bool:
        """Whether every wanted frame from `covered` on can be had from a key frame at `upcoming` or later."""
        if self._wanted is None or covered <= self._needed_from:
            return False
        index = bisect_left(self._wanted, covered)
        return index == len(self._wanted) or self._key_before(self._wanted[index]) >= upcoming
