"""Makes one H.264 stream of frames that are copied from the camera's files and frames that are encoded between them.

Players differ in how they take a change of SPS, so there is none: the encoded frames are rewritten to fit the
camera's, with a PPS of their own. Every stretch starts at an IDR frame, and all headers are in the file's own.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count, cycle, groupby, islice
from typing import Any

import av
from av.container import OutputContainer

from linecut.render import h264
from linecut.render.codecs import H264_BETWEEN_COPIES
from linecut.render.copies import CodedFrame, Copy
from linecut.render.picture_streams import add_picture, configure, encoded


class Splicer:
    """Adds a picture stream to a file, for `copies` that all have the same headers."""

    def __init__(self, file: OutputContainer, copies: Sequence[Copy], rate: Fraction, **options: str) -> None:
        headers, self._codec = copies[0].headers, H264_BETWEEN_COPIES
        self._rate, self._sps, self._delay = rate, headers.sps, max(copy.delay for copy in copies)
        self._options = {**options, "level": str(headers.sps.level)}
        self._stream = add_picture(file, self._codec, rate, self._sps.size, **self._options)
        self._stream.codec_context.open()
        own = {h264.kind_of(unit): unit for unit in h264.units_of(self._stream.codec_context.extradata)}
        self._own_sps = h264.read_sps(own[h264.SPS])
        self._pps_id = next(_unused(map(h264.pps_id, headers.pps)))
        self._idr_ids = cycle(islice(_unused(copy.idr_id for copy in copies), 2))
        sets = [*sorted(headers.pps, key=h264.pps_id), h264.renumbered_pps(own[h264.PPS], self._pps_id, self._sps)]
        self._stream.codec_context.extradata = h264.joined([h264.write_sps(self._sps, self._delay), *sets])

    def packets(self, pictures: Iterable[av.VideoFrame | CodedFrame]) -> Iterator[av.Packet]:
        """Give a packet for each picture."""
        position = 0
        for is_copied, stretch in groupby(pictures, lambda picture: isinstance(picture, CodedFrame)):
            frames: Any = stretch
            for frame in frames if is_copied else self._encoded(frames, position):
                packet = av.Packet(h264.joined(frame.slices))
                packet.stream, packet.time_base, packet.duration = self._stream, 1 / self._rate, 1
                packet.pts, packet.dts = frame.place, position - self._delay
                packet.is_keyframe = h264.kind_of(frame.slices[0]) == h264.IDR_SLICE
                yield packet
                position += 1

    def _encoded(self, frames: Iterable[av.VideoFrame], start: int) -> Iterator[CodedFrame]:
        """Encode a stretch. It has an encoder of its own, which must give up its last frames before a copy follows."""
        encoder = av.CodecContext.create(self._codec.encoder, "w")
        encoder.options = {**self._codec.options, **self._options}
        configure(encoder, self._codec, self._rate, self._sps.size)
        idr_place = idr = 0
        for place, packet in enumerate(encoded(encoder, frames, self._rate), start):
            if packet.is_keyframe:
                idr_place, idr = place, next(self._idr_ids)
            numbers = {"pps": self._pps_id, "idr": idr, "since_idr": place - idr_place}
            slices = h264.slices_among(h264.units_of(bytes(packet)))
            yield CodedFrame(place, [h264.moved_slice(each, self._own_sps, self._sps, **numbers) for each in slices])


def _unused(numbers: Iterable[int]) -> Iterator[int]:
    used = set(numbers)
    return (number for number in count() if number not in used)
