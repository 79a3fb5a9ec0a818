"""Finds a scene's decisions that cannot be carried out, says why, and forgets them on request.

A decision is the scene's if it is about its takes, or about a take that one of its drafts, saved cuts or changed
lines had. Those of other jobs and of the script's other scenes are passed over, also where a scene has been split.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from linecut.anchors import Anchor, Finder
from linecut.project.decisions import Decisions
from linecut.project.records import Correction, Mark
from linecut.project.revisions import AD_LIB, DraftFile, DraftLine, excerpt, is_revised, revision_of
from linecut.project.take_files import fingerprints
from linecut.scene import Scene
from linecut.script.ids import line_key

REMEDY = "To forget what is not applied, use `linecut correct ... --forget-lost`, or Forget in the panel's Notes."
_UNKNOWN_LINE = "a line that the script has since changed or lost"


@dataclass(frozen=True)
class Dormant:
    sentence: str
    stored: object  # the decision, as it is in a field of Decisions


def dormant_notes(dormant: Sequence[Dormant]) -> list[str]:
    return list(dict.fromkeys(f"Not applied: {each.sentence}" for each in dormant))


def without_dormant(decisions: Decisions, dormant: Sequence[Dormant]) -> Decisions:
    """Forget these decisions. A saved cut loses only the readings that it can no longer have."""
    gone = [each.stored for each in dormant]

    def kept(stored: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(each for each in stored if each not in gone)

    kinds = "pins", "bans", "holds", "excluded", "paces", "corrections", "names", "rewrites"
    cuts = tuple(replace(cut, shown=kept(cut.shown)) for cut in decisions.cuts)
    return replace(decisions, cuts=cuts, **{kind: kept(getattr(decisions, kind)) for kind in kinds})  # type: ignore[arg-type]


def find_dormant(scene: Scene, stored: Decisions, placed: Sequence[Correction]) -> list[Dormant]:
    """Search a scene that has its corrections, and still has its omitted lines. `placed` found their readings."""
    if not (stored.drafts or stored.has_any_on(fingerprints(scene.takes))):
        return []
    search = _Search(scene, stored)
    kinds = search.marks(), search.takes(), search.paces(), search.corrections(placed), search.rewrites(), search.cuts()
    return [each for kind in kinds for each in kind]


class _Search:
    def __init__(self, scene: Scene, stored: Decisions) -> None:
        self._scene, self._stored, self._now = scene, stored, stored.carried(scene)
        self._finder, self._files = Finder(scene.readings), fingerprints(scene.takes)
        revision = stored.revision(scene)
        self._known = {file: each for draft in revision.drafts for file, each in draft.files.items()}
        self._others = [draft for draft in stored.drafts if draft not in revision.drafts]
        self._known = dict.fromkeys(self._undrafted_files(), DraftFile("an earlier take")) | self._known
        self._names = {file: each.name for file, each in self._known.items()}
        self._names |= {each.media.fingerprint: each.media.path.name for take in scene.takes for each in take.sources}
        self._lines = {line.id: line for line in scene.lines}
        drafted = [line for draft in revision.drafts for line in draft.lines]
        absent = [line for line in drafted if revision.ids.get(line.id, line.id) not in self._lines]
        self._elsewhere = {line.id for lines in scene.other_scenes for line in lines}
        for lines in scene.other_scenes if absent else ():
            self._elsewhere.update(revision_of(revision.drafts, [lines], self._known).ids)
        self._absent: dict[str, DraftLine] = {line.id: line for line in absent}
        self._gone = {line.id: line for line in absent if line.id not in self._elsewhere}
        self._moved_keys = {line.key for line in absent if line.id in self._elsewhere}  # as when a scene is split
        self._revised = {line.id for line in drafted if line.id in revision.ids}
        self._by_key = {line.key: f'the line "{excerpt(line)}"' for line in self._gone.values()}
        self._by_key |= {line_key(line): f"line {line.number}" for line in scene.lines}
        self._revised_keys = revision.keys

    def marks(self) -> Iterator[Dormant]:
        for kind, field in (("pin", "pins"), ("ban", "bans")):
            for stored, mark in self._both(field):
                if trouble := self._trouble(mark):
                    yield Dormant(f"your {'hold' if stored in self._stored.holds else kind} on {trouble}.", stored)

    def takes(self) -> Iterator[Dormant]:
        for file in filter(self._is_removed, self._stored.excluded):
            yield Dormant(f"you excluded {self._names[file]}, which {self._why_absent(file)}.", file)
        named = {each.character for each in self._now.names if each.at.fingerprint in self._files}
        for name in self._stored.names:
            if (
                name.character not in (None, *named)
                and not name.split
                and self._is_removed(file := name.at.fingerprint)
            ):
                where = f"{self._names[file]}, which {self._why_absent(file)}"
                yield Dormant(f"you named a face {name.character} in {where}.", name)

    def paces(self) -> Iterator[Dormant]:
        for stored, pace in self._both("paces"):
            kind, seconds = ("split", pace.split) if pace.pause is None else ("pause", pace.pause)
            if pace.footage in self._names and pace.line in self._gone:
                yield Dormant(f"your {kind} at {self._gone_line(pace.line)}.", stored)
            elif pace.footage in self._names and self._is_unknown(pace.line):
                yield Dormant(f"your {kind} of {seconds or 0:g} s at {_UNKNOWN_LINE}.", stored)

    def corrections(self, placed: Sequence[Correction]) -> Iterator[Dormant]:
        cast = {*self._scene.cast, *self._scene.characters}
        for stored, each in self._both("corrections"):
            if (file := each.at.fingerprint) not in self._names:
                continue
            what = f"your correction at {each.at.start:.1f} s in {self._names[file]}"
            if self._is_removed(file):
                yield Dormant(f"{what}, which {self._why_absent(file)}.", stored)
            elif each not in placed:
                if self._is_within_scene(each.at):
                    yield Dormant(f"{what}, where no reading is found now.", stored)
            elif each.line in self._absent:
                yield Dormant(f"{what}, to {self._gone_line(each.line)}.", stored)
            elif strangers := [name for name in each.visible or () if name not in cast]:
                yield Dormant(f"{what} shows {' and '.join(strangers)}, who is not in the script now.", stored)

    def rewrites(self) -> Iterator[Dormant]:
        for stored, each in self._both("rewrites"):
            if self._files.isdisjoint(each.footage):
                continue
            if each.said:
                beside = each.after or each.before or ""
                if each.line not in self._lines and (beside in self._gone or self._is_unknown(beside)):
                    yield Dormant(f'your ad-lib "{each.text}" beside {self._gone_line(beside)}.', stored)
            elif each.line in self._gone:
                yield Dormant(f"your change to {self._gone_line(each.line)}.", stored)
            elif self._is_unknown(each.line):
                change = f'wording "{each.text}" of' if each.text else "omission of" if each.omitted else "change to"
                yield Dormant(f"your {change} {_UNKNOWN_LINE}.", stored)
            elif (
                each.after and each.line in self._lines and (each.after in self._absent or self._is_unknown(each.after))
            ):
                yield Dormant(f"your move of a line to after {self._gone_line(each.after)}.", stored)
            elif each.line in self._revised and each.line not in self._lines:
                yield Dormant(f'your wording "{each.text}", as the script has changed that line since.', stored)

    def cuts(self) -> Iterator[Dormant]:
        own = self._stored.cuts_of(self._scene).values()
        for stored_cut, cut in self._both("cuts"):
            lost = zip(stored_cut.shown, cut.shown, strict=True) if cut in own else ()
            marks = [stored for stored, mark in lost if self._is_lost(mark)]
            count = f"{len(marks)} readings" if marks[1:] else "1 reading"
            what = f'{count} of the saved cut "{cut.name}"' if cut.name else f"{count} that you swapped in"
            yield from (Dormant(f"{what} cannot be found, so the style chooses there.", mark) for mark in marks)

    def _both(self, field: str) -> Iterator[tuple[Any, Any]]:
        """Pair each decision as stored with itself as carried to this scene."""
        return zip(getattr(self._stored, field), getattr(self._now, field), strict=True)

    def _trouble(self, mark: Mark) -> str | None:
        file = mark.at.fingerprint
        if file not in self._names or not self._is_lost(mark):
            return None
        line = self._by_key.get(self._revised_keys.get(mark.line, mark.line))
        if self._is_removed(file):
            return line and f"{line} in {self._names[file]}, which {self._why_absent(file)}"
        where = f"at {mark.at.start:.1f} s in {self._names[file]}"
        if reading := self._finder.at(mark.at):
            return (
                f"{line or 'a line since changed'} {where}, which is now line {self._scene.line_number(reading.line)}"
            )
        if (line and not self._is_in_another_scene(mark.at)) or self._is_within_scene(mark.at):
            return f"{line or 'a line since changed'} {where}, where no reading of it is found now"
        return None

    def _is_lost(self, mark: Mark) -> bool:
        """Tell whether a mark has no reading in this scene, and cannot be another scene's."""
        if mark.find(self._scene, self._finder):
            return False
        if self._revised_keys.get(mark.line, mark.line) in self._by_key:
            shared = bool(self._moved_keys) and mark.line in self._other_keys  # both parts of a split scene say it
            return not shared or self._is_removed(mark.at.fingerprint) or self._is_within_scene(mark.at)
        if mark.line in self._other_keys:
            return False
        return self._is_within_scene(mark.at) or not any(is_revised(mark.line, key) for key in self._other_keys)

    @cached_property
    def _other_keys(self) -> set[str]:
        return self._moved_keys | {line_key(line) for lines in self._scene.other_scenes for line in lines}

    def _is_unknown(self, id: str) -> bool:
        """Tell whether a line is in no scene and no draft, as when it changed before the first draft was recorded."""
        return bool(id) and not id.startswith(AD_LIB) and id not in self._known_lines

    @cached_property
    def _known_lines(self) -> set[str]:
        script = {*self._lines, *self._elsewhere}
        drafted = {line.id for draft in self._stored.drafts for line in draft.lines}
        other_jobs = {line for cut in self._now.cuts if script.isdisjoint(cut.lines) for line in cut.lines}
        return script | drafted | other_jobs

    def _undrafted_files(self) -> set[str]:
        """List the scene's former files that no draft has, if they had readings: any job may share a cutaway."""
        stored = self._stored
        marks = *stored.pins, *stored.bans, *(mark for cut in stored.cuts for mark in cut.shown)
        spoken = {each.at.fingerprint for kind in (marks, stored.corrections) for each in kind}
        spoken -= {*self._files, *(file for draft in stored.drafts for file in draft.files)}
        return spoken & self._now.former_files(self._scene) if spoken else set()

    def _is_removed(self, file: str) -> bool:
        return file in self._known and file not in self._files and file not in self._scene.job_files

    def _why_absent(self, file: str) -> str:
        replaced = any(self._names[each] == self._names[file] for each in self._files)
        return "has been replaced by another file of that name" if replaced else "is no longer among the takes"

    def _is_within_scene(self, at: Anchor) -> bool:
        if self._moved_keys:  # the drafts' times cover the other scene too
            return self._is_between_lines(at)
        return spans(self._known.get(at.fingerprint), at) and not self._is_in_another_scene(at)

    def _is_between_lines(self, at: Anchor) -> bool:
        """Tell whether the place lies between two readings of one run through the scene."""
        places = ((Anchor.of(reading), reading.line) for reading in self._scene.readings)
        starts = sorted((place.start, line) for place, line in places if place.fingerprint == at.fingerprint)
        return any(start <= at.start < end and line < later for (start, line), (end, later) in pairwise(starts))

    def _is_in_another_scene(self, at: Anchor) -> bool:
        return any(spans(draft.files.get(at.fingerprint), at) for draft in self._others)

    def _gone_line(self, id: str) -> str:
        if id not in self._absent:
            return _UNKNOWN_LINE
        why = "the script no longer has" if id in self._gone else "is now in another scene"
        return f'the line "{excerpt(self._absent[id])}", which {why}'


def spans(file: DraftFile | None, at: Anchor) -> bool:
    """Tell whether a place lies in the part of a file that a draft's scene takes up."""
    return file is not None and file.start < (at.start + at.end) / 2 < file.end
