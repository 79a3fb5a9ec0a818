import gc
import weakref
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from linecut.anchors import Anchor
from linecut.editing import differing_lines
from linecut.editing import operations as op
from linecut.errors import LinecutError
from linecut.footage import Slate
from linecut.idioms.styles import load_style
from linecut.project import line_changes
from linecut.project.corrections import decided
from linecut.project.records import Correction
from linecut.scene import Word
from linecut_app.panel.models.corrections import CorrectionsModel
from linecut_app.panel.models.gestures import Gestures
from linecut_app.panel.models.styles import StyleModel
from linecut_app.panel.models.versions import VersionsModel
from panels import LINES, PlainPanelModel, reading, small_shoot, takes_in
from scenes import CHATTER, Shoot, random_scene


@pytest.fixture
def panel_model(tmp_path):
    return PlainPanelModel(tmp_path, small_shoot().scene())


@pytest.fixture
def session(panel_model):
    return panel_model.session


def lock(session, each):
    session.select_reading(each)
    Gestures(session).toggle_lock()


def test_a_reading_that_is_used_stays_through_any_change_of_style(tmp_path):
    session = PlainPanelModel(tmp_path, random_scene(3, lines=12)).session
    first, other = list(session.chosen), next(r for r in session.lined_script.readings(5) if not session.in_cut(r))
    Gestures(session).use(other)
    assert (session.chosen[:4], session.chosen[5], session.chosen[7:]) == (first[:4], other, first[7:])
    StyleModel(session).add("intensify-emotion")
    StyleModel(session).load("paper")
    assert session.chosen[5] is other


def test_a_ban_and_its_change_to_the_cut_are_one_step(panel_model, session):
    first, chosen = session.cut, session.chosen[3]
    Gestures(session).toggle_ban(chosen)
    assert not session.in_cut(chosen)
    assert panel_model.project.decisions().choices(session.scene).banned == {chosen.id}
    session.undo()
    assert (differing_lines(first, session.cut), session.choices.banned) == (set(), set())
    Gestures(session).toggle_exclusion(session.chosen[0].take)
    assert "A001" not in takes_in(session)


def test_an_untouched_cut_follows_new_takes_and_a_changed_one_holds_still(panel_model, session):
    shoot = Shoot(LINES)
    shoot.take(size=2)
    for who, follows in (("RAY", True), ("NORA", False)):
        session.show(shoot.scene())
        panel_model.settle()
        if not follows:
            Gestures(session).hold_longer(2)
        before = session.cut
        shoot.take(who, 5)
        session.show(shoot.scene())
        panel_model.settle()
        assert bool(differing_lines(before, session.cut)) == follows
    assert "new takes" in session.notice


def test_a_drag_is_one_step(session):
    style_model, before = StyleModel(session), takes_in(session)
    first = session.style.idioms[0]
    assert first.name == "start-wide"
    for weight in (5, -20, -50):
        style_model.set_weight(0, weight)
    assert takes_in(session) != before
    session.undo()
    assert (session.style.idioms[0].weight, takes_in(session)) == (first.weight, before)


def test_fixing_a_line_keeps_its_lock_and_undoing_that_keeps_it_too(panel_model, session):
    lock(session, reading(session.scene, "A001", 2))
    CorrectionsModel(session).fix_line("line-2", "ray", "I am  asking you.")
    panel_model.settle()
    assert (session.scene.lines[2].speaker, session.scene.lines[2].text) == ("RAY", "I am asking you.")
    assert (takes_in(session)[2], session.cut.locked) == ("A001", {"line-2"})
    session.undo()
    panel_model.settle()
    assert session.scene.lines[2].text == "I am asking now."
    assert (takes_in(session)[2], session.cut.locked) == ("A001", {"line-2"})
    with pytest.raises(LinecutError, match="needs a speaker and some words"):
        CorrectionsModel(session).fix_line("line-2", "RAY", " ")


def omit(session, line):
    """Take a line out of the scene itself, as projects from before cuts were stored have it."""
    rewrite = line_changes.rewrite_of(session.scene, line, omitted=True)
    session.change("Omit", replace(session.decisions, rewrites=(rewrite,)))


def test_a_line_that_is_omitted_from_the_scene_can_be_restored(panel_model, session):
    omit(session, "line-1")
    panel_model.settle()
    Gestures(session).hold_longer(2)
    assert [row.index for row in session.lined_script.rows] == [0, None, 1, 2]
    session.select(1)
    Gestures(session).toggle_drop()
    panel_model.settle()
    assert [bool(placed.heard) for placed in session.edit.lines] == [True] * 4


@pytest.mark.parametrize("place", [0, 2])
def test_an_ad_lib_becomes_a_line_where_it_was_said(tmp_path, place):
    shoot, order = small_shoot(), [0, 1, 2, 3]
    take = shoot.take("NORA", 5, order=[*order[:place], CHATTER, *order[place:]])[0].take
    aside = Word("oh come on", *shoot.surroundings[take.id].chatter[1])
    panel_model = PlainPanelModel(tmp_path, shoot.scene())
    CorrectionsModel(panel_model.session).promote(take, aside, "nora", "Oh, come on.")
    panel_model.settle()
    placed = panel_model.session.edit.lines[place]
    assert (placed.line.speaker, placed.line.text, placed.heard.take) == ("NORA", "Oh, come on.", take)
    assert placed.heard.span == pytest.approx((aside.start, aside.end), abs=48)
    assert (aside.start, aside.end) not in panel_model.session.scene.surroundings[take.id].chatter


def test_a_name_holds_in_every_take_at_once(panel_model, session):
    CorrectionsModel(session).name_face("face-RAY", None)
    panel_model.settle()
    assert not any("RAY" in each.view.visible for each in session.scene.readings)


def test_undo_leaves_alone_what_another_linecut_decided(panel_model, session, tmp_path):
    other = PlainPanelModel(tmp_path, small_shoot().scene()).session
    Gestures(session).toggle_ban(reading(session.scene, "A001", 3))
    other.settle()
    Gestures(other).toggle_ban(theirs := reading(other.scene, "A003", 0))
    other.settle()
    Gestures(session).toggle_ban(reading(session.scene, "A002", 1))
    assert len(session.choices.banned) == 3
    while session.history.done:
        session.undo()
    assert panel_model.project.decisions().choices(session.scene).banned == {theirs.id}


def test_styles_are_shared_as_files(session, config):
    style_model = StyleModel(session)
    style_model.add("emphasize-character")
    style_model.add("emphasize-character")
    style_model.set_setting("description", "Both of them")
    assert style_model.title() == "default (changed)"
    style_model.save(style_model.folder / "both.toml")
    assert load_style(style_model.named()[-1]) == session.style
    assert (style_model.title(), [used.parameters["who"] for used in session.style.idioms[:2]]) == (
        "both",
        ["NORA", "RAY"],
    )


def test_columns_are_grouped_by_setup(tmp_path):
    shoot = Shoot(LINES)
    for who, size in (("RAY", 6), (None, 2), ("RAY", 6)):
        shoot.take(who, size)
    for size in (4, 5):  # the slate outranks the picture
        shoot.take("NORA", size, slate=Slate("4", "B", str(size)))
    shoot.take(wild=True, order=[1])
    lined_script = PlainPanelModel(tmp_path, shoot.scene()).session.lined_script
    assert [(each.name, each.group) for each in lined_script.columns] == [
        *(("A002", 0), ("A004", 1), ("A005", 1), ("A001", 2), ("A003", 2), ("A006", 3))
    ]
    assert len(set(lined_script.colours.values())) == 6


def test_takes_are_in_the_order_of_their_slates_and_a_correction_moves_none(tmp_path):
    shoot = Shoot(LINES)
    for shot, take, size in (("C", "1", 5), ("B", "10", 6), ("D", "1", 2), ("B", "2", 6)):
        shoot.take("RAY", size, slate=Slate("4", shot, take))
    panel_model = PlainPanelModel(tmp_path, shoot.scene())
    session = panel_model.session
    for _ in range(2):
        assert [each.name for each in session.lined_script.columns] == ["A003", "A004", "A002", "A001"]
        for each in [each for each in session.scene.readings if each.take.name == "A001"]:
            CorrectionsModel(session).correct(Correction(Anchor.of(each), size=1))
        panel_model.settle()


STEPS = {
    "lock": lock,
    "ban": lambda session, each: Gestures(session).toggle_ban(each),
    "use": lambda session, each: Gestures(session).use(each),
    "exclude": lambda session, each: Gestures(session).toggle_exclusion(each.take),
    "pause": lambda session, each: session.apply("Pause", op.Pause(each.line + 1, 20)),
    "size": lambda session, each: CorrectionsModel(session).correct(Correction(Anchor.of(each), size=4)),
    "drop": lambda session, each: CorrectionsModel(session).correct(Correction(Anchor.of(each), dropped=True)),
    "fix": lambda session, each: CorrectionsModel(session).fix_line(session.scene.lines[each.line].id, "THEO", each.id),
    "omit": lambda session, each: session.apply("Drop", op.Drop((each.line + 1,))),
    "move": lambda session, each: (session.select_reading(each), Gestures(session).move(1)),
    "style": lambda session, each: session.set_style("Style", replace(load_style("paper"), alpha=each.line / 4)),
    "save": lambda session, each: VersionsModel(session).save(),
}


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.sampled_from(list(STEPS)), st.integers(0, 11)), max_size=8))
def test_any_work_is_on_disk_and_can_be_undone_and_redone(tmp_path_factory, steps):
    analysed = small_shoot().scene()
    panel_model = PlainPanelModel(tmp_path_factory.mktemp("project"), analysed)
    session, first = panel_model.session, panel_model.session.cut
    for name, number in steps:
        if readings := session.scene.readings:
            session.attempt(STEPS[name], session, readings[number % len(readings)])
            session.settle()
            panel_model.settle()
    last = session.cut
    assert not differing_lines(last, PlainPanelModel(panel_model.project.folder, analysed).session.cut)
    for step, steps_left, wanted in (
        (session.undo, session.history.done, first),
        (session.redo, session.history.undone, last),
    ):
        while steps_left:
            step()
        panel_model.settle()
        assert not differing_lines(session.cut, wanted)
    panel_model.close()


def test_a_scene_that_is_replaced_is_freed_without_the_collector(panel_model, session):
    gc.disable()
    try:
        old = weakref.ref(session.chosen[0]), weakref.ref(session.cutter.costs)
        session.explanation()
        session.show(small_shoot().scene())
        panel_model.settle()
        assert [each() for each in old] == [None, None]
    finally:
        gc.enable()


def test_a_speaker_is_renamed_in_every_line(panel_model, session):
    CorrectionsModel(session).fix_line("line-1", "Iris", session.scene.lines[1].text, recast=True)
    panel_model.settle()
    assert [line.speaker for line in session.scene.lines] == ["RAY", "IRIS", "RAY", "IRIS"]


def test_rewrites_do_not_reach_other_footage_with_the_same_lines(panel_model, session):
    omit(session, "line-1")
    other = small_shoot()
    other.take("RAY", 5)
    del other.takes[:3], other.readings[:12]
    assert len(decided(other.scene(), session.decisions).lines) == 4
