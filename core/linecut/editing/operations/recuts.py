"""Changes that the solver makes within limits: a re-cut by style, a held shot, a closer or wider one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from linecut.cutting.clock import Frames
from linecut.cutting.names import describe
from linecut.cutting.performances import LONGEST_PAUSE
from linecut.edit import PlacedLine
from linecut.editing.angles import Angles
from linecut.editing.coverage import drawbacks
from linecut.editing.cut import Cut, chosen_reading
from linecut.editing.names import camera_named, character_named, listed
from linecut.editing.operations.new_readings import with_readings
from linecut.editing.operations.phrases import numbered
from linecut.editing.operations.shots import NEARLY_ALL, best_angle, with_shot
from linecut.editing.picture_track import main_shots
from linecut.editing.revision import Revision
from linecut.errors import LinecutError
from linecut.footage import Source, same_camera
from linecut.idioms.styles import StyleLike, as_style
from linecut.scene import Reading, View

WIDE = 3  # the closest size that is still a wide shot
MEDIUM = 4
RESIZED = 1.25  # the ratio of face heights at which one shot is plainly closer than another


def _in_script(revision: Revision, lines: Sequence[PlacedLine]) -> list[PlacedLine]:
    ids = {line.id for line in revision.scene.lines}
    return [each for each in lines if each.line.id in ids]


@dataclass(frozen=True)
class Recut:
    """Cut again by a style; by default, the cut's own. Locked lines are spared, and so are the editor's own choices.

    With `lines`, only those are cut again. If the editor has touched every one of them, that no longer spares them.
    """

    style: StyleLike | None = None
    lines: Sequence[int] | None = None

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        cut, scene = revision.cut, revision.scene
        style = cut.style if self.style is None else as_style(self.style)
        named = cut.edit.lines if self.lines is None else revision.several(self.lines)
        unlocked = _in_script(revision, [each for each in named if each.line.id not in cut.locked])
        free = [each for each in unlocked if not each.kept] or ([] if self.lines is None else unlocked)
        freed = {each.line.id for each in free}
        spared = [each for each in named if each.line.id not in freed]
        if not free and self.lines is not None:
            raise LinecutError(f"Nothing can be cut again: unlock {numbered(named)} first.")
        as_scripted = [each.line.id for each in free] == [line.id for line in scene.lines]
        if as_scripted and not cut.paced and not any(each.lifted for each in free) and not cut.edit.titles:
            edit = replace(revision.tools.cutter().cut(style, revision.coverage.choices), name=cut.edit.name)
        else:
            edit = with_readings(revision, {each.line.id: None for each in free}, style) if free else cut.edit
        said = f"Cut {'the scene' if self.lines is None else numbered(free)} again"
        said += f" in the style {style.name}" if style.name and style != cut.style else ""
        said += f", and left {numbered(spared)} alone." if spared else "."
        if self.lines is not None and style != cut.style and scene.provisional:
            return revision.touching(edit, free), said  # or the next takes would put them back in the cut's own style
        return replace(cut, edit=edit, style=style if self.lines is None else cut.style), said


@dataclass(frozen=True)
class Replace:
    """Choose again wherever the cut has a banned reading or an excluded take, but for locked lines."""

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        coverage, wanted = revision.coverage, dict[str, Reading | None]()
        lines = _in_script(revision, [each for each in revision.edit.lines if each.line.id not in revision.cut.locked])
        events = (each for each in (*revision.edit.picture, *revision.edit.sound) if each.enabled)
        ruled_out = [
            event
            for event in events
            if (stretch := coverage.stretch(event))
            and (
                stretch.speech.take.id in coverage.choices.excluded
                or any(r.id in coverage.choices.banned for each in stretch.utterances() for r in each.readings)
            )
        ]
        for each in lines:
            if any(event.record_in < each.record_out and event.record_out > each.record_in for event in ruled_out):
                own = chosen_reading(each)
                if not all(map(coverage.is_permitted, filter(None, (each.seen, each.heard)))) or each.reacts:
                    wanted[each.line.id] = own if own and coverage.is_permitted(own) else None
        if not wanted:
            return revision.cut, "The cut does not use that, so it stays as it is."
        changed = [each for each in lines if each.line.id in wanted]
        return replace(revision.cut, edit=with_readings(revision, wanted)), f"Chose again for {numbered(changed)}."


@dataclass(frozen=True)
class StayOn:
    """Hold one shot of a character, or one take, through some lines; with `size`, the shot nearest to that."""

    source: str
    lines: Sequence[int]
    size: int | None = None

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        lines = [each for each in revision.several(self.lines) if each.heard]
        if not lines:
            raise LinecutError(f"No take has {numbered(self.lines)}.")
        options = {each.line.id: own for each in lines if (own := self._options(revision, each))}
        who = character_named(revision.scene, self.source) or self.source
        unheard = [each for each in lines if each.line.id not in options]
        if refused := [each for each in unheard if not options or each.line.speaker == who]:
            raise LinecutError(f"No take of {who} has {numbered(refused)}.")
        used = [each.seen for each in lines if each.seen and each.seen in options.get(each.line.id, ())]
        run = self._best_run(list(options.values()), used)
        edit = with_readings(revision, dict(zip(options, run, strict=True)), held=True)
        # An off-screen line is often too faint to be found in the listener's take. The shot runs on over it.
        for each in unheard:
            held = Revision(revision.tools, replace(revision.cut, edit=edit))
            placed = held.placed(each.line.number)
            span = Frames(placed.record_in, placed.record_out)
            angle, lost = best_angle(held, self.source, span)
            if lost > NEARLY_ALL:
                raise LinecutError(f"No take of {who} has {numbered([each])}.")
            edit, _ = with_shot(held, angle, span, who)
        return revision.touching(edit, lines), f"Staying on {listed(map(describe, run))} for {numbered(lines)}."

    def _best_run(self, options: Sequence[Sequence[Reading]], used: Sequence[Reading]) -> list[Reading]:
        """Choose one of each line's options, from one camera if any has them all. `used` are those in the cut now."""
        by_camera = defaultdict(list)
        for own in options:
            for camera in dict.fromkeys(id(each.camera) for each in own):
                by_camera[camera].append([each for each in own if id(each.camera) == camera])
        present_size = (used[0].view.size if used else None) or MEDIUM + 1

        def cost(run: list[Reading]) -> tuple[object, ...]:
            view, size = run[0].view, run[0].view.size or 0
            wrong_size = abs(size - self.size) if self.size else 0
            breaks = sum(not one.start <= two.start <= one.end + LONGEST_PAUSE for one, two in pairwise(run))
            flawed = sum(not each.whole for each in run)
            in_use = sum(same_camera(each.camera, run[0].camera) for each in used)
            return wrong_size, len(view.faces) > 1, breaks, flawed, -in_use, abs(size - present_size), drawbacks(run[0])

        runs = [run for own in by_camera.values() if len(own) == len(options) for run in _runs(own)]
        return min(runs, key=cost, default=None) or [min(own, key=lambda each: cost([each])) for own in options]

    def _options(self, revision: Revision, placed: PlacedLine) -> list[Reading]:
        coverage = revision.coverage
        own = [each for each in coverage.readings_of(placed.line) if each.camera and each.complete]
        if who := character_named(revision.scene, self.source):
            return [each for each in own if who in each.view.visible and coverage.is_permitted(each)]
        cameras = [camera for _, camera in camera_named(revision.scene.takes, self.source)]
        return [each for each in own if each.camera in cameras]


def _runs(readings: Sequence[Sequence[Reading]]) -> list[list[Reading]]:
    """List, for each reading of the last line in a take, the readings of the other lines that lead up to it."""
    runs = []
    for last in readings[-1]:
        run = [last]
        for own in reversed(readings[:-1]):
            run.insert(0, min(own, key=lambda each: (each.start > run[0].start, abs(each.start - run[0].start))))
        runs.append(run)
    return runs


@dataclass(frozen=True)
class Reframe:
    """Go closer on some lines or, with negative `steps`, wider; or go to a `size`. With `who`, only on that character.

    `together` asks for a shot of several people.
    """

    lines: Sequence[int]
    who: str | None = None
    steps: int = 1
    size: int | None = None
    together: bool = False

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        who = self.who and character_named(revision.scene, self.who)
        if self.who and not who:
            raise LinecutError(f"There is no character '{self.who}'. They are {listed(revision.scene.characters)}.")
        named = revision.several(self.lines)
        lines = [each for each in named if each.heard and (len(named) == 1 or each.line.id not in revision.cut.locked)]
        if who and len(lines) > 1:
            lines = [each for each in lines if _features(each, who)] or [e for e in lines if e.line.speaker == who]
        wanted: dict[str, Reading] = {}
        cameras: dict[int, Source | None] = {}
        for each in lines:
            if reading := self._choose(revision, each, who, cameras.values()):
                wanted[each.line.id] = reading
                cameras[id(reading.camera)] = reading.camera
        if not wanted:
            raise LinecutError(f"No take has {self._wanted()}{f' of {who}' if who else ''} for {numbered(named)}.")
        changed = [each for each in lines if each.line.id in wanted]
        new = {each.line.id: wanted[each.line.id] for each in changed if wanted[each.line.id] is not each.seen}
        cut = revision.touching(with_readings(revision, new) if new else revision.edit, changed)
        if who and len(named) > 1:
            cut = self._with_reactions(Revision(revision.tools, cut), named, who, list(wanted.values()))
        return cut, f"{numbered(changed).capitalize()}: {listed(map(describe, wanted.values()))}."

    def _wanted(self) -> str:
        if self.together:
            return "a shot of several people"
        if self.size:
            return "a wide shot" if self.size <= WIDE else "a medium shot" if self.size == MEDIUM else "a close-up"
        return "a closer shot" if self.steps > 0 else "a wider shot"

    @property
    def _is_closer(self) -> bool:
        return not self.together and (self.size > WIDE if self.size else self.steps > 0)

    def _choose(
        self, revision: Revision, placed: PlacedLine, who: str | None, used: Collection[Source | None]
    ) -> Reading | None:
        """Choose a line's new reading. `used` are the cameras chosen for the lines before it."""
        present, speaker, closer = placed.seen.view if placed.seen else View(), placed.line.speaker, self._is_closer
        alone = next(iter(present.visible)) if len(present.visible) == 1 and not self.size else None
        subject = who or alone or speaker

        def is_usable(reading: Reading) -> bool:
            visible = reading.view.visible
            listens = reading.complete and bool(visible) and speaker not in visible
            on_subject = subject in visible or not (closer or visible) or bool(self.size and not who)
            return (reading.whole or listens) and on_subject and revision.coverage.is_permitted(reading)

        filmed = (each for each in revision.coverage.readings_of(placed.line) if each.camera and each.view.size)
        own = self._fitting([each for each in filmed if is_usable(each)], present, subject)
        aim = self.size or (MEDIUM if self.together else (present.size or 0) + self.steps)

        def cost(reading: Reading) -> tuple[object, ...]:
            seen = reading.view
            off_subject = subject not in seen.visible or (closer and seen.faces[0].character != subject)
            group = closer and len(seen.visible) > 1
            much_the_same = not self.size and not self.together and not self._is_resized(present, seen, subject)
            same_take = any(same_camera(reading.camera, each) for each in used) or reading is placed.seen
            miss = abs((seen.size or 0) - aim)
            return off_subject, group, much_the_same, miss, not reading.whole, not same_take, drawbacks(reading)

        return min(own, key=cost, default=None)

    def _fitting(self, readings: Sequence[Reading], present: View, subject: str) -> list[Reading]:
        """Keep the readings that are framed as asked."""
        if self.together:
            return [each for each in readings if len(each.view.faces) > 1]
        if not self.size:
            to_single = self.steps > 0 and len(present.faces) > 1
            return [
                each
                for each in readings
                if self._is_resized(present, each.view, subject)
                or (to_single and len(each.view.faces) == 1 and each.view.size == present.size)
            ]
        if self.size <= WIDE:
            return [each for each in readings if (each.view.size or 0) <= MEDIUM]
        if near := [each for each in readings if abs((each.view.size or 0) - self.size) <= 1]:
            return near
        # Where nothing was shot that close, "the close-up" is the closest single there is.
        singles = [
            each for each in readings if len(each.view.faces) == 1 and MEDIUM <= (each.view.size or 0) < self.size
        ]
        closest = max((each.view.faces[0].height for each in singles), default=0)
        return [each for each in singles if each.view.faces[0].height * RESIZED > closest]

    def _is_resized(self, present: View, view: View, subject: str) -> bool:
        """Test whether a view is closer than the present one, or wider. One size can hold two framings."""
        if view.size != present.size:
            return ((view.size or 0) - (present.size or 0)) * self.steps > 0
        old, new = ([face.height for face in each.faces if face.character == subject] for each in (present, view))
        return bool(old and new) and (new[0] > RESIZED * old[0] if self.steps > 0 else old[0] > RESIZED * new[0])

    def _differs(self, view: View, model: View, who: str) -> bool:
        return view.size != model.size if self.size else self._is_resized(view, model, who)

    def _with_reactions(self, revision: Revision, named: Sequence[PlacedLine], who: str, made: list[Reading]) -> Cut:
        """Take the character's reactions in those lines from the new take too."""
        model = next((each for each in made if each.view.visible == {who}), None)
        free = [revision.placed(each.line.number) for each in named if each.line.id not in revision.cut.locked]
        for shot in main_shots(revision.edit) if model and model.camera else ():
            assert model and model.camera
            span = Frames(shot.record_in, shot.record_out)
            if not any(each.record_in <= span.start and span.end <= each.record_out for each in free):
                continue
            view = Angles(revision.coverage, revision.edit, span).of(shot).view
            if view.visible == {who} and self._differs(view, model.view, who):
                angle, lost = best_angle(revision, model.camera.media.path.name, span)
                if lost <= NEARLY_ALL and not model.camera.punch_in:
                    revision = Revision(
                        revision.tools, replace(revision.cut, edit=with_shot(revision, angle, span, who)[0])
                    )
        return revision.cut


def _features(placed: PlacedLine, who: str) -> bool:
    """Test whether a line plays on a character: alone, or speaking among others."""
    visible = placed.seen.view.visible if placed.seen else frozenset()
    return visible == {who} or (placed.line.speaker == who and (who in visible or not visible))
