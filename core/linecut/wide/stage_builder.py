"""Builds a Stage from the chunks of a recording."""

from collections.abc import Callable, Sequence

import numpy as np

from linecut.faces.excerpts import Check
from linecut.footage import Microphone
from linecut.media.microphones import find_character
from linecut.util.cache import Entry
from linecut.wide import saliency
from linecut.wide.cast import Member, find_cast
from linecut.wide.chunks import Chunks, Watch
from linecut.wide.doubts import Doubts
from linecut.wide.holds import find_holds
from linecut.wide.mouths import MouthEvidence, MouthOdds
from linecut.wide.presence import keys_of, people_of, places_at
from linecut.wide.recording import Recording
from linecut.wide.snippets import gather_speech
from linecut.wide.speakers import SILENT, Diarisation, diarise
from linecut.wide.stage import Casting, Stage, Turn


def build_stage(
    key: str,
    recording: Recording,
    chunks: Chunks,
    castings: Sequence[Casting],
    watch: Watch,
    check: Check,
    kept: Callable[..., Entry[MouthOdds]],
) -> Stage:
    """`kept` gives the place in the cache for the mouths' odds, from what else they depend on."""
    rate, times = float(recording.rate), recording.times
    sound_chunks = [
        (part.start / rate, _track_names(part.take.microphones), chunk)
        for part, own in zip(recording.parts, chunks.sound, strict=True)
        for chunk in own
    ]
    speech = gather_speech(sound_chunks, recording.seconds)
    tracks = [people_of(camera, chunks.picture, rate) for camera in recording.cameras]
    keys = [keys_of(camera, chunks.picture, rate) for camera in recording.cameras]
    mouths = MouthEvidence(recording, tracks, keys, speech)

    def speakers(castings: Sequence[Casting]) -> tuple[list[Member], np.ndarray, Diarisation]:
        members = find_cast(recording, tracks, mouths.odds, castings)
        lips = np.array([member.lips for member in members]).reshape(len(members), len(speech.snippets)).T
        # Whoever is ignored still has a voice, which must not go to the most similar of the rest.
        lips[:, [member.person.role == "audience" for member in members]] = SILENT
        return members, lips, diarise(speech.snippets, lips, _wearers(recording, members), mouths.glimpsed)

    def look_at_mouths() -> MouthOdds:
        Doubts(speech.snippets, mouths, lambda: speakers(())[1:]).settle(watch, check)
        return mouths.found()

    # The editor's names play no part in this, so that naming someone asks for no new model work.
    if any(tracks) and speech.snippets:
        entry = kept([each.start for each in speech.snippets], [person.pose for person in mouths.odds])
        mouths.restore(entry.get(look_at_mouths))
    members, _, found = speakers(castings)
    turns = found.turns
    cast = np.array([member.person.role == "cast" for member in members], bool)
    performing = np.array([member.person.role != "audience" for member in members], bool)

    places = np.full((len(recording.cameras), len(members), len(times), 4), np.nan, np.float32)
    activity = np.full((len(members), len(times)), np.nan)
    salience, brightness = np.zeros(activity.shape), np.zeros(len(times))
    motions = {id: [chunk.motion for chunk in own] for id, own in chunks.picture.items()}
    lights = {id: [(chunk.motion.times, chunk.brightness) for chunk in own] for id, own in chunks.picture.items()}
    for number, camera in enumerate(recording.cameras):
        rolling, motion = recording.rolling(camera), saliency.on_steps(recording, camera, motions)
        learned = saliency.on_steps(recording, camera, chunks.saliency) if chunks.saliency else None
        brightness = np.maximum(brightness, saliency.nearest_samples(recording, camera, lights))
        for index, member in enumerate(members):
            if not performing[index] or not (track := member.by_camera.get(number)):
                continue
            own = places[number, index] = np.where(rolling[:, None], places_at(track, times, camera.aspect), np.nan)
            present, moves = np.isfinite(own[:, 0]), saliency.activity(motion, own, camera.aspect)
            activity[index] = np.fmax(activity[index], np.where(present, moves, np.nan))
            if learned is None:
                score = np.maximum(moves, saliency.reaction(track, times) * _silent(turns, index, times))
            else:
                score = saliency.attention(learned, own, camera.aspect)
            salience[index] = np.maximum(salience[index], score * present * cast[index])
    holds = find_holds(times, brightness, speech.noise, activity[cast], salience, turns)
    people = tuple(member.person for member in members)
    return Stage(
        key,
        recording,
        people,
        places,
        turns,
        salience.astype(np.float32),
        holds,
        _notes(members, turns, bool(sound_chunks)),
    )


def _track_names(microphones: Sequence[Microphone]) -> list[str]:
    return [f"{number} {each.name}" for number, each in enumerate(microphones, 1)]


def _wearers(recording: Recording, members: Sequence[Member]) -> dict[str, int]:
    names, found = [member.person.name for member in members], {}
    given = [member.person.name for member in members if member.person.named]
    for part in recording.parts:
        for track, microphone in zip(_track_names(part.take.microphones), part.take.microphones, strict=True):
            wearer = microphone.character
            if name := find_character(wearer, names) if wearer else find_character(microphone.name, given):
                found[track] = names.index(name)
    return found


def _silent(turns: Sequence[Turn], person: int, times: np.ndarray) -> np.ndarray:
    silent = np.ones(len(times), bool)
    for turn in turns:
        if turn.person == person:
            silent[slice(*np.searchsorted(times, (turn.start - 0.5, turn.end + 0.5)))] = False
    return silent


def _notes(members: Sequence[Member], turns: Sequence[Turn], has_sound: bool) -> tuple[str, ...]:
    notes = []
    if not members:
        notes.append("No face stays in the picture for 2 seconds, so the whole picture is held.")
    elif all(member.person.role != "cast" for member in members):
        notes.append("Everyone is ignored or in the audience, so the whole picture is held.")
    if audience := [member.person.name for member in members if member.person.role == "audience"]:
        notes.append(f"Taken for the audience, and given no shots unless you name them: {', '.join(audience)}.")
    if not turns:
        notes.append(f"{'Nobody speaks' if has_sound else 'There is no sound'}, so only movement chooses the shots.")
    if (unknown := sum(turn.end - turn.start for turn in turns if turn.person is None)) >= 2 and members:
        notes.append(f"{unknown:.0f} s of speech belongs to nobody in the picture, so the wide is held for it.")
    return tuple(notes)
