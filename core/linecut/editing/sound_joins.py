"""Joins the sound of two excerpts: handles into the pause, a crossfade, and room tone in what is left."""

from collections.abc import Sequence

from linecut.cutting.clock import Frames
from linecut.cutting.performances import PAD
from linecut.cutting.room_tone import room_tone
from linecut.cutting.segments import UNSET
from linecut.cutting.sound import CROSSFADE
from linecut.cutting.tracks import Part, Tracks, lettered
from linecut.edit import SoundEvent, altered
from linecut.editing.coverage import Coverage
from linecut.timelines.layout import extended

Named = tuple[str, SoundEvent]
"""A sound event with the name of its track."""


def quiet_beyond(coverage: Coverage, edge: Sequence[Named], *, tail: bool) -> int:
    """Count the frames of quiet beyond the events at one edge of an excerpt."""
    return min((coverage.quiet_handles(event)[tail] for _, event in edge if event.enabled), default=0)


def join_sound(
    coverage: Coverage, outgoing: Sequence[Named], incoming: Sequence[Named], end: int, start: int
) -> tuple[list[Named], list[Named], list[Named]]:
    """Join the events that stop at `end` to those that begin at `start`. Returns both sets, and the room tone."""
    fade, pad = max(coverage.frames(CROSSFADE), 1), round(PAD / coverage.per_frame)
    latest = end + quiet_beyond(coverage, outgoing, tail=True)
    earliest = max(start - quiet_beyond(coverage, incoming, tail=False), 0)
    middle = (end + start) // 2
    stops = min(max(middle + fade // 2, end + pad), latest) if incoming else min(start, latest)
    begins = max(min(stops - fade, start - pad), earliest) if outgoing else max(end, earliest)
    stops = min(max(stops, begins + fade), latest) if incoming else stops
    fade_out, fade_in = (max(min(fade, handle), 1) for handle in (stops - end, start - begins))
    hole = Frames(stops - fade_out if outgoing else end, begins + fade_in if incoming else start)
    beside = next((event for _, event in (*outgoing, *incoming) if event.enabled), None)
    tone = _room_tone(coverage, hole, beside, fade) if beside and begins > stops else []
    return (
        [(name, _lengthened(coverage, event, 0, stops - end, fade_out=fade_out)) for name, event in outgoing],
        [(name, _lengthened(coverage, event, start - begins, 0, fade_in=fade_in)) for name, event in incoming],
        tone,
    )


def _lengthened(coverage: Coverage, event: SoundEvent, before: int, after: int, **fade: int) -> SoundEvent:
    head, tail = coverage.handles(event)
    event = extended(event, max(min(before, head), 0), max(min(after, tail), 0), coverage.format.rate)
    fades = {"fade_in": event.fade_in, "fade_out": event.fade_out} | fade
    fade_in = min(fades["fade_in"], event.length)
    return altered(event, fade_in=fade_in, fade_out=min(fades["fade_out"], event.length - fade_in))


def _room_tone(coverage: Coverage, hole: Frames, beside: SoundEvent, fade: int) -> list[Named]:
    speech = coverage.speech_in(beside)
    if not speech or not (take := speech.take).microphones:
        return []
    own = (each for each in take.microphones if each.source.media == beside.media and each.channels == beside.channels)
    tracks, fade = Tracks(coverage.format.rate), min(fade, hole.length // 2)
    microphone = next(own, take.microphones[0])
    part = Part(microphone, UNSET, *hole, beside.gain_db, fade, fade)
    tracks.add_tone(room_tone(coverage.scene, take, part, fade, coverage.rate))
    events, names = tracks.finish()
    return [(names[event.track], event) for event in events]


def on_tracks(names: Sequence[str], events: Sequence[Named]) -> tuple[tuple[SoundEvent, ...], tuple[str, ...]]:
    """Put each event on the track of its name or, where that is taken, on a lettered one beside it.

    `names` are the tracks that the timeline had, which keep their order. Those left empty are removed.
    """
    lanes: dict[str, list[SoundEvent]] = {name: [] for name in names}
    for name, event in sorted(events, key=lambda each: each[1].record_in):
        title, earlier = name, 0
        while (lane := lanes.setdefault(title, [])) and not _has_room(lane[-1], event):
            title = lettered(_unlettered(name), earlier) if earlier < 26 else f"{name} {earlier}"
            earlier += 1
        lane.append(event)
    used = {name: lane for name, lane in lanes.items() if lane}
    laid = (
        e if e.track == track else altered(e, track=track) for track, lane in enumerate(used.values()) for e in lane
    )
    return tuple(laid), tuple(used)


def _has_room(last: SoundEvent, event: SoundEvent) -> bool:
    return last.record_out <= event.record_in and len(last.channels) == len(event.channels)


def _unlettered(name: str) -> str:
    return name[:-2] if name[-2:-1] == " " and name[-1].isupper() else name
