"""Stores a wide recording's pins and reframes by file, time and place, and finds them again."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from linecut.project.directing import DirectingDecisions, SavedPin, SavedReframe
from linecut.project.directing_dormant import file_names
from linecut.wide.options import Delivery
from linecut.wide.pins import Pin
from linecut.wide.recording import recording_seconds
from linecut.wide.reframing import Offset, Reframe
from linecut.wide.stage import Stage


def saved_pins(decisions: DirectingDecisions, stage: Stage) -> tuple[Pin, ...]:
    """Give the saved pins that apply to the stage."""
    reels = [reel for camera in stage.recording.cameras for reel in camera.reels]
    sources, pins = {reel.source.media.fingerprint: reel.source for reel in reversed(reels)}, []
    for saved in decisions.pins:
        people = {stage.person_at(spot) for spot in saved.people}
        if saved.fingerprint in sources and None not in people:
            start, end = recording_seconds(sources[saved.fingerprint], np.array([saved.start, saved.end])).tolist()
            indices = tuple(sorted({each or 0 for each in people}))  # two may have been merged since
            pins.append(Pin(start, end, indices, saved.size, saved.camera, saved.exact))
    return tuple(pins)


def with_pins(decisions: DirectingDecisions, stage: Stage, pins: Iterable[Pin]) -> DirectingDecisions:
    """Return the decisions with the stage's saved pins replaced by `pins`."""
    reels = [reel for camera in stage.recording.cameras for reel in camera.reels]
    kept = [saved for saved in decisions.pins if not saved_pins(DirectingDecisions(pins=(saved,)), stage)]
    for pin in pins:
        source = next(
            (reel for reel in reels if reel.start <= pin.start * stage.recording.rate < reel.end), reels[0]
        ).source
        start, end = (round(source.offset + (1 + source.drift) * edge, 3) for edge in (pin.start, pin.end))
        spots = tuple(stage.people[index].spot for index in pin.people)
        file = source.media.fingerprint
        kept.append(SavedPin(file, float(start), float(end), spots, pin.size, pin.camera, pin.exact))
    return replace(decisions, pins=tuple(dict.fromkeys(reversed(kept)))[::-1]).with_recording(file_names(stage))


def saved_reframes(decisions: DirectingDecisions, stage: Stage, delivery: Delivery) -> tuple[Reframe, ...]:
    """Give the saved reframes that apply to the stage, in a delivery of this shape."""
    return tuple(filter(None, (_found(saved, stage, delivery) for saved in decisions.reframes)))


def with_reframe(decisions: DirectingDecisions, stage: Stage, delivery: Delivery, new: Reframe) -> DirectingDecisions:
    """Return the decisions with this reframe in place of any of the same crop. One that changes nothing is not kept."""
    new = replace(new, people=tuple(sorted(new.people)))
    kept = [
        saved
        for saved in decisions.reframes
        if not (found := _found(saved, stage, delivery)) or replace(found, offset=new.offset) != new
    ]
    if new.offset != Offset():
        file = stage.recording.cameras[new.camera].reels[0].source.media.fingerprint
        spots = tuple(stage.people[index].spot for index in new.people)
        kept.append(SavedReframe(file, round(delivery.aspect, 4), spots, new.size, new.offset, new.part))
    return replace(decisions, reframes=tuple(kept)).with_recording(file_names(stage))


def _found(saved: SavedReframe, stage: Stage, delivery: Delivery) -> Reframe | None:
    people = {stage.person_at(spot) for spot in saved.people}
    if None not in people and abs(saved.aspect / delivery.aspect - 1) < 0.01:
        for number, camera in enumerate(stage.recording.cameras):
            if any(reel.source.media.fingerprint == saved.fingerprint for reel in camera.reels):
                return Reframe(
                    tuple(sorted(each or 0 for each in people)), saved.size, saved.offset, number, saved.part
                )
    return None
