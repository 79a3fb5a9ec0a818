"""Stores the names that the editor gives to faces, and tells which of them have lost their face."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from linecut.cast.face_finder import CameraFile, Places, TakeFace
from linecut.project.decisions import Decisions
from linecut.project.take_files import fingerprints, is_track_of
from linecut.scene import FaceName, Scene


@dataclass(frozen=True)
class LostName:
    """A stored name that is on no face."""

    character: str | None
    file: CameraFile
    stored: FaceName | str  # in `Decisions.names`, or a key of `Decisions.track_names`
    in_script: bool = True  # False for a character that the script no longer has


def splitting(faces: Iterable[TakeFace]) -> list[FaceName]:
    """Say that each face is not the person that it was taken for."""
    return [FaceName(face.appearance.at, face.person.character, split=True) for face in faces]


def naming(faces: Sequence[TakeFace], character: str | None) -> list[FaceName]:
    """Say who the faces are. Where they are only some of a person's, they are split off, so that the rest stay."""
    chosen = {face.appearance for face in faces}
    leaving = [
        face
        for face in faces
        if not chosen.issuperset(face.person.appearances) and (character is None or character != face.person.character)
    ]
    return [*splitting(leaving), *(FaceName(face.appearance.at, character) for face in faces)]


def with_names(decisions: Decisions, scene: Scene, names: Sequence[FaceName]) -> Decisions:
    """Add names for faces of the scene, in place of older ones for those faces and of lost ones that they restore."""
    places = Places(scene)
    given = {(name.at.fingerprint, name.character) for name in names if not name.split}
    restored = [
        lost for lost in lost_names(scene, decisions, places) if (lost.file.media.fingerprint, lost.character) in given
    ]
    decisions = without_lost(decisions, restored)
    files = {name.at.fingerprint for name in names}
    kept = [
        (old, face.appearance.at if old.at.fingerprint in files and (face := places.face_at(old.at)) else old.at)
        for old in decisions.names
    ]
    for new in names:
        kept = [(old, at) for old, at in kept if at != new.at or _stands(old, new)] + [(new, new.at)]
    return replace(decisions, names=tuple(name for name, _ in kept))


def _stands(old: FaceName, new: FaceName) -> bool:
    """A split outlives a name for its face, which would otherwise pass to the faces that it was split from."""
    return old.split and (old.character != new.character or (new.character is None and not new.split))


def lost_names(scene: Scene, decisions: Decisions, places: Places | None = None) -> list[LostName]:
    """List the names for the scene's files that have no face. The scene must be a decided one."""
    if not (decisions.names or decisions.track_names):
        return []
    places = places or Places(scene)
    looked_at = {file: each for file, each in places.files.items() if places.readings_in(file) or places.faces_in(file)}
    looked_at |= {file: each for file, each in places.files.items() if file in scene.cutaway_views}
    lost = [
        LostName(character, each, track)
        for track, character in decisions.track_names.items()
        for file, each in looked_at.items()
        if is_track_of(track, file)
    ]
    # Where a face that was split off or called nobody is gone, there is nothing left to put right.
    cast = {*scene.cast, *(line.speaker for line in scene.all_lines)}
    return lost + [
        LostName(name.character, looked_at[name.at.fingerprint], stored, name.character in cast)
        for stored, name in zip(decisions.names, decisions.carried(scene).names, strict=True)
        if name.character and not name.split and name.at.fingerprint in looked_at
        if name.character not in cast
        or all(face.person.character != name.character for face in places.present(name.at))
    ]


def doubt_notes(scene: Scene, decisions: Decisions) -> list[str]:
    """Name the characters whose lines have gone to others since their faces were named, with no clear new name."""
    if not decisions.names:
        return []
    revision, files = decisions.revision(scene), fingerprints(scene.takes)
    cast = {*scene.cast, *(line.speaker for line in scene.all_lines)}  # a name for anyone else is reported as lost
    doubted = dict.fromkeys(
        name.character
        for name in decisions.names
        if name.character and name.character in cast and not name.split and name.at.fingerprint in files
        if revision.is_in_doubt(name.character, name.draft)
    )
    return [
        f"The face that you named {name} is in doubt, as the script has since given many of {name}'s lines to "
        "someone else: name the face again."
        for name in doubted
    ]


def without_lost(decisions: Decisions, lost: Iterable[LostName]) -> Decisions:
    stored = {each.stored for each in lost}
    return replace(
        decisions,
        names=tuple(name for name in decisions.names if name not in stored),
        track_names={track: name for track, name in decisions.track_names.items() if track not in stored},
    )


def lost_notes(lost: Iterable[LostName]) -> list[str]:
    """Write a sentence for each name, with all of its files."""
    files: dict[tuple[str | None, str], dict[str, None]] = defaultdict(dict)
    for each in lost:
        if isinstance(each.stored, str):
            why = "an earlier linecut did not record which face: give that name again"
        elif each.in_script:
            why = "that face cannot be found now: give that name again"
        else:
            why = "the script has no such character now: name the face again, or forget the name with --forget-lost"
        files[each.character, why][each.file.media.path.name] = None
    return [
        f"You {f'named a face {character}' if character else 'called a face nobody'} in {', '.join(names)}, but {why}."
        for (character, why), names in files.items()
    ]
