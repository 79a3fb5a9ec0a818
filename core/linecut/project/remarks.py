"""The editor's circles on takes and comments on readings."""

from collections.abc import Sequence
from dataclasses import replace

from linecut.anchors import Anchor, Finder
from linecut.footage import Source, Take
from linecut.project.decisions import Decisions
from linecut.project.dormant import spans
from linecut.project.records import Circle, Comment
from linecut.project.revisions import Draft
from linecut.project.take_files import fingerprints
from linecut.scene import Reading, Scene, source_of
from linecut.timecode import Span


def with_circle(decisions: Decisions, take: Take, circled: bool, camera: Source | None = None) -> Decisions:
    """Circle a take, or take its circle off. `camera` says which slate is meant, where the take ran over several."""
    wanted = take.slate_for(camera)
    cameras = [each for each in take.cameras if not camera or take.slate_for(each) == wanted]
    files = [each.media.fingerprint for each in cameras or [take.microphones[0].source]]
    others = (each for each in decisions.circles if each.fingerprint not in files)
    return replace(decisions, circles=(*others, *(Circle(file, circled) for file in files)))


def with_comment(decisions: Decisions, reading: Reading, text: str) -> Decisions:
    """Put `text` in place of the comment on a reading. Blank text removes it."""
    whole = replace(reading, camera=replace(reading.camera, punch_in=None)) if reading.camera else reading
    others = [each for each in decisions.comments if not each.at.find([whole])]
    return replace(decisions, comments=(*others, *([Comment(Anchor.of(whole), text.strip())] if text.strip() else [])))


def circled(scene: Scene, circles: Sequence[Circle]) -> Scene:
    """Lay the editor's circles over the slates of the scene's takes."""
    verdicts = {each.fingerprint: each.circled for each in circles}
    takes = {
        take.id: replace(take, circles=own)
        for take in (scene.takes if verdicts else ())
        if (own := tuple((file, verdicts[file]) for file in sorted(fingerprints([take])) if file in verdicts))
    }
    if not takes:
        return scene
    readings = (replace(each, take=takes[each.take.id]) if each.take.id in takes else each for each in scene.readings)
    return replace(scene, takes=tuple(takes.get(take.id, take) for take in scene.takes), readings=tuple(readings))


def commented(scene: Scene, comments: Sequence[Comment], others: Sequence[Draft] = ()) -> Scene:
    """Give each comment to its reading and to that reading's punch-ins. One without a reading becomes a note.

    `others` are the drafts of other scenes, which may lie in the same takes.
    """
    files = {source.media.fingerprint: source.media for take in scene.takes for source in take.sources}
    if not (own := [each for each in comments if each.at.fingerprint in files]):
        return scene
    finder, notes = Finder(scene.readings), []
    texts: dict[tuple[str, Span], list[str]] = {}
    for comment in own:
        if reading := finder.at(comment.at):
            texts.setdefault(_place(reading), []).append(comment.text)
        elif not any(spans(draft.files.get(comment.at.fingerprint), comment.at) for draft in others):
            place = f"{comment.at.start:.1f} s into {files[comment.at.fingerprint].path.name}"
            notes.append(f"Your comment at {place} is on no reading of {scene.heading or 'the scene'}: {comment.text}")
    readings = (
        replace(each, comment=" ".join(said)) if (said := texts.get(_place(each))) else each for each in scene.readings
    )
    return replace(scene, readings=tuple(readings), notes=(*scene.notes, *notes))


def _place(reading: Reading) -> tuple[str, Span]:
    return source_of(reading).media.fingerprint, reading.span
