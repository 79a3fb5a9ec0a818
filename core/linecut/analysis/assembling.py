"""Puts what was matched, heard and seen together as a Scene."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

from linecut.align.heard import Heard, to_span
from linecut.align.judging import Match
from linecut.analysis.perceiving import microphones_of, on_file_clock
from linecut.footage import Media, Source, Take
from linecut.labels import sentiment
from linecut.labels.delivery import Spoken, intensity_of, label_deliveries
from linecut.labels.picture.seen import Seen
from linecut.labels.picture.views import label_views
from linecut.labels.surroundings import surroundings_of
from linecut.scene import Reading, Scene, Sentiment, View, Word
from linecut.screenplay import ScriptScene
from linecut.timecode import SECOND, Span, seconds_to_samples

_SLACK = SECOND // 20  # a line may end this far past its camera's last frame


def assemble(
    script: ScriptScene,
    cast: tuple[str, ...],
    language: str,
    matches: Mapping[Take, Sequence[Match]],
    heard: Mapping[Take, Heard],
    seen: Mapping[str, Seen],
    cutaways: Sequence[Take],
    names: Mapping[str, str | None],
) -> Scene:
    """`seen` is by fingerprint, and `names` is the user's word on whose each face is."""
    surroundings = {take.id: surroundings_of(heard[take], own) for take, own in matches.items()}
    performances = [(take, match) for take, own in matches.items() for match in own]
    spoken = []
    for take, match in performances:
        speaker = script.lines[match.line].speaker
        microphone = microphones_of(take).index(take.microphone_for(speaker))
        spoken.append(
            Spoken(speaker, take.id, match, heard[take].signal, microphone, surroundings[take.id].tone_loudness)
        )

    readings = []
    counts: Counter[str] = Counter()
    for (take, match), delivery in zip(performances, label_deliveries(spoken), strict=True):
        span = to_span(match.frames)
        words = tuple(Word(word.text, *to_span((word.start, word.end))) for word in match.words)
        cameras: list[Source | None] = [c for c in take.cameras if c.media.fingerprint in seen and _holds(c, span)]
        for camera in cameras or [None]:
            name = f"{camera.media.fingerprint[:8] if camera else take.id[:8]}:{script.lines[match.line].id}"
            counts[name] += 1
            readings.append(
                Reading(
                    f"{name}:{counts[name]}",
                    match.line,
                    take,
                    camera,
                    *span,
                    words=words,
                    complete=match.complete,
                    confidence=match.confidence,
                    doubts=match.doubts,
                    delivery=delivery,
                )
            )

    readable = language == sentiment.LANGUAGE
    sentiments = tuple(sentiment.sentiment_of(line) if readable else None for line in script.lines)
    silent = [camera.media for take in cutaways for camera in take.cameras if camera.media.fingerprint in seen]
    views = _views(script, readings, silent, seen, names)
    readings = [replace(reading, view=views.get(reading.id, reading.view)) for reading in readings]
    readings = _with_intensity(script, readings, sentiments)
    unread = (
        f"Sentiment is read only in English, so in this script ({language}) intensity rests on the performance alone."
    )
    return Scene(
        script.heading,
        script.lines,
        (*matches, *cutaways),
        tuple(sorted(readings, key=lambda reading: reading.line)),
        sentiments,
        surroundings,
        script.number,
        script.closing_action,
        () if readable else (unread,),
        cast,
        {media.fingerprint: views[media.fingerprint] for media in silent},
    )


def _holds(camera: Source, span: Span) -> bool:
    start, end = on_file_clock(camera, span)
    return start >= -_SLACK and end <= seconds_to_samples(camera.media.duration) + _SLACK


def _views(
    script: ScriptScene,
    readings: Sequence[Reading],
    cutaways: Sequence[Media],
    seen: Mapping[str, Seen],
    names: Mapping[str, str | None],
) -> dict[str, View]:
    """By a reading's id, or a cutaway's fingerprint. A cutaway is judged by its middle third, away from the slate."""
    ids, spans = defaultdict(list), defaultdict(list)
    for reading in readings:
        if reading.camera:
            line, file = script.lines[reading.line], reading.camera.media.fingerprint
            ids[file].append(reading.id)
            spans[file].append((on_file_clock(reading.camera, reading.span), None if line.off_screen else line.speaker))
    for media in cutaways:
        third = seconds_to_samples(media.duration / 3)
        ids[media.fingerprint].append(media.fingerprint)
        spans[media.fingerprint].append((Span(third, 2 * third), None))
    labelled = label_views([(seen[file], spans[file]) for file in ids], names=names)
    return {
        id: view for own, shot in zip(ids.values(), labelled, strict=True) for id, view in zip(own, shot, strict=True)
    }


def _with_intensity(
    script: ScriptScene, readings: list[Reading], sentiments: Sequence[Sentiment | None]
) -> list[Reading]:
    """The face counts only where it is the speaker's."""
    faces: dict[str, dict[str, float]] = defaultdict(dict)
    for reading in readings:
        speaker = script.lines[reading.line].speaker
        if reading.view.faces and reading.view.faces[0].character == speaker:
            faces[speaker][reading.id] = reading.view.expressiveness
    usual = {speaker: median(own.values()) for speaker, own in faces.items()}
    livelier = {id: value - usual[speaker] for speaker, own in faces.items() for id, value in own.items()}
    return [
        replace(each, intensity=intensity_of(sentiments[each.line], each.delivery.energy, livelier.get(each.id, 0)))
        for each in readings
    ]
