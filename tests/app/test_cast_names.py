"""Names for faces and doubts about them, on scenes with no media."""

from dataclasses import replace

import pytest

from linecut.anchors import Anchor
from linecut.cast.doubts import cast_doubts
from linecut.cast.face_finder import Places, faces_of
from linecut.job.notes import doubts_on_cast
from linecut.project.corrections import decided
from linecut.project.decisions import Decisions
from linecut.project.face_names import lost_names, naming, splitting, with_names, without_lost
from linecut.project.records import Correction
from linecut.scene import Appearance, Face, FaceName, Person, Spot
from linecut.screenplay import Line
from panels import LINES, reading, small_shoot
from scenes import Shoot, view_of, with_unnamed


@pytest.fixture
def scene():
    """RAY is in A001, A002 and A004, and NORA in A001 and A003."""
    shoot = small_shoot()
    shoot.take("RAY", 5)
    return shoot.scene()


def faces(scene, id, *takes):
    [person] = (each for each in scene.people if each.id == id)
    return [face for face in faces_of(person) if not takes or face.appearance.at.fingerprint[:4] in takes]


def cast(scene):
    return [(each.character, [a.at.fingerprint[:4] for a in each.appearances]) for each in scene.people]


def after(scene, *steps, decisions=Decisions()):  # noqa: B008
    """Each step makes names from the scene as it then stands."""
    for step in steps:
        decisions = with_names(decisions, now := decided(scene, decisions), step(now))
    return decided(scene, decisions), decisions


def reanalysed(scene, *, shift=0.01):
    """With other ids, and another clear view of each face."""

    def moved(each):
        return replace(each, at=replace(each.at, time=each.at.time + 4, x=each.at.x + shift))

    def renumbered(shown):
        own = (replace(face, person=f"new-{face.person}", x=face.x + shift * 9 / 16) for face in shown.faces)
        return replace(shown, faces=tuple(own))

    views = (
        replace(renumbered(r.view), opening=renumbered(r.view.opening), closing=renumbered(r.view.closing))
        for r in scene.readings
    )
    return replace(
        scene,
        people=tuple(replace(p, id=f"new-{p.id}", appearances=tuple(map(moved, p.appearances))) for p in scene.people),
        readings=tuple(replace(each, view=view) for each, view in zip(scene.readings, views, strict=True)),
    )


def test_a_name_is_stored_for_each_appearance_and_shown_at_once(scene):
    named, decisions = after(with_unnamed(scene, "RAY"), lambda now: naming(faces(now, "face-RAY"), "RAY"))
    assert decisions.names == tuple(FaceName(each.at, "RAY") for each in scene.people[0].appearances)
    assert named == scene


def test_one_name_for_two_people_makes_them_one(scene):
    named, _ = after(with_unnamed(scene, "RAY"), lambda now: naming(faces(now, "face-RAY", "A002", "A004"), "NORA"))
    assert cast(named) == [(None, ["A001"]), ("NORA", ["A002", "A004", "A001", "A003"])]
    view = reading(named, "A004", 0).view
    assert {(face.person, face.character) for face in (*view.faces, *view.closing.faces)} == {("face-NORA", "NORA")}


def test_a_face_that_is_split_off_is_a_person_of_its_own(scene):
    split, _ = after(scene, lambda now: splitting(faces(now, "face-RAY", "A001")))
    assert cast(split) == [(None, ["A001"]), ("RAY", ["A002", "A004"]), ("NORA", ["A001", "A003"])]
    assert [each.id for each in split.people] == ["face-RAY.2", "face-RAY", "face-NORA"]
    assert [(face.person, face.character) for face in reading(split, "A001", 0).view.faces] == [
        *(("face-RAY.2", None), ("face-NORA", "NORA"))
    ]


def test_a_split_outlives_a_name_for_that_face_until_it_is_named_back(scene):
    steps = [
        lambda now: splitting(faces(now, "face-RAY", "A004")),
        lambda now: naming(faces(now, "face-RAY.2"), "NORA"),
        lambda now: naming(faces(now, "face-NORA", "A004"), "RAY"),
    ]
    assert [(each.character, each.split) for each in after(scene, *steps[:2])[1].names] == [
        *(("RAY", True), ("NORA", False))
    ]
    back, decisions = after(scene, *steps)
    assert [(each.character, each.split) for each in decisions.names] == [("NORA", True), ("RAY", False)]
    assert back == scene


@pytest.mark.parametrize("character", ["NORA", None])
@pytest.mark.parametrize("takes", [(), ("A002",)])
def test_names_that_analysis_has_obeyed_change_nothing_more(scene, character, takes):
    named, decisions = after(scene, lambda now: naming(faces(now, "face-RAY", *takes), character))
    assert named != scene
    assert decided(named, decisions) == named


def test_a_newer_name_replaces_one_from_an_earlier_analysis(scene):
    named, decisions = after(scene, lambda now: naming(faces(now, "face-NORA"), None))
    later = reanalysed(replace(named, people=tuple(replace(each, nobody=False) for each in named.people)))
    assert [each.nobody for each in decided(later, decisions).people] == [False, True]
    _, decisions = after(later, lambda now: naming(faces(now, "new-face-NORA"), "NORA"), decisions=decisions)
    assert [each.character for each in decisions.names] == ["NORA", "NORA"]


def test_a_face_is_found_where_it_was_at_that_time(scene):
    [ray], last = faces(scene, "face-RAY", "A002"), reading(scene, "A002", 3)
    walked = replace(last, view=view_of([replace(last.view.faces[0], x=0.9)]))
    places = Places(replace(scene, readings=tuple(walked if each is last else each for each in scene.readings)))
    then = Anchor.of(last).start
    assert places.face_at(Spot("A002.mov", then, 0.9 * 16 / 9, 0.4)) == ray
    assert places.face_at(replace(ray.appearance.at, time=then)) is None


def test_only_the_names_of_these_takes_are_passed_on_or_cleared(scene):
    other = Decisions(names=(FaceName(Spot("other", 1, 1, 1), "RAY"),), track_names={"0000aaaa-1": "RAY"})
    _, decisions = after(scene, lambda now: naming(faces(now, "face-NORA"), "RAY"), decisions=other)
    decisions = replace(decisions, track_names={**other.track_names, "A001.mov-2": None})
    assert [each.at.fingerprint for each in decisions.names_of(scene.takes[2:])] == ["A003.mov"]
    assert decisions.without_corrections(scene) == other


def test_a_name_with_no_face_at_its_spot_is_reported_until_given_again(scene):
    _, decisions = after(scene, lambda now: naming(faces(now, "face-NORA"), "NORA"))
    assert decided(reanalysed(scene), decisions).notes == ()
    assert decided(reanalysed(scene, shift=0.6), decisions).notes == ()  # analysis followed her, and has the name
    later = reanalysed(with_unnamed(scene, "NORA"), shift=0.6)
    [note] = decided(later, decisions).notes
    assert "NORA in A001.mov, A003.mov" in note
    assert cast(decided(later, decisions)) == cast(later)
    assert without_lost(decisions, lost_names(later, decisions)).names == ()
    named, decisions = after(later, lambda now: naming(faces(now, "new-face-NORA"), "NORA"), decisions=decisions)
    assert (named.notes, len(decisions.names)) == ((), 2)


def test_a_name_that_analysis_did_not_obey_is_reported_though_a_face_is_near(scene):
    [face] = faces(scene := with_unnamed(scene, "NORA"), "face-NORA", "A003")
    near = FaceName(replace(face.appearance.at, time=face.appearance.end + 1), "NORA")
    assert "NORA in A003.mov" in decided(scene, Decisions(names=(near,))).notes[0]
    renamed, _ = after(scene, lambda now: naming([face], "RAY"), decisions=Decisions(names=(near,)))
    assert renamed.notes == ()


def test_doubt_names_the_speaker_the_face_its_take_and_the_remedy(scene):
    assert doubts_on_cast([scene]) == []
    assert doubts_on_cast([with_unnamed(scene, "RAY", likely="RAY")]) == [
        "RAY speaks, but was never found on screen.",
        "The face face-RAY in A002 and 2 more takes has no name. It may be RAY.",
        "Name faces in the panel's Cast view, or with `linecut correct ... --face face-RAY=RAY`.",
    ]
    two = doubts_on_cast([scene, replace(with_unnamed(scene, "RAY"), heading="EXT. YARD")])
    assert two[0] == "EXT. YARD: RAY speaks, but was never found on screen."


def test_a_face_called_nobody_or_a_speaker_ticked_as_visible_is_no_doubt(scene):
    scene = with_unnamed(scene, "RAY")
    named, decisions = after(scene, lambda now: naming(faces(now, "face-RAY"), None))
    assert (cast_doubts(named).unseen, cast_doubts(named).unnamed) == (("RAY",), ())
    assert "--visible NAME" in cast_doubts(named).remedy()
    ticked = Correction(Anchor.of(reading(scene, "A002", 0)), visible=("RAY",))
    assert not cast_doubts(decided(scene, replace(decisions, corrections=(ticked,))))


def test_voices_off_screen_and_scenes_with_no_picture_need_no_face():
    shoot = Shoot([*LINES, Line("radio", "RADIO", "Gales later.", off_screen=True)])
    shoot.take("RAY NORA")
    assert not cast_doubts(shoot.scene())
    wild = Shoot(LINES)
    wild.take(wild=True)
    assert not cast_doubts(wild.scene())


def test_a_small_face_is_doubted_only_if_it_may_be_a_speaker_who_is_missing():
    shoot = Shoot(LINES)
    shoot.take(size=2)
    assert not cast_doubts(with_unnamed(shoot.scene(), "RAY")).unnamed
    assert cast_doubts(with_unnamed(shoot.scene(), "RAY", likely="RAY")).unnamed[0].takes == ("A001",)


def test_whoever_holds_the_slate_is_no_doubt(scene):
    loader = Person("loader", None, (Appearance(Spot("A002.mov", 1, 0.9, 0.4), 0.4, 0, 2),))
    assert not cast_doubts(replace(scene, people=(*scene.people, loader)))


def test_a_crowd_gets_a_few_sentences():
    shoot = Shoot([f"MAN {number}: Aye." for number in range(20)])
    shoot.take(view=vars(view_of(Face(f"extra-{n}", None, n / 40, 0.4, 0.15 + n / 1000) for n in range(40))))
    told = cast_doubts(shoot.scene()).sentences()
    assert told[0] == "MAN 0, MAN 1, MAN 2, MAN 3, MAN 4, MAN 5 and 14 more speak, but were never found on screen."
    assert told[1:] == [
        *(f"The face extra-{n} in A001 has no name." for n in (39, 38, 37)),
        "37 more faces have no name.",
    ]
