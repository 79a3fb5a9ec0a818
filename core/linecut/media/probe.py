"""The facts of one camera or recorder file."""

import math
import re
from collections import deque
from contextlib import suppress
from dataclasses import replace
from datetime import date
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream

from linecut.errors import LinecutError
from linecut.footage import Media, Picture
from linecut.media import bwf
from linecut.media.container import (
    HEADERLESS_VIDEO,
    decode,
    open_container,
    packets,
    picture_stream,
    seek,
    sound_streams,
    stream_start,
    tick,
    time_zero,
    without_outliers,
)
from linecut.media.pyav_versions import index_entries
from linecut.media.rates import STANDARD_RATES, estimate_rate, is_off_speed
from linecut.media.slates import merge_slates, slate_from_fields, slate_from_name
from linecut.media.suffixes import RAW_SUFFIXES, RawMediaError
from linecut.media.timecode_tracks import read_timecode
from linecut.media.wav_chunks import WavLayout, read_layout
from linecut.util.stamps import fingerprint

LONGEST_HOURS = 24
_SAMPLED_PACKETS, _SAMPLED_BYTES = 2000, 64 << 20
_REORDERED = 8  # frames by which decoding order may differ from showing order


def probe(path: Path) -> Media:
    """Read the header, the first frame and the last packets, so that the cost does not grow with the file."""
    path = path.absolute()
    content = fingerprint(path)
    if path.suffix.lower() in RAW_SUFFIXES:
        raise RawMediaError(path)
    with open_container(path) as container:
        video, sounds = picture_stream(container), sound_streams(container)
        tags = {key: value for part in (*container.streams, container) for key, value in part.metadata.items()}
        picture = _picture(path, container, video, tags) if video else None
        layout = read_layout(path) if (is_wav := container.format.name == "wav") else WavLayout()
        duration, notes = _duration(path, container, [video] if video else [*sounds], unfinished=layout.unfinished)
        media = Media(
            path,
            content,
            duration,
            picture,
            channels=tuple(stream.channels for stream in sounds),
            sample_rate=sounds[0].sample_rate if sounds else None,
            slate=slate_from_fields({key.rpartition(".")[2]: value for key, value in tags.items()}),
            day=_day(tags),
            package=_package(tags),
        )
        timecode = read_timecode(path, container, tags.get("timecode", ""), picture.rate if picture else None)
    if timecode:
        media = replace(media, timecode=timecode, origin=timecode.seconds)
    elif not picture and not media.channels:
        raise LinecutError(f"{path} holds no picture and no sound.")
    if is_wav:
        media = bwf.with_recorder_facts(media, tags, layout.ixml)
        if not notes and layout.cut_short:
            notes.append(_cut_short(path, duration))
    media = replace(media, truncated=bool(notes))
    if layout.unfinished:
        notes.append(
            f"{path} was never closed by its recorder. All {float(duration):.1f} s of it are used, "
            "but your editor may need it repaired first."
        )
    if picture:
        # A quarter of a frame allows for timestamps in whole milliseconds.
        frames = max(1, math.floor(duration * picture.rate + Fraction(1, 4)))
        media = replace(media, duration=frames / picture.rate)
        if picture.variable_rate:
            notes.append(
                f"{path} has a variable frame rate and is treated as {float(picture.rate):.5g} fps; "
                "check its sync in your editor."
            )
    slate = media.slate if media.slate.scene else merge_slates([media.slate, slate_from_name(path.stem)])
    return replace(media, slate=slate, notes=tuple(notes))


def _picture(path: Path, container: InputContainer, stream: av.VideoStream, tags: dict[str, str]) -> Picture:
    if not stream.codec_context:
        raise RawMediaError(path)
    stream.codec_context.thread_count = 1
    entries = index_entries(stream)
    indexed = 0 < stream.frames <= len(entries)
    stamps = _shown([(entry.timestamp, entry.is_discard) for entry in entries]) if indexed else []
    frame, size, sampled = None, 0, []
    for packet in islice(packets(container, [stream]), _SAMPLED_PACKETS):
        frame = frame or next(iter(decode(stream, packet)), None)
        if not frame and indexed and not size and packet.is_keyframe and not packet.is_discard:
            frame = next(iter(decode(stream, None)), None)  # undrained, it would decode several more first
            stream.codec_context.flush_buffers()
        size += packet.size
        if packet.dts is not None:
            sampled.append((packet.dts, packet.is_discard))
        if frame and (indexed or size > _SAMPLED_BYTES):
            break
    frame = frame or next(iter(decode(stream, None)), None)
    if frame is None:
        raise LinecutError(f"{path} is damaged: its picture cannot be decoded.")
    # Interlaced video is never variable, and may have a packet for each field.
    times = [] if frame.interlaced_frame else [stamp * float(tick(stream)) for stamp in stamps or _shown(sampled)]
    rate, variable = estimate_rate(stream.guessed_rate, times)
    # A phone states the rate that it aimed for, and may fall well short of it in poor light.
    captured = tags.get("com.android.capture.fps", "")
    off_speed = is_off_speed(captured, rate) and all(
        is_off_speed(captured, usual) for usual in STANDARD_RATES if rate <= usual <= 30
    )
    return Picture(
        frame.width,
        frame.height,
        rate,
        rotation=round(frame.rotation / 90) * 90,
        pixel_aspect=stream.sample_aspect_ratio or Fraction(1),
        variable_rate=variable,
        interlaced=bool(frame.interlaced_frame),
        off_speed=off_speed,
    )


def _shown(frames: list[tuple[int, bool]]) -> list[int]:
    """Of frames' decoding times, each with whether an edit list hides it, keep those that tell the rate."""
    stamps = [stamp for stamp, hidden in frames if not hidden]
    # At a trimmed edge, hidden frames lie among those shown.
    return stamps[_REORDERED:-_REORDERED] or stamps if len(stamps) < len(frames) else stamps


def _duration(
    path: Path, container: InputContainer, streams: list[Stream], *, unfinished: bool
) -> tuple[Fraction, list[str]]:
    """Measure the seconds that really exist, with a note if the header says more."""
    if not streams:
        return Fraction(container.duration or 0, av.time_base), []
    zero = time_zero(container)
    stated = max((stream_start(each) + each.duration * tick(each) for each in streams if each.duration), default=None)
    expected = stated or Fraction((container.start_time or 0) + (container.duration or 0), av.time_base)
    near_end = seek(container, streams[0], max(zero, expected - 2))
    end = _last_moment(container, streams, least_packets=5) if near_end else None
    if end is None:
        with open_container(path) as again:
            end = _last_moment(again, [again.streams[each.index] for each in streams])
    if end is None or end <= zero:
        raise LinecutError(f"{path} holds no picture and no sound.")
    # The header trims a codec's padding and an edit list's tail. Formats without one give an estimate.
    estimated = unfinished or container.format.name in ("aac", "mp3", *HEADERLESS_VIDEO)
    duration = (end if estimated or not stated else min(end, stated)) - zero
    if duration > LONGEST_HOURS * 3600:
        raise LinecutError(f"{path} is longer than the limit of {LONGEST_HOURS} hours, or its timestamps are damaged.")
    missing = not estimated and expected - end > (Fraction(1, 4) if stated else 2)
    return duration, [_cut_short(path, duration)] if missing else []


def _last_moment(container: InputContainer, streams: list[Stream], *, least_packets: int = 1) -> Fraction | None:
    ends: deque[Fraction] = deque(maxlen=64)
    for packet in packets(container, streams):
        stamp = packet.dts if packet.pts is None else packet.pts
        if stamp is not None and not (packet.is_corrupt and packet.stream.type == "video"):
            ends.append((stamp + (packet.duration or 0)) * tick(packet.stream))
    if len(ends) < least_packets:
        return None
    return max(without_outliers(list(ends)) if container.format.name in HEADERLESS_VIDEO else ends)


def _cut_short(path: Path, duration: Fraction) -> str:
    return f"{path} is cut short: only its first {float(duration):.1f} s exist."


def _package(tags: dict[str, str]) -> str | None:
    is_atom = ".0d010201.10" in tags.get("operational_pattern_ul", "")
    return f"{tags.get('material_package_umid')} {tags.get('timecode')}" if is_atom else None


def _day(tags: dict[str, str]) -> date | None:
    for key in ("date", "creation_time", "modification_date"):
        if match := re.match(r"(20\d\d)\D(\d\d)\D(\d\d)", tags.get(key, "")):
            with suppress(ValueError):
                return date(*map(int, match.groups()))
    return None
