"""The picture track: shots, with their cuts rolled and their reactions let in."""

import math
from dataclasses import dataclass
from fractions import Fraction

from linecut.cutting.beats import HAIR, Beat, Clock, Frames
from linecut.cutting.phrases import reaction_windows
from linecut.cutting.splits import Splitter
from linecut.edit import Marker, PictureEvent, crop_of
from linecut.footage import Source


@dataclass(slots=True)
class Shot:
    camera: Source
    clock: Clock
    start: int
    end: int
    reaction_to: Beat | None = None

    def event(self, rate: Fraction, *, link: int | None, markers: tuple[Marker, ...], track: int = 0) -> PictureEvent:
        # A second camera's frames fall between the first's, so it takes the nearest.
        first = round(Clock.of(self.camera, float(rate)).frame(self.clock.sample(self.start)))
        frames = math.floor(float(self.camera.media.duration) * float(rate) + HAIR)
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


def make_shots(beats: list[Beat], end: int, splitter: Splitter) -> list[Shot]:
    """Each beat's `cut` is left where its picture really starts."""
    groups: list[list[Beat]] = []
    for beat in beats:
        if not beat.same_shot:
            groups.append([])
        groups[-1].append(beat)
    reactions = [[shot for beat in group for shot in _reactions(beat, splitter.rate)] for group in groups]
    splitter.deep = 2 * sum(map(len, reactions))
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


def _reactions(beat: Beat, rate: float) -> list[Shot]:
    """The listener at the same point of the same speech, and never beyond it, where they might speak."""
    listener, speaker = beat.listener, beat.chosen
    if not listener or not listener.camera or not speaker:
        return []
    windows = reaction_windows(speaker.span, speaker.breaks, listener.span.seconds)
    looks = [Frames(round(beat.clock.frame(away)), round(beat.clock.frame(back))) for away, back in windows]
    filmed = listener.camera.extent
    if any(each is listener for each in speaker.readings):  # another camera on the same performance
        return [Shot(listener.camera, beat.clock, *look.inside(beat.clock.within(filmed)), beat) for look in looks]

    clock = Clock.of(listener.camera, rate)
    listening = clock.within(listener.span).inside(clock.within(filmed))
    lengths = [min(look.length, listening.length // len(looks)) for look in looks]
    shots, unused = [], listening.start
    for number, (look, length) in enumerate(zip(looks, lengths, strict=True)):
        share = (look.start - beat.speech.start) / max(beat.speech.length - length, 1)
        wanted = listening.start + int(share * (listening.length - length))
        first = min(max(wanted, unused), listening.end - sum(lengths[number:]))  # so that no frame is seen twice
        shots.append(Shot(listener.camera, clock.moved(look.start - first), look.start, look.start + length, beat))
        unused = first + length
    return shots
