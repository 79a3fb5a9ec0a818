"""What the editor has decided, in a form that outlives new analysis, moved media and a revised script."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from linecut.anchors import Anchor, Finder
from linecut.cutting.choices import Choices
from linecut.footage import Source, Take
from linecut.project.carrying import IntoRecordings, IntoRevision
from linecut.project.records import Circle, Comment, Correction, Mark, Pace, Rewrite, marked
from linecut.project.revisions import Draft, DraftFile, Revision, draft_lines, revision_of
from linecut.project.take_files import fingerprints, is_track_of, own_files, takes_by_file
from linecut.scene import FaceName, Scene, source_of
from linecut.screenplay import Line
from linecut.timecode import Span

VERSION = 4


@dataclass(frozen=True)
class Cut:
    """A saved cut. The one without a name is being worked on, and has the project's own choices."""

    name: str
    footage: tuple[str, ...]  # with `lines`, these say which scene it is of
    lines: tuple[str, ...]
    style: Mapping[str, Any]  # as plain data, so that a plug-in's idiom does not make the file unreadable without it
    shown: tuple[Mark, ...] = ()  # readings to keep, whatever the style would choose
    chosen: "Decisions | None" = None  # the pins, bans and pauses that it was made with


@dataclass(frozen=True)
class Decisions:
    """The decisions of all the project's dialogue jobs. None is discarded unless the editor asks."""

    storage_key = "decisions"

    version: int = VERSION
    pins: tuple[Mark, ...] = ()
    bans: tuple[Mark, ...] = ()
    excluded: tuple[str, ...] = ()  # fingerprints
    paces: tuple[Pace, ...] = ()
    corrections: tuple[Correction, ...] = ()  # later ones win
    names: tuple[FaceName, ...] = ()  # later ones win
    # From versions 1 and 2, and still without a spot.
    track_names: Mapping[str, str | None] = field(default_factory=dict)
    holds: tuple[Mark, ...] = ()  # pins that no reaction may cut away from
    rewrites: tuple[Rewrite, ...] = ()  # in the order made
    cuts: tuple[Cut, ...] = ()
    drafts: tuple[Draft, ...] = ()  # oldest first
    circles: tuple[Circle, ...] = ()
    comments: tuple[Comment, ...] = ()

    def revision(self, scene: Scene) -> Revision:
        """Compare the scene with its drafts."""
        if not self.drafts:
            return Revision()
        files = fingerprints(scene.takes)
        own = revision_of(self.drafts, [scene.all_lines], files)
        # A face may have been named in another scene of the same take.
        others = revision_of((each for each in self.drafts if each not in own.drafts), scene.other_scenes, files)
        return replace(own, recasts=others.recasts | own.recasts)

    def carried(self, scene: Scene) -> Self:
        """Restate the decisions in the scene's present lines and characters. Each keeps its place in its field."""
        return self._in_recordings(scene.takes)._carried(self.revision(scene), fingerprints(scene.takes))

    def carried_to_script(self, scenes: Sequence[Sequence[Line]], takes: Sequence[Take]) -> Self:
        """Do as `carried`, before analysis has found the scenes."""
        files = fingerprints(takes)
        return self._in_recordings(takes)._carried(revision_of(self.drafts, scenes, files), files)

    def _in_recordings(self, takes: Sequence[Take]) -> Self:
        if not (into := IntoRecordings(takes)).wholes:
            return self

        def cut(each: Cut) -> Cut:
            chosen = each.chosen and each.chosen._in_recordings(takes)
            return replace(each, shown=into.anchored(each.shown), chosen=chosen)

        return replace(
            self,
            pins=into.anchored(self.pins),
            bans=into.anchored(self.bans),
            holds=into.anchored(self.holds),
            comments=into.anchored(self.comments),
            corrections=tuple(map(into.correction, self.corrections)),
            names=tuple(map(into.name, self.names)),
            rewrites=tuple(map(into.rewrite, self.rewrites)),
            cuts=tuple(map(cut, self.cuts)),
        )

    def _carried(self, revision: Revision, files: Collection[str]) -> Self:
        if not (revision.ids or revision.recasts):
            return self
        into = IntoRevision(revision)

        def marks(old: tuple[Mark, ...]) -> tuple[Mark, ...]:
            return tuple(into.mark(each) if each.at.fingerprint in files else each for each in old)

        def cut(each: Cut) -> Cut:
            chosen = each.chosen and each.chosen._carried(revision, files)
            return replace(each, lines=tuple(map(into.line, each.lines)), shown=marks(each.shown), chosen=chosen)

        def ours(footage: Iterable[str]) -> bool:
            return any(file in files for file in footage)

        return replace(
            self,
            pins=marks(self.pins),
            bans=marks(self.bans),
            holds=marks(self.holds),
            paces=tuple(
                replace(each, line=into.line(each.line)) if each.footage in files else each for each in self.paces
            ),
            corrections=tuple(
                into.correction(each) if each.at.fingerprint in files else each for each in self.corrections
            ),
            names=tuple(into.name(each) if each.at.fingerprint in files else each for each in self.names),
            rewrites=tuple(into.rewrite(each) if ours(each.footage) else each for each in self.rewrites),
            cuts=tuple(cut(each) if ours(each.footage) else each for each in self.cuts),
        )

    def former_files(self, scene: Scene) -> set[str]:
        """Give the files that the scene had when its lines were changed or cuts of it saved, even before any draft.

        These decisions must already be `carried` to the scene.
        """
        lines = {line.id for line in scene.all_lines}
        changes = [each.footage for each in self.rewrites_of(scene.takes) if each.line in lines]
        cuts = [each.footage for each in self._cuts_of(scene).values()]
        return {file for footage in (*changes, *cuts) for file in footage}

    def has_any_on(self, files: Collection[str]) -> bool:
        """Tell whether anything is decided about those files."""
        anchored = (*self.pins, *self.bans), self.corrections, self.names, self.comments
        named = (
            *(each.at.fingerprint for kind in anchored for each in kind),
            *self.excluded,
            *(each.footage for each in self.paces),
            *(file for kind in (self.rewrites, self.cuts) for each in kind for file in each.footage),
        )
        return any(file in files for file in named)

    def with_drafts(self, scenes: Iterable[Scene]) -> Self:
        """Record the scenes as they stand, so that these decisions can follow them. Call it with every change."""
        drafts, stamped = self.drafts, self
        for scene in scenes:
            earlier, lines = self.revision(scene).drafts, draft_lines(scene.all_lines)
            draft = Draft(_draft_files(scene, earlier), lines)
            stamped = stamped._stamped(draft.id, fingerprints(scene.takes))
            if not self.has_any_on(draft.files):
                drafts = tuple(each for each in drafts if each not in earlier)
            elif not earlier or earlier[-1] != draft:
                # The panel's rewordings keep the ids. Of such drafts, the first and the latest are enough.
                alike = [each for each in earlier if [line.id for line in each.lines] == [line.id for line in lines]]
                spare = [*alike[1:], *(each for each in alike[:1] if each.lines == lines)]
                drafts = (*(each for each in drafts if each not in spare), draft)
        return replace(stamped, drafts=drafts)

    def _stamped(self, draft: str, files: Collection[str]) -> Self:
        """Record the draft in the new decisions on those files that name characters."""

        def stamp(each: Any, names: object) -> Any:
            return replace(each, draft=draft) if names and not each.draft and each.at.fingerprint in files else each

        return replace(
            self,
            names=tuple(stamp(each, each.character) for each in self.names),
            corrections=tuple(stamp(each, each.visible or each.at.punch_in) for each in self.corrections),
        )

    def choices(self, scene: Scene, finder: Finder | None = None) -> Choices:
        """Give the pins, bans and pauses that bear on the scene."""
        return self.carried(scene)._choices(scene, finder)

    def _choices(self, scene: Scene, finder: Finder | None) -> Choices:
        footage, lines = fingerprints(scene.takes), {line.id for line in scene.lines}
        finder = finder or Finder(scene.readings if self.pins or self.bans else ())
        paces = [pace for pace in self.paces if pace.footage in footage and pace.line in lines]
        pinned = frozenset({reading.line: reading.id for reading in marked(scene, self.pins, finder)}.values())
        return Choices(
            pinned,
            frozenset(reading.id for reading in marked(scene, self.bans, finder)),
            frozenset(take for file, take in own_files(scene.takes).items() if file in self.excluded),
            {pace.line: pace.pause for pace in paces if pace.pause is not None},
            {pace.line: pace.split for pace in paces if pace.split is not None},
            held=pinned & {reading.id for reading in marked(scene, self.holds, finder)},
        )

    def with_choices(self, scene: Scene, choices: Choices, finder: Finder | None = None) -> Self:
        """Put `choices` in place of those that bore on the scene."""
        footage, lines = fingerprints(scene.takes), {line.id for line in scene.lines}
        finder = finder or Finder(scene.readings)
        revision = self.revision(scene)
        now = self._in_recordings(scene.takes)._carried(revision, footage)

        def marks(stored: tuple[Mark, ...], carried: tuple[Mark, ...], ids: frozenset[str]) -> tuple[Mark, ...]:
            dormant = [mark for mark, same in zip(stored, carried, strict=True) if not same.find(scene, finder)]
            return (*dormant, *(Mark.of(scene, reading) for reading in scene.readings if reading.id in ids))

        # A pause has a copy for each file. One left on a take that is away would come back with that take.
        former = now.former_files(scene).union(*(draft.files for draft in revision.drafts))
        paced = {pace.line for pace in now.paces if pace.footage in footage and pace.line in lines}
        paced.update(choices.pauses, choices.splits)
        replaced = {
            pace
            for pace in self.paces
            if (pace.footage in footage or pace.footage in former) and revision.ids.get(pace.line, pace.line) in paced
        }
        paces = [pace for pace in self.paces if pace not in replaced]
        files = list(takes_by_file(take for take in scene.takes if take.microphones))  # drafts list no cutaway
        files += sorted({pace.footage for pace in replaced} - footage)
        for line in sorted({*choices.pauses, *choices.splits}):
            pause, split = choices.pauses.get(line), choices.splits.get(line)
            paces += [Pace(file, line, pause, split) for file in files]
        own = own_files(scene.takes)
        excluded = [file for file in self.excluded if file not in own]
        return replace(
            self,
            pins=marks(self.pins, now.pins, choices.pinned),
            bans=marks(self.bans, now.bans, choices.banned),
            holds=marks(self.holds, now.holds, choices.held & choices.pinned),
            excluded=(*excluded, *(file for file, take in own.items() if take in choices.excluded)),
            paces=tuple(paces),
        )

    def without_corrections(self, scene: Scene) -> Self:
        """Drop every correction, name and rewritten line of the scene's footage."""
        files = fingerprints(scene.takes)
        return replace(
            self,
            corrections=tuple(each for each in self.corrections if each.at.fingerprint not in files),
            names=tuple(each for each in self.names if each.at.fingerprint not in files),
            track_names={
                id: name for id, name in self.track_names.items() if not any(is_track_of(id, file) for file in files)
            },
            rewrites=tuple(each for each in self.rewrites if files.isdisjoint(each.footage)),
        )

    def names_of(self, takes: Iterable[Take], cast: Collection[str] = ()) -> tuple[FaceName, ...]:
        """Give the names for faces in the takes. With a `cast`, leave out those for anyone else."""
        footage = fingerprints(takes)
        own = (replace(each, draft=None) for each in self.names if each.at.fingerprint in footage)
        return tuple(each for each in own if not cast or each.character is None or each.character in cast)

    def rewrites_of(self, takes: Iterable[Take]) -> tuple[Rewrite, ...]:
        footage = fingerprints(takes)
        return tuple(each for each in self.rewrites if not footage.isdisjoint(each.footage))

    def cuts_of(self, scene: Scene) -> dict[str, Cut]:
        """Give the scene's saved cuts by name, oldest first."""
        return self.carried(scene)._cuts_of(scene)

    def _cuts_of(self, scene: Scene) -> dict[str, Cut]:
        footage, lines = fingerprints(scene.takes), {line.id for line in scene.lines}
        return {
            cut.name: cut for cut in self.cuts if not footage.isdisjoint(cut.footage) and lines.intersection(cut.lines)
        }


def _draft_files(scene: Scene, earlier: Sequence[Draft]) -> dict[str, DraftFile]:
    """List the scene's files and those of its earlier drafts, but no cutaway, which any scene may share."""
    spans: dict[int, tuple[Source, int, int]] = {}
    for reading in scene.readings:
        source = source_of(reading)
        _, start, end = spans.get(id(source), (source, reading.start, reading.end))
        spans[id(source)] = source, min(start, reading.start), max(end, reading.end)
    files = {
        source.media.fingerprint: DraftFile(source.media.path.name)
        for take in scene.takes
        for source in take.sources
        if take.microphones
    }
    files |= earlier[-1].files if earlier else {}
    for source, start, end in spans.values():
        at = Anchor.within(source, Span(start, end))
        old = files.get(at.fingerprint)
        edges = (at.start, at.end, old.start, old.end) if old and old.end else (at.start, at.end)
        files[at.fingerprint] = DraftFile(source.media.path.name, min(edges), max(edges))
    return files
