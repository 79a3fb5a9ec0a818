"""Goes over a finished Edit as an assistant would with the script in hand."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from linecut.checking import picture, words
from linecut.checking.findings import Finding, Problem, closed
from linecut.checking.speech import SceneSpeech
from linecut.checking.stretches import SLACK, Stretch, heard_stretches, seen_stretches
from linecut.checking.words import Hearing
from linecut.edit import Edit
from linecut.scene import Scene
from linecut.timecode import SECOND


def check(scene: Scene, edit: Edit, frames: range | None = None) -> tuple[Finding, ...]:
    """Find what is wrong in a cut of the scene, in order of time; with `frames`, only what touches those.

    The script is `edit.lines` in their order, less their lifted words or, if it lists none, the scene's lines.
    """
    return Checker(scene).check(edit, frames)


class Checker:
    """Checks cuts of one scene. It keeps what it has looked up in the takes, so make one for many checks."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.speech = scene, SceneSpeech(scene)

    def check(self, edit: Edit, frames: range | None = None) -> tuple[Finding, ...]:
        """Find what is wrong in a cut, as `check` does."""
        if not self.scene.lines:
            return ()
        run, rate = _Pass(self.scene, self.speech, edit, frames), edit.format.rate
        found = []
        for problem in sorted(run.problems(), key=lambda each: each.start):
            at, index = problem.frames(rate), run.line_at(problem) if problem.line is None else problem.line
            if frames is None or (at.start < frames.stop and frames.start < at.stop):
                sentence = f"Line {run.lines[index].number or index + 1} {problem.predicate}"
                found.append(Finding(problem.kind, index, at, closed(sentence)))
        return tuple(dict.fromkeys(found))


class _Pass:
    """One check of one Edit. Times are samples from the timeline's start."""

    def __init__(self, scene: Scene, speech: SceneSpeech, edit: Edit, frames: range | None) -> None:
        self.edit, self.per_frame = edit, SECOND / float(edit.format.rate)
        self.lines = [placed.line for placed in edit.lines] or list(scene.lines)
        self.frames = frames
        rate = float(edit.format.rate)
        self.sound, self.shots = heard_stretches(speech, edit.sound, rate), seen_stretches(speech, edit.picture, rate)
        self.hearings = sorted((each for one in self.sound for each in words.hearings_in(one)), key=lambda h: h.start)
        by_id = defaultdict(list)
        for hearing in self.hearings:
            by_id[hearing.utterance.line.id].append(hearing)
        own = {line.id for line in scene.lines}  # a timeline may hold other scenes too
        self.heard: dict[int, list[Hearing]] = {
            n: by_id[each.id] for n, each in enumerate(self.lines) if each.id in own
        }

    def problems(self) -> Iterator[Problem]:
        yield from self._script()
        scripted = {line.id for line in self.lines}
        yield from (words.unscripted(each) for each in self.hearings if each.utterance.line.id not in scripted)
        for stretch in self._wanted(self.sound):
            yield from words.chatter_in(stretch)
            yield from words.clipped_in(stretch)
        starts = [each.start for each in self.hearings]
        latest_ends = list(accumulate((each.end for each in self.hearings), max))
        shots = self._wanted(self.shots)
        for shot in shots:
            during = self.hearings[bisect_right(latest_ends, shot.start) : bisect_left(starts, shot.end)]
            yield from picture.lips_in(shot, during)
        for a, b in pairwise(shots):
            if picture.is_jump(a, b):
                names = (each.source.media.path.stem for each in (a, b))
                what = "within " + a.source.media.path.stem if a.source is b.source else "from {} to {}".format(*names)
                yield Problem("jump", b.start, b.start, f"has a jump cut {what}.")

    def _touches(self, start: float, end: float) -> bool:
        if self.frames is None:
            return True
        return start / self.per_frame <= self.frames.stop + 1 and end / self.per_frame >= self.frames.start - 1

    def _wanted(self, stretches: Sequence[Stretch]) -> Sequence[Stretch]:
        if self.frames is None:
            return stretches
        return [each for each in stretches if self._touches(each.start, each.end)]

    def _script(self) -> Iterator[Problem]:
        before: list[Hearing] = []
        for index, hearings in self.heard.items():
            line, placed = self.lines[index], self.edit.lines[index] if self.edit.lines else None
            lifted = placed.lifted if placed else frozenset()
            if not hearings:
                start = placed.record_in * self.per_frame if placed else before[0].end if before else 0
                if len(lifted) < len(line.words):
                    end = placed.record_out * self.per_frame if placed else start
                    yield Problem("missing", start, end, "is not heard.", index)
                continue
            start, end = hearings[0].start, max(each.end for each in hearings) if hearings[1:] else hearings[0].end
            if self._touches(start - SECOND, end + SECOND):
                yield from words.wording(index, line, lifted, hearings)
            if before and end <= before[0].start and not line.dual:
                yield Problem("order", start, end, "comes before the line that it should follow.", index)
            before = hearings

    def line_at(self, problem: Problem) -> int:
        """Return the line that is heard nearest to a problem. A cut in a pause belongs to the line after it."""
        middle = (problem.start + problem.end) / 2
        spans = [(each.start, each.end, index) for index, own in self.heard.items() for each in own]
        if problem.kind == "jump" and (later := [span for span in spans if span[1] > middle + SLACK]):
            return min(later)[2]
        nearest = min(spans, key=lambda span: max(span[0] - middle, middle - span[1]), default=None)
        return nearest[2] if nearest else next(iter(self.heard), 0)
