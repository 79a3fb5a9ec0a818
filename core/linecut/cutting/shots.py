"""The picture track: shots, with their cuts rolled and their reactions let in."""

import math
from dataclasses import dataclass
from fractions import Fraction

from linecut.cutting.clock import FRAME_TOLERANCE, Clock, Frames
from linecut.cutting.names import describe
from linecut.cutting.phrases import reaction_windows
from linecut.cutting.segments import Segment
from linecut.cutting.splits import Splitter
from linecut.edit import Marker, PictureEvent, crop_of
from linecut.footage import Source


@dataclass(slots=True)
class Shot:
    camera: Source
    clock: Clock
    start: int
    end: int
    reaction_to: Segment | None = None
    remark: str = ""  # why it is there, where no line's reading says so

    def event(self, rate: Fraction, *, link: int | None, markers: tuple[Marker, ...], track: int = 0) -> PictureEvent:
        # A second camera's frames fall between the first's, so it takes the nearest.
        per_second, (*_, duration) = rate.numerator / rate.denominator, self.camera.timing
        first = round(Clock.of(self.camera, per_second).frame(self.clock.sample(self.start)))
        frames = math.floor(duration * per_second + FRAME_TOLERANCE)
        length = min(self.end - self.start, frames)
        return PictureEvent(
            media=self.camera.media,
            source_in=Fraction(max(min(first, frames - length), 0) * rate.denominator, rate.numerator),
            record_in=self.start,
            length=length,
            track=track,
            enabled=not track,
            link=link,
            markers=markers,
            crop=crop_of(self.camera),
        )


def make_shots(segments: list[Segment], end: int, splitter: Splitter) -> list[Shot]:
    """Make the picture track's shots, and set each segment's `cut` to where its picture really starts."""
    groups: list[list[Segment]] = []
    for segment in segments:
        if not segment.same_shot:
            groups.append([])
        groups[-1].append(segment)
    reactions = [
        [shot for each in group if each.listener for shot in _reactions(each, splitter.rate)] for group in groups
    ]
    splitter.reaction_cuts = 2 * sum(map(len, reactions))
    straight = [group[0].cut for group in groups[1:]] + [end]
    shots: list[Shot] = []
    began = 0
    for number, group in enumerate(groups):
        first = group[0]
        for reaction in reactions[number]:
            assert first.camera
            shots += [Shot(first.camera, first.clock, max(began, first.reach.start), reaction.start), reaction]
            began = reaction.end
        cut = end
        if number + 1 < len(groups):
            incoming, next_reactions = groups[number + 1][0], reactions[number + 1]
            until = next_reactions[0].start if next_reactions else straight[number + 1]
            cut = incoming.cut = splitter.cut(group[-1], incoming, began, until)
        if first.camera:
            shots.append(Shot(first.camera, first.clock, max(began, first.reach.start), min(cut, group[-1].reach.end)))
        began = cut
    return [shot for shot in shots if shot.end > shot.start]


def _reactions(segment: Segment, rate: float) -> list[Shot]:
    """Make the shots of the listener at the same point of the same speech, and never beyond it."""
    listener, speaker = segment.listener, segment.chosen
    if not listener or not listener.camera or not speaker:
        return []
    windows = reaction_windows(speaker.span, speaker.breaks, listener.span.seconds)
    spans = [Frames(round(segment.clock.frame(away)), round(segment.clock.frame(back))) for away, back in windows]
    filmed = listener.camera.extent
    remark = f"Reaction: {describe(listener)} listens to this line."
    if any(each is listener for each in speaker.readings):  # another camera on the same performance
        return [
            Shot(listener.camera, segment.clock, *span.inside(segment.clock.within(filmed)), segment, remark)
            for span in spans
        ]

    clock = Clock.of(listener.camera, rate)
    listening = clock.within(listener.span).inside(clock.within(filmed))
    lengths = [min(span.length, listening.length // len(spans)) for span in spans]
    shots, unused = [], listening.start
    for number, (span, length) in enumerate(zip(spans, lengths, strict=True)):
        share = (span.start - segment.speech.start) / max(segment.speech.length - length, 1)
        wanted = listening.start + int(share * (listening.length - length))
        first = min(max(wanted, unused), listening.end - sum(lengths[number:]))  # so that no frame is seen twice
        shots.append(
            Shot(listener.camera, clock.moved(span.start - first), span.start, span.start + length, segment, remark)
        )
        unused = first + length
    return shots
