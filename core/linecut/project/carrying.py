"""Restates one decision after its file has joined a recording, or its script has been revised."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from linecut.anchors import Anchor
from linecut.footage import Take
from linecut.project.records import Correction, Mark, Rewrite
from linecut.project.revisions import Revision
from linecut.scene import FaceName


class IntoRecordings:
    """Restates what was decided in a later chapter of a recording, while that was a take of its own."""

    def __init__(self, takes: Sequence[Take]) -> None:
        chaptered = (source.media for take in takes for source in take.sources if source.media.chapters)
        # For each later chapter, its recording and the seconds into that at which it starts.
        self.wholes = {
            file.fingerprint: (media.fingerprint, float(at)) for media in chaptered for at, file in media.files[1:]
        }

    def anchored(self, own: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(replace(each, at=self._anchor(each.at)) for each in own)

    def correction(self, each: Correction) -> Correction:
        start, end = (self._later(edge, each.at.fingerprint) for edge in (each.start, each.end))
        return replace(each, at=self._anchor(each.at), start=start, end=end)

    def name(self, each: FaceName) -> FaceName:
        file = each.at.fingerprint
        return replace(each, at=replace(each.at, fingerprint=self._whole(file), time=self._later(each.at.time, file)))

    def rewrite(self, each: Rewrite) -> Rewrite:
        return replace(each, said=each.said and self._anchor(each.said))

    def _anchor(self, at: Anchor) -> Anchor:
        file = at.fingerprint
        return Anchor(self._whole(file), self._later(at.start, file), self._later(at.end, file), at.punch_in)

    def _later(self, seconds: Any, file: str) -> Any:
        return seconds + self.wholes[file][1] if seconds is not None and file in self.wholes else seconds

    def _whole(self, file: str) -> str:
        return self.wholes[file][0] if file in self.wholes else file


class IntoRevision:
    """Restates a decision in the script's present lines and characters."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._speakers = {line.id: line.speaker for draft in revision.drafts for line in draft.lines}

    def line(self, id: Any) -> Any:
        return self._revision.ids.get(id, id)

    def mark(self, each: Mark) -> Mark:
        key = self._revision.drafted_key(each.line) if self._revision.recasts else each.line
        return Mark(self._anchor(each.at, key), self._revision.keys.get(key, key))

    def correction(self, each: Correction) -> Correction:
        visible = each.visible and tuple(self._who(name, each.draft) for name in each.visible)
        return replace(each, at=self._anchor(each.at, each.draft), line=self.line(each.line), visible=visible)

    def name(self, each: FaceName) -> FaceName:
        return replace(each, character=self._who(each.character, each.draft))

    def rewrite(self, each: Rewrite) -> Rewrite:
        recast = {old: new for old, new in self._revision.recasts.get(each.line, {}).items() if new}
        renamed = self._revision.script_characters | recast
        each = replace(each, speaker=each.speaker and renamed.get(each.speaker, each.speaker))
        # Where the writer has changed the words as well, nothing says whose should stand.
        if each.text and not each.said and self._speakers.get(each.line) not in renamed:
            return each
        return replace(each, line=self.line(each.line), after=self.line(each.after), before=self.line(each.before))

    def _anchor(self, at: Anchor, used_in: str | None) -> Anchor:
        return replace(at, punch_in=self._who(at.punch_in, used_in))

    def _who(self, character: Any, used_in: str | None) -> Any:
        return character and self._revision.character(character, used_in)
