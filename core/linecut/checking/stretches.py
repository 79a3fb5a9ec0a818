"""An Edit's events as unbroken stretches of takes: what is really heard, and what is really seen."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from linecut.checking.speech import SceneSpeech, SpokenWord, TakeSpeech, Utterance
from linecut.edit import Event, PictureEvent, SoundEvent
from linecut.footage import Source
from linecut.timecode import SECOND, seconds_to_samples

SLACK = seconds_to_samples(0.06)  # of speech, which nobody would hear missing or hear at all
SAME_SYNC = seconds_to_samples(0.025)  # two clips of a take that agree this closely play as one
INAUDIBLE = -60.0  # dB
WHOLE: tuple[float, ...] = (0.0, 0.0, 1.0, 1.0)


@dataclass(slots=True)
class Stretch:
    """A piece of a take, in samples from the timeline's start."""

    speech: TakeSpeech
    source: Source
    start: float
    end: float
    shift: float  # from the take's clock to the timeline's
    crop: tuple[float, ...] = WHOLE

    def overlap(self, start: float, end: float) -> float:
        """Return how much it holds of a span on its take's clock; negative if nothing."""
        return min(end + self.shift, self.end) - max(start + self.shift, self.start)

    def holds(self, word: SpokenWord) -> bool:
        return self.start <= (word.start + word.end) / 2 + self.shift < self.end

    def utterances(self) -> list[Utterance]:
        return self.speech.utterances(self.start - self.shift, self.end - self.shift)


def heard_stretches(speech: SceneSpeech, sound: Iterable[SoundEvent], rate: float) -> list[Stretch]:
    """List the sound in order. Through-edits and a take's several microphones count as one stretch."""
    by_take, running = defaultdict[str, list[Stretch]](list), defaultdict[str, list[Stretch]](list)
    for event in sorted(sound, key=attrgetter("record_in")):
        if event.enabled and (new := stretch_of(speech, event, rate)):
            take = new.speech.take.id
            running[take] = earlier = [each for each in running[take] if new.start <= each.end + 1]
            for last in earlier:
                if _runs_into(last, new):
                    last.end = max(last.end, new.end)
                    break
            else:
                earlier.append(new)
                by_take[take].append(new)
    return sorted(chain.from_iterable(by_take.values()), key=attrgetter("start"))


def seen_stretches(speech: SceneSpeech, picture: Iterable[PictureEvent], rate: float) -> list[Stretch]:
    """List the shots in order: the highest enabled picture at each frame, with holes for other or retimed footage."""
    events = sorted((event for event in picture if event.enabled), key=attrgetter("track"))
    spans = [(event.record_in, event.record_out) for event in events]
    edges = sorted(set(chain.from_iterable(spans)))
    places, on_top = {edge: place for place, edge in enumerate(edges)}, dict[int, PictureEvent]()
    for event, (start, end) in zip(events, spans, strict=True):
        for place in range(places[start], places[end]):
            on_top[place] = event
    shots: list[Stretch] = []
    for place, event in sorted(on_top.items()):
        if not (shot := stretch_of(speech, event, rate)):
            continue
        shot.start, shot.end = edges[place] * SECOND / rate, edges[place + 1] * SECOND / rate
        if shots and _runs_into(last := shots[-1], shot) and (last.source, last.crop) == (shot.source, shot.crop):
            last.end = shot.end
        else:
            shots.append(shot)
    return shots


def stretch_of(speech: SceneSpeech, event: Event, rate: float) -> Stretch | None:
    """Place an event in its take, unless it is other footage, inaudible, or a retimed picture.

    Retimed sound counts for all the take that it plays, from where it starts. A picture is taken for the camera or the
    punch-in that is nearest to its crop.
    """
    speed, file = float(event.speed) if event.retimed else 1.0, event.media.fingerprint
    start = event.record_in / rate
    end = start + event.length * speed / rate
    middle = event.source_in.numerator / event.source_in.denominator + (end - start) / 2
    if not (take := speech.at(file, middle)):
        return None
    source, crop = take.sources[file], WHOLE
    if isinstance(event, PictureEvent):
        crop = (
            (event.crop[0].left, event.crop[0].top, event.crop[0].width, event.crop[0].height) if event.crop else crop
        )
        cameras = [each for each in take.take.cameras if each.media.fingerprint == file]
        if speed != 1 or not cameras:
            return None
        source = min(cameras, key=lambda each: math.dist(crop, framing_of(each))) if cameras[1:] else cameras[0]
    elif speed <= 0 or (isinstance(event, SoundEvent) and event.gain_db <= INAUDIBLE):
        return None
    offset, pace, _ = source.timing
    shift = ((start + end) / 2 - (middle - offset) / pace) * SECOND
    return Stretch(take, source, start * SECOND, end * SECOND, shift, crop)


def framing_of(camera: Source) -> tuple[float, ...]:
    return camera.punch_in.crop if camera.punch_in else WHOLE


def _runs_into(one: Stretch, two: Stretch) -> bool:
    return two.start <= one.end + 1 and abs(one.shift - two.shift) < SAME_SYNC
