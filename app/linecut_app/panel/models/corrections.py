"""The editor's corrections to readings, faces and the script's lines."""

from collections.abc import Sequence
from dataclasses import replace

from linecut.cast.face_finder import TakeFace, faces_of
from linecut.cutting.choices import Choices
from linecut.errors import LinecutError
from linecut.footage import Take
from linecut.project import line_changes
from linecut.project.decisions import Decisions
from linecut.project.dormant import without_dormant
from linecut.project.face_names import lost_names, naming, splitting, with_names, without_lost
from linecut.project.records import Correction, Rewrite
from linecut.scene import FaceName, Word
from linecut_app.panel.models.session import Session


class CorrectionsModel:
    def __init__(self, session: Session) -> None:
        self._session = session

    def correct(self, correction: Correction) -> None:
        session, reading = self._session, self._session.finder.at(correction.at)
        held = reading and session.in_cut(reading) and session.working.stored
        session.change(
            "Correct label", replace(session.decisions, corrections=(*session.decisions.corrections, correction))
        )
        if held:
            session.show_notice("The reading is corrected. The cut stays as it is until you re-cut the line (R).")

    def name_face(self, person: str, character: str | None) -> None:
        """Name the person with that id, in every take."""
        if not (faces := [face for each in self._session.scene.people if each.id == person for face in faces_of(each)]):
            raise LinecutError("That face is not taken for a person. Tick the character under Visible instead.")
        self.name_faces(faces, character)

    def name_faces(self, faces: Sequence[TakeFace], character: str | None) -> None:
        self._name("Name face", naming(faces, character))

    def split_face(self, face: TakeFace) -> None:
        self._name("Split face off", splitting([face]))

    def swap_names(self, one: str, other: str) -> None:
        swapped: dict[str | None, str] = {one: other, other: one}
        people = (each for each in self._session.scene.people if each.character in swapped)
        self._name("Swap names", [name for each in people for name in naming(faces_of(each), swapped[each.character])])

    def forget_lost_names(self) -> None:
        session = self._session
        session.change("Forget names", without_lost(session.decisions, lost_names(session.scene, session.decisions)))

    def forget_dormant(self) -> None:
        session = self._session
        session.change("Forget decisions", without_dormant(session.decisions, session.dormant()))

    def fix_line(self, line: str, speaker: str, text: str, *, recast: bool = False) -> None:
        """Change a line's speaker and text. With `recast`, the old speaker's other lines go to the new one too."""
        session = self._session
        old = session.lined_script.rows[session.lined_script.row_of[line]].line
        speaker, text = self._cast_as(speaker), " ".join(text.split())
        if (speaker, text) == (old.speaker, old.text):
            return
        others = [
            row.line.id for row in session.lined_script.rows if row.line.speaker == old.speaker != speaker and recast
        ]
        rewrites = [line_changes.rewrite_of(session.scene, each, speaker=speaker) for each in others if each != line]
        rewrites.append(line_changes.rewrite_of(session.scene, line, speaker=speaker, text=text))
        # Marks know a line by its words, so they are made again for the new ones.
        fixed = replace(session.scene, lines=line_changes.reworded(session.scene.lines, rewrites))
        decisions = session.decisions.with_choices(session.scene, Choices())
        self._rewrite("Fix line", rewrites, decisions.with_choices(fixed, session.choices))

    def promote(self, take: Take, aside: Word, speaker: str, text: str) -> None:
        rewrite = line_changes.promotion(
            self._session.scene, take, aside, self._cast_as(speaker), " ".join(text.split())
        )
        self._rewrite("Make a line", [rewrite])

    def _name(self, title: str, names: Sequence[FaceName]) -> None:
        self._session.change(title, with_names(self._session.decisions, self._session.scene, names))

    def _cast_as(self, typed: str) -> str:
        cast = {name.casefold(): name for name in self._session.scene.characters}
        return cast.get(typed.strip().casefold(), typed.strip().upper())

    def _rewrite(self, title: str, rewrites: Sequence[Rewrite], decisions: Decisions | None = None) -> None:
        decisions = decisions or self._session.decisions
        self._session.change(title, replace(decisions, rewrites=(*decisions.rewrites, *rewrites)))
