"""How an Edit falls onto tracks and whole frames."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from fractions import Fraction
from operator import itemgetter
from typing import Any, TypeVar

from linecut.edit import Crop, Edit, Event, Format, PictureEvent, SoundEvent, altered
from linecut.footage import Media
from linecut.timecode import Timecode
from linecut.timelines.names import file_name, one_line

E = TypeVar("E", bound=Event)


def nearest_frame(seconds: Fraction, rate: Fraction) -> int:
    """Round halves up, not to even, so that pieces of one file that join still join."""
    return math.floor(seconds * rate + Fraction(1, 2))


def by_track(events: Sequence[E]) -> list[list[E]]:
    """Split events into every track up to the last one used, each in time order."""
    tracks: list[list[E]] = [[] for _ in range(max((event.track + 1 for event in events), default=0))]
    for event in sorted(events, key=lambda event: event.record_in):
        tracks[event.track].append(event)
    return tracks


def interpolate_crop(a: Crop, b: Crop, frame: int) -> Crop:
    share = (frame - a.frame) / (b.frame - a.frame) if a.frame != b.frame else 0
    return Crop(frame, *(one + share * (two - one) for one, two in zip(astuple(a)[1:], astuple(b)[1:], strict=True)))


def crop_at(keys: Sequence[Crop], frame: int) -> Crop | None:
    """Return the crop at a frame of its event, or None for the whole picture."""
    if not keys:
        return None
    index = bisect_right(keys, frame, key=lambda key: key.frame)
    return interpolate_crop(keys[max(index - 1, 0)], keys[min(index, len(keys) - 1)], frame)


def source_time(event: PictureEvent, index: int, rate: Fraction) -> Fraction:
    """Return the seconds into the file at which to read the event's `index`th frame, on a timeline of that rate."""
    assert event.media.picture
    # Looking just under half a frame ahead picks the nearest of the file's frames, not the one before.
    ahead = Fraction(49, 100) / max(rate, event.media.picture.rate)
    behind = 1 / rate if event.speed < 0 else 0
    return max(event.source_at(event.record_in + index, rate) - behind, Fraction(0)) + ahead


def source_range(event: Event, rate: Fraction) -> tuple[Fraction, Fraction]:
    """Return the earliest and the latest second of its file that an event plays, whichever way it runs."""
    source_out = event.source_at(event.record_out, rate)
    return min(event.source_in, source_out), max(event.source_in, source_out)


def crops_within(keys: Sequence[Crop], first: int, length: int) -> tuple[Crop, ...]:
    """Return the keys of the same move, for the part of an event that starts at its frame `first`."""
    start, end = (bisect_left(keys, frame, key=lambda key: key.frame) for frame in (first, first + length))
    frames = sorted({min(max(key.frame, first), first + length - 1) for key in keys[max(start - 1, 0) : end + 1]})
    return tuple(replace(crop, frame=frame - first) for frame in frames if (crop := crop_at(keys, frame)))


def moved(event: E, frames: int) -> E:
    markers = event.markers and tuple([altered(marker, frame=marker.frame + frames) for marker in event.markers])
    return altered(event, record_in=event.record_in + frames, markers=markers)


def trimmed(event: E, start: int, end: int, rate: Fraction) -> E:
    """Trim an event to lie between two frames of the timeline. Its length is below 1 if nothing is left."""
    start, end = max(start, event.record_in), min(end, event.record_out)
    if (start, end) == (event.record_in, event.record_out):
        return event
    length, head = end - start, event.dissolve if start == event.record_in else None
    changes: dict[str, Any] = {
        "markers": tuple(marker for marker in event.markers if start <= marker.frame < end),
        "fade_in": min(event.fade_in, length) if start == event.record_in else 0,
        "fade_out": min(event.fade_out, length) if end == event.record_out else 0,
        "dissolve": head and replace(head, after=min(head.after, length)),
    }
    if isinstance(event, PictureEvent):
        changes["crop"] = event.crop and crops_within(event.crop, start - event.record_in, length)
    return altered(event, source_in=event.source_at(start, rate), record_in=start, length=length, **changes)


def extended(event: E, before: int, after: int, rate: Fraction) -> E:
    """Lengthen an event at its head and its tail, by frames that its file is taken to have."""
    start, changes = event.record_in - before, dict[str, Any]()
    if isinstance(event, PictureEvent) and len(event.crop) > 1:
        changes["crop"] = tuple(replace(key, frame=key.frame + before) for key in event.crop)
    length = before + event.length + after
    return altered(event, source_in=event.source_at(start, rate), record_in=start, length=length, **changes)


def overwritten(events: Iterable[E], rate: Fraction) -> list[E]:
    """Lay each event over those before it, and return what is left in time order."""
    laid: list[tuple[int, int, E]] = []  # the part of each that shows; one long event may be cut into many times
    for event in events:
        if event.length > 0 and (not laid or laid[-1][1] <= event.record_in):
            laid.append((event.record_in, event.record_out, event))
            continue
        first = bisect_right(laid, event.record_in, key=itemgetter(1))
        last = bisect_left(laid, event.record_out, key=itemgetter(0))
        under = laid[first:last]
        head = [(start, min(end, event.record_in), each) for start, end, each in under[:1]]
        tail = [(max(start, event.record_out), end, each) for start, end, each in under[-1:]]
        parts = (*head, (event.record_in, event.record_out, event), *tail)
        laid[first:last] = [part for part in parts if part[0] < part[1]]
    return [trimmed(event, start, end, rate) for start, end, event in laid]


def without_crossfades(events: Sequence[SoundEvent], rate: Fraction) -> list[SoundEvent]:
    """Turn each crossfade into a cut in its middle."""
    starts, ends = [event.record_in for event in events], [event.record_out for event in events]
    by_end = sorted((end, index) for index, end in enumerate(ends) if events[index].fade_out)
    for index, incoming in enumerate(events):
        edges = incoming.record_in, incoming.record_in + min(incoming.fade_in, incoming.length - 1)
        first, last = (bisect_right(by_end, (edge, len(events))) for edge in edges)
        for end, other in by_end[first:last]:
            if end - incoming.record_in <= min(events[other].fade_out, events[other].length - 1):
                starts[index] = ends[other] = (incoming.record_in + end) // 2
    cut = (trimmed(event, start, end, rate) for event, start, end in zip(events, starts, ends, strict=True))
    return [event for event in cut if event.length > 0]


def visible(edit: Edit) -> list[PictureEvent]:
    """Flatten the picture tracks: at each frame, the enabled event on the highest track."""
    enabled = (event for track in by_track(edit.picture) for event in track if event.enabled)
    return overwritten(enabled, edit.format.rate)


def beneath_mattes(edit: Edit) -> list[PictureEvent]:
    """Flatten the picture tracks without the events that have a matte, which gives what shows round those."""
    whole = tuple(event for event in edit.picture if not event.matte)
    return visible(replace(edit, picture=whole)) if len(whole) < len(edit.picture) else []


def event_at(events: Sequence[E], frame: int) -> E | None:
    """Find the event over a frame, among those of one track in time order."""
    index = bisect_right(events, frame, key=lambda event: event.record_out)
    return events[index] if index < len(events) and events[index].record_in <= frame else None


def sound_track_name(edit: Edit, track: int) -> str:
    named = track < len(edit.sound_tracks) and one_line(edit.sound_tracks[track])
    return named or f"Audio {track + 1}"


def picture_track_name(edit: Edit, track: int) -> str:
    """Give the name that a picture track has of its own, if any."""
    return one_line(edit.picture_tracks[track]) if track < len(edit.picture_tracks) else ""


def other_rates(events: Iterable[Event], timeline: Format) -> set[str]:
    """Name the files that count their frames at another rate than the timeline."""
    return {file_name(each.media.path) for each in events if start_timecode(each.media, timeline).rate != timeline.rate}


def start_timecode(media: Media, timeline: Format) -> Timecode:
    """Return the timecode of a file's first frame. A sound file counts in the timeline's frames."""
    if media.picture is None:
        return Timecode(nearest_frame(media.origin, timeline.rate), timeline.rate, timeline.drop_frame)
    if media.timecode:
        return media.timecode
    rate = media.picture.rate
    return Timecode(nearest_frame(media.origin, rate), rate, timeline.drop_frame and rate == timeline.rate)
