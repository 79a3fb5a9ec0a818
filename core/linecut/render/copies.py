"""Finds the frames that a render can copy from the camera's H.264 without decoding them, and reads those."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import dropwhile, islice

import av
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer
from av.video.reformatter import ColorRange

from linecut.edit import Edit, PictureEvent
from linecut.errors import LinecutError
from linecut.footage import Media
from linecut.media.container import open_container, packets, picture_stream, seek
from linecut.media.display import HLG, PQ
from linecut.media.frame_index import FrameIndex
from linecut.render import h264
from linecut.render.blends import blends_of
from linecut.render.codecs import BT709
from linecut.timelines.layout import source_time, trimmed, visible

HIGHEST_BIT_RATE = 60_000_000  # above which a copy is too large to pass round
LONGEST_GROUP = (
    12  # seconds from an IDR frame, past which a player would be slow to seek. An open GOP may have just one.
)
LEAST_SHARE = 0.5  # of the frames. With fewer, it is quicker to encode all at the usual quality than the rest at more.


@dataclass(frozen=True)
class Headers:
    """The parameter sets with which frames were coded. A movie has room for those of one camera setting."""

    sps: h264.SequenceParameters
    pps: tuple[bytes, ...]


@dataclass(frozen=True)
class Copy:
    """Frames of one file that start at an IDR frame, need no others, and fill a stretch of the timeline."""

    media: Media
    record_in: int
    places: tuple[int, ...]  # the frame of the timeline at which each is shown, in the order of decoding
    headers: Headers
    idr_id: int  # of the first
    sought: Fraction  # the container's seconds from which reading reaches the first
    timestamp: int  # of the first

    @property
    def record_out(self) -> int:
        return self.record_in + len(self.places)

    @property
    def delay(self) -> int:
        """The most frames that wait to be shown while later ones are decoded."""
        return max(decoded - shown for decoded, shown in enumerate(self.places, self.record_in))


@dataclass(frozen=True)
class CodedFrame:
    place: int  # on the timeline
    slices: list[bytes]


@dataclass(frozen=True)
class _Scanned:
    """What planning keeps of a packet."""

    place: int
    timestamp: int
    is_idr: bool
    headers: Headers | None  # None if it cannot be copied
    idr_id: int


def untouched_shots(edit: Edit, size: tuple[int, int]) -> list[PictureEvent]:
    """List the parts of shots that show a file's frames one for one and as they are, each within one file."""
    rate, blends, found = edit.format.rate, blends_of(edit), []
    for shot in visible(edit):
        picture = shot.media.picture
        if shot.crop or shot.rotation or shot.matte or shot.speed != 1 or not picture or picture.rate != rate:
            continue
        start, end = shot.record_in, shot.record_out
        for blend in (each for each in blends if each.start < shot.record_out and each.end > shot.record_in):
            start, end = (max(start, blend.end), end) if blend.start <= start else (start, min(end, blend.start))
        as_stored = not (picture.rotation or picture.interlaced) and picture.pixel_aspect == 1
        if not as_stored or picture.display_size != size:
            continue
        for begins, file in shot.media.files:
            first = shot.record_in + math.ceil((begins - source_time(shot, 0, rate)) * rate)
            part = trimmed(shot, max(start, first), min(end, first + math.floor(file.duration * rate)), rate)
            if part.length > 0 and file.fingerprint and not file.proxy:
                found.append(replace(part, media=file, source_in=part.source_in - begins))
    return found


def copies_in(shot: PictureEvent, rate: Fraction) -> list[Copy]:
    """Find what can be copied of one of the `untouched_shots`."""
    with open_container(shot.media.path, probed=True) as container:
        stream = picture_stream(container)
        # Other containers may not say truly when each frame is shown.
        if not stream or not stream.codec_context or "mov" not in container.format.name:
            return []
        if stream.codec_context.name != "h264" or (stream.bit_rate or 0) > HIGHEST_BIT_RATE:
            return []
        index = FrameIndex(shot.media, container, stream)
        sought = index.container_seconds(shot.source_in)
        coded = list(_scan(shot, rate, index, _units(container, stream, sought), stream))
    shown, copies, copied_to = Counter(each.place for each in coded), list[Copy](), -1
    starts = [at for at, each in enumerate(coded) if each.is_idr]
    for start, end in zip(starts, [*starts[1:], len(coded)], strict=False):
        first, places = coded[start], _whole_places(coded[start:end][: int(LONGEST_GROUP * rate)], shown, shot)
        if not places or not first.headers:
            continue
        if start == copied_to and (copies[-1].record_out, copies[-1].headers) == (min(places), first.headers):
            copies[-1] = replace(copies[-1], places=copies[-1].places + places)
        else:
            copies.append(Copy(shot.media, min(places), places, first.headers, first.idr_id, sought, first.timestamp))
        copied_to = start + len(places)
    return copies


def worth_copying(copies: Sequence[Copy], length: int) -> list[Copy]:
    """Keep the copies with the commonest headers, or none if they are too small a part of a movie of that length."""
    frames = Counter[Headers]()
    for copy in copies:
        frames[copy.headers] += len(copy.places)
    kept = [headers for headers, count in frames.most_common(1) if count >= LEAST_SHARE * length]
    return [copy for copy in copies if copy.headers in kept]


def with_copies(shots: Iterable[PictureEvent], copies: Sequence[Copy], rate: Fraction) -> Iterator[PictureEvent | Copy]:
    """Put the copies in place of those parts of the shots. Both are in time order."""
    waiting = list(reversed(copies))
    for shot in shots:
        position = shot.record_in
        while waiting and waiting[-1].record_in < shot.record_out:
            copy = waiting.pop()
            if position < copy.record_in:
                yield trimmed(shot, position, copy.record_in, rate)
            yield copy
            position = copy.record_out
        if position < shot.record_out:
            yield trimmed(shot, position, shot.record_out, rate)


def read_copy(copy: Copy) -> Iterator[CodedFrame]:
    """Yield the frames in the order of decoding, without whatever else the camera put among them."""
    with open_container(copy.media.path, probed=True) as container:
        stream = picture_stream(container)
        source = _units(container, stream, copy.sought) if stream else iter(())
        source = dropwhile(lambda each: each[0].pts != copy.timestamp, source)
        for place in copy.places:
            if not (slices := [unit for _, units in islice(source, 1) for unit in h264.slices_among(units)]):
                raise LinecutError(f"{copy.media.path} changed while it was being rendered.")
            yield CodedFrame(place, slices)


def _units(
    container: InputContainer, stream: av.VideoStream, sought: Fraction
) -> Iterator[tuple[av.Packet, list[bytes]]]:
    """Yield packets from a key frame before a time until any damage. The units of IDR frames include their headers."""
    with suppress(av.FFmpegError):
        annex_b = BitStreamFilterContext("h264_mp4toannexb", stream)
        for source in packets(container, [stream]) if seek(container, stream, sought) else ():
            for packet in annex_b.filter(source):
                yield packet, h264.units_of(bytes(packet))


def _scan(
    shot: PictureEvent,
    rate: Fraction,
    index: FrameIndex,
    source: Iterable[tuple[av.Packet, list[bytes]]],
    stream: av.VideoStream,
) -> Iterator[_Scanned]:
    """Describe each packet, until none that follows can be shown in the shot."""
    first_time, headers, known = source_time(shot, 0, rate) + index.slack, None, set[bytes]()

    def place_of(timestamp: int) -> int:
        return shot.record_in + math.ceil((index.seconds(timestamp) - first_time) * rate)

    for packet, units in source:
        if packet.pts is None or packet.dts is None or place_of(packet.dts) >= shot.record_out:
            return
        sets = {unit for unit in units if h264.kind_of(unit) in (h264.SPS, h264.PPS)}
        slices, idr_id = h264.slices_among(units), 0
        is_idr = bool(slices) and h264.kind_of(slices[0]) == h264.IDR_SLICE
        try:
            if is_idr:
                known, headers = sets, _headers(sets, stream)
                idr_id = h264.idr_id(slices[0], headers.sps)
            if headers and not {*map(h264.pps_id, slices)} <= {*map(h264.pps_id, headers.pps)}:
                headers = None
        except h264.UnsupportedError:
            headers = None
        is_damaged = packet.is_corrupt or not slices or any(map(h264.is_damaged, slices))
        if is_damaged or not sets <= known or packet.is_discard:
            headers = None
        yield _Scanned(place_of(packet.pts), packet.pts, is_idr, headers, idr_id)


def _headers(sets: set[bytes], stream: av.VideoStream) -> Headers:
    """Read the parameter sets of frames that are video-range Rec. 709 already, by their own tags and their file's."""
    found, tags = [h264.read_sps(unit) for unit in sets if h264.kind_of(unit) == h264.SPS], stream.codec_context
    pps = tuple(sorted(unit for unit in sets if h264.kind_of(unit) == h264.PPS))
    if len(found) != 1 or len({*map(h264.pps_id, pps)}) != len(pps):
        raise h264.UnsupportedError
    sps = found[0]
    matrices = {sps.matrix, tags.colorspace} - {h264.UNSPECIFIED}
    is_709 = matrices == {BT709} if matrices else sps.size[0] > 1024 or sps.size[1] > 576  # as players assume
    is_hdr, is_full = {sps.transfer, tags.color_trc} & {PQ, HLG}, sps.full_range or tags.color_range == ColorRange.JPEG
    if not is_709 or is_hdr or is_full or sps.size != (tags.width, tags.height):
        raise h264.UnsupportedError
    return Headers(sps, pps)


def _whole_places(group: Sequence[_Scanned], shown: Counter[int], shot: PictureEvent) -> tuple[int, ...]:
    """Place the most frames from an IDR frame on that fill a part of the shot, one to each of the timeline's frames."""
    first, last, count = min(each.place for each in group), 0, 0
    for taken, each in enumerate(group, 1):
        if not each.headers or shown[each.place] > 1 or first < shot.record_in or each.place >= shot.record_out:
            break
        last = max(last, each.place)
        # An IDR frame alone might be followed by another with the same idr_pic_id.
        if last == first + taken - 1 and taken > 1:
            count = taken
    return tuple(each.place for each in group[:count])
