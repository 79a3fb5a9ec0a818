from dataclasses import replace
from fractions import Fraction

import pytest

from linecut.cutting.choices import Choices
from linecut.cutting.clock import Frames
from linecut.editing import Editor, differing_lines, parse_note
from linecut.editing import operations as op
from linecut.editing.angles import Angles
from linecut.editing.coverage import Coverage
from linecut.errors import LinecutError
from linecut.screenplay import Line
from linecut.timecode import SECOND
from notes_taken import (
    assert_only_changed_near,
    assert_sound_timeline,
    files,
    line,
    numbers,
    pause_before,
    shots_during,
)
from scenes import Shoot, false_start

SCRIPT = [
    "RAY: You kept the letter all this time.",
    "NORA: I kept everything, and you know it.",
    "RAY: Why would you do that?",
    "NORA: Someone had to. The bills, the boiler, and the roof as well.",
    "RAY: I never asked you to do it.",
    "NORA: No. You never ask for anything.",
    "RAY: I was away. It was work.",
    "NORA: It was always work with you.",
    "RAY: Then what do you want from me?",
]
SETUPS = ((None, 2), ("RAY", 5), ("NORA", 5), ("RAY", 6), ("NORA", 6), ("RAY", 5), ("NORA", 5))


def editor_for(script=SCRIPT, setups=SETUPS, **options):
    shoot = Shoot(script, rate=Fraction(25))
    for setup in setups:
        shoot.take(*setup, **options)
    shoot.cutaway()
    return Editor(shoot.scene())


@pytest.fixture(scope="module")
def editor():
    return editor_for()


@pytest.fixture(scope="module")
def first(editor):
    return editor.first_cut()


@pytest.fixture
def take(editor, first):
    """Takes a note, and checks that it changed nothing far from its targets and broke nothing."""

    def take(text, *targets, cut=first):
        answer = editor.note(cut, text)
        assert_sound_timeline(answer.cut)
        assert_only_changed_near(cut, answer.cut, targets)
        assert editor.findings(answer.cut) == ()
        return answer.cut

    return take


def touched(cut):
    return [placed.line.number for placed in cut.edit.lines if placed.kept]


def shown(editor, shot):
    return next(each.view for each in editor.scene.readings if each.camera.media == shot.media)


def test_dropping_a_line_changes_the_sound_of_no_other_and_hides_the_jump_on_the_listener(editor, take):
    before = take("line 3 from A002; line 5 from A002", 3, 5)
    cut = take("drop line 4", 4, cut=before)
    assert numbers(cut) == [1, 2, 3, 5, 6, 7, 8, 9] and [each.number for each in cut.all_lines] == list(range(1, 10))
    assert files(cut, 3, "SoundEvent") == files(cut, 5, "SoundEvent") == {"A002.mov"}
    first, last = (cut.edit.picture.index(each) for each in (shots_during(cut, 3)[0], shots_during(cut, 5)[-1]))
    assert [shown(editor, shot).visible for shot in cut.edit.picture[first : last + 1]][-3:] == [
        {"RAY"},
        {"NORA"},
        {"RAY"},
    ]
    assert touched(cut) == [3, 5]


def test_a_dropped_line_comes_back_in_its_place(take):
    cut = take("restore line 4", 4, cut=take("drop line 4", 4))
    assert numbers(cut) == list(range(1, 10)) and not cut.dropped


def test_scripted_action_stays_when_the_line_before_it_is_dropped():
    script = [*SCRIPT[:3], Line("slam", "NORA", "Get out of my house.", action="She slams the door."), *SCRIPT[4:]]
    editor = editor_for(script, pauses={3: 6.0})
    cut = editor.note(editor.first_cut(), "drop line 3").cut
    assert pause_before(cut, 4) > 5 * 25


def test_a_line_from_another_take_is_seen_and_heard_from_it(take):
    cut = take("line 5 from A004", 5)
    assert files(cut, 5) == files(cut, 5, "SoundEvent") == {"A004.mov"} and touched(cut) == [5]


def test_two_lines_from_one_take_run_on_as_played(take):
    cut = take("line 5 from A001; line 6 from A001", 5, 6)
    assert shots_during(cut, 5)[-1] is shots_during(cut, 6)[0]


def test_sound_from_another_take_leaves_the_picture_and_can_be_slipped(editor, first):
    cut = editor.note(first, "sound of line 3 from A006").cut
    assert cut.edit.picture == first.edit.picture and files(cut, 3, "SoundEvent") == {"A006.mov"}
    slipped = editor.note(cut, "slip line 3 by 2 frames").cut
    assert line(slipped, 3).record_in == line(cut, 3).record_in + 2 and slipped.edit.picture == first.edit.picture
    assert_sound_timeline(slipped)
    assert_only_changed_near(first, slipped, [3])


def test_swapping_and_moving(take):
    assert numbers(take("swap lines 3 and 4", 3, 4)) == [1, 2, 4, 3, 5, 6, 7, 8, 9]
    assert numbers(take("move line 8 to the top", 8)) == [8, 1, 2, 3, 4, 5, 6, 7, 9]


def test_staying_on_someone_is_one_shot_with_the_other_heard_from_their_own_take(editor, take):
    cut = take("stay on Nora for lines 4-6", 4, 5, 6)
    [shot] = {each for number in (4, 5, 6) for each in shots_during(cut, number)}
    assert shown(editor, shot).visible == {"NORA"} and "RAY" in line(cut, 5).heard.view.visible


def test_tightening_an_off_screen_line_leaves_the_held_shot_whole(take):
    held = take("stay on Nora for lines 4-6", 4, 5, 6)
    cut = take("pause before line 5 2 frames", 5, cut=held)
    assert pause_before(cut, 5) == 2 < pause_before(held, 5)
    assert [replace(e, markers=()) for e in cut.edit.picture] == [replace(e, markers=()) for e in held.edit.picture]


def test_starting_on_the_close_up_and_going_closer(editor, take):
    opening = shown(editor, take("start on the close-up", 1).edit.picture[0])
    assert (opening.size, opening.visible) == (6, {"RAY"})
    medium = take("line 7 from A002; line 9 from A002", 7, 9)
    cut = take("closer on Ray from line 7", 7, 8, 9, cut=medium)
    assert [line(cut, number).seen.view.size for number in (7, 9)] == [6, 6]
    with pytest.raises(LinecutError, match="No take has a closer shot of RAY"):
        editor.note(cut, "closer on Ray for line 9")


def test_lifted_words_stay_lifted_through_another_take_and_a_recut_until_put_back(editor, first, take):
    cut = take('lift "and the roof" from line 4', 4)
    assert cut.edit.length < first.edit.length
    for text in ("line 4 from A005", "recut line 4"):
        cut = take(text, 4, cut=cut)
        assert " ".join(word.text for word in line(cut, 4).words) == "Someone had to. The bills, the boiler, as well."
    assert len(line(take("restore line 4", 4, cut=cut), 4).words) == len(line(first, 4).words)


def test_a_speech_is_split_at_a_word(take):
    cut = take('line 4 from A003; split line 4 at "the bills" and use A005', 4)
    assert files(cut, 4, "SoundEvent") == {"A003.mov", "A005.mov"}
    assert [word.written for word in line(cut, 4).words] == list(range(12))


def test_overlaps_and_holds_are_exact_and_outlast_a_recut(editor, first, take):
    cut = take("overlap line 4 by 0.2 s", 4)
    assert pause_before(cut, 4) == -5
    held = take("hold 12 frames longer after line 7", 7, cut=cut)
    assert pause_before(held, 8) == pause_before(first, 8) + 12 and held.edit.length == cut.edit.length + 12
    again = editor.note(held, "recut in paper-fast").cut
    assert (pause_before(again, 4), pause_before(again, 8)) == (-5, pause_before(held, 8))


def test_the_head_and_tail_are_held_only_as_far_as_the_takes_go(editor, first, take):
    assert take("trim 5 frames at the start", 1).edit.length == first.edit.length - 5
    tight = take("trim the tail by 10 frames", 9)
    assert take("hold 6 frames longer at the end", 9, cut=tight).edit.length == first.edit.length - 4
    with pytest.raises(LinecutError, match="takes do not allow"):
        editor.note(first, "hold 2 minutes longer at the end")


def test_an_insert_lands_on_its_word_and_can_be_moved_resized_replaced_and_removed(editor, first, take):
    def insert(cut):
        [shot] = filter(editor.is_insert, cut.edit.picture)
        return shot

    cut = take('line 4 from A003; cut to M008 on "bills" for 1 s', 4)
    word = line(cut, 4).words[4]
    start = round(word.start / 48000 * 25)
    assert (insert(cut).record_in, insert(cut).length) == (start, 25)
    moved = editor.apply(cut, op.MoveShot(start, 6)).cut
    assert (insert(moved).record_in, insert(moved).source_in) == (start + 6, insert(cut).source_in)
    assert insert(editor.apply(cut, op.Roll(start + 25, start + 30)).cut).length == 30
    assert insert(editor.apply(cut, op.SlipShot(start, 25)).cut).source_in == insert(cut).source_in + 1
    assert "A004.mov" in files(editor.apply(cut, op.ReplaceShot(start, "A004")).cut, 4)
    removed = editor.apply(cut, op.RemoveShot(start)).cut
    assert not differing_lines(removed, take("line 4 from A003", 4))
    assert all(editor.findings(each) == () and each.edit.sound == cut.edit.sound for each in (moved, removed))


def test_a_re_cut_spares_every_line_that_a_removed_shot_lay_over(editor, first):
    cut = editor.note(first, 'cut to M008 on "roof" for 3 s').cut
    [insert], under = filter(editor.is_insert, cut.edit.picture), [each.kept for each in cut.edit.lines]
    released = replace(cut.edit, lines=tuple(replace(each, kept=False) for each in cut.edit.lines))
    removed = editor.apply(replace(cut, edit=released), op.RemoveShot(insert.record_in)).cut
    assert [each.kept for each in removed.edit.lines] == under and sum(under) > 1


def test_cutting_to_a_take_of_the_speaker_brings_its_sound(editor, take):
    before = take("line 4 from A003", 4)
    answer = editor.note(before, 'cut to A005 on "bills" for 1 s')
    assert "A005.mov" in files(answer.cut, 4) & files(answer.cut, 4, "SoundEvent") and "its sound" in answer.said
    assert editor.findings(answer.cut) == ()


def test_a_dragged_cut_stops_where_the_lips_would_be_wrong(editor, take):
    cut = take("line 4 from A003; line 5 from A001; line 6 from A003", 4, 5, 6)
    frame = shots_during(cut, 5)[-1].record_in
    answer = editor.apply(cut, op.Roll(frame, frame - 40))
    assert "as far as" in answer.said and editor.findings(answer.cut) == ()


def test_a_length_is_met_with_every_word_or_else_lifts_are_proposed(editor, first, take):
    target = first.seconds - 4
    cut = take(f"under {target:.2f} s", *range(1, 10))
    assert target - 0.5 < cut.seconds < target
    assert [len(each.words) for each in cut.edit.lines] == [len(each.words) for each in first.edit.lines]
    with pytest.raises(LinecutError, match="no shorter than") as refusal:
        editor.note(first, "under 15 s")
    proposal = str(refusal.value).split("first: ")[1].split(" (")[0]
    assert editor.note(first, proposal).cut.seconds < first.seconds


def test_a_recut_spares_locked_lines_and_hand_choices_and_keeps_the_order(editor, take):
    cut = take("line 2 from A005; lock line 6; drop line 8; swap lines 3 and 4", 2, 3, 4, 8)
    style = cut.style.with_idiom("zoom-in-out", 0).with_idiom("start-wide", 0).with_idiom("performance-fast", 9)
    again = editor.apply(cut, op.Recut(style)).cut
    assert numbers(again) == numbers(cut) and again.style == style
    for number in (2, 3, 4, 6):
        assert (line(again, number).seen, line(again, number).heard) == (
            line(cut, number).seen,
            line(cut, number).heard,
        )
    assert files(again, 6) == files(cut, 6) and differing_lines(cut, again) and editor.findings(again) == ()


def test_an_untouched_cut_is_recut_as_a_first_cut(editor, first):
    assert editor.apply(first, op.Recut("paper")).cut.edit.picture == editor.first_cut("paper").edit.picture


def test_a_ban_replaces_only_the_line_that_used_the_reading(first):
    editor = editor_for()
    banned = line(first, 5).seen
    editor.choices = Choices(banned=frozenset({banned.id}))
    cut = editor.apply(editor.carried(first), op.Replace()).cut
    assert line(cut, 5).seen.id != banned.id
    assert_only_changed_near(first, cut, [5])


def test_a_jump_that_no_take_can_hide_is_said_and_marked():
    shoot = Shoot(SCRIPT)
    shoot.take()
    editor = Editor(shoot.scene())
    answer = editor.note(editor.first_cut(), "drop line 4")
    assert "Check: Line 5 has a jump cut" in answer.said
    assert [each.colour for each in answer.cut.edit.markers] == ["red"]


def test_a_line_that_overlaps_its_neighbour_in_the_take_is_dropped_with_another_take_of_that():
    shoot = Shoot(SCRIPT, rate=Fraction(25))
    shoot.take(pauses={4: -0.5})
    for setup in SETUPS[1:3]:
        shoot.take(*setup)
    editor = Editor(shoot.scene(), choices=Choices(pinned=frozenset({"A001-4", "A001-5"})))
    answer = editor.note(editor.first_cut(), "drop line 5")
    assert editor.findings(answer.cut) == () and "A001.mov" not in files(answer.cut, 4, "SoundEvent")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("drop line 40", "no line 40"),
        ("drop lines 1-9", "no line in the cut"),
        ("drop line 4; line 4 from A002", "restore it first"),
        ("overlap line 1 by 0.2 s", "no line to overlap"),
        ("overlap line 4 by 9 s", "only"),
        ("stay on Theo for lines 2-3", "Name RAY or NORA"),
        ("line 4 from M008", "no reading of line 4"),
        ("recut in no-such-style", "no-such-style"),
    ],
)
def test_what_cannot_be_done_says_why(editor, first, text, cause):
    with pytest.raises(LinecutError, match=cause):
        editor.note(first, text)


def with_line(index, **fields):
    lines = [Line(f"line-{number}", *text.split(": ", 1)) for number, text in enumerate(SCRIPT)]
    lines[index] = replace(lines[index], **fields)
    return lines


def test_an_insert_starts_on_its_word_and_has_its_length_wherever_the_cuts_are(editor, first):
    for placed in first.edit.lines[1:-2]:
        for index in (0, 1, len(placed.words) - 1):
            cut = editor.apply(first, op.CutTo("M008", placed.line.number, index, 50)).cut
            inserts = [(each.record_in, each.length) for each in cut.edit.picture if editor.is_insert(each)]
            assert inserts == [(round(placed.words[index].start * 25 / SECOND), 50)]


def test_an_insert_on_a_repeated_word_takes_its_first_mention_and_names_the_others(editor, first):
    said = editor.note(first, 'cut to the insert on "kept" for 1 s').said
    assert "in line 1 for 1 s" in said and "also said in line 2" in said


def test_of_two_passes_in_a_take_the_one_that_runs_on_is_used_and_asking_again_changes_nothing():
    editor = editor_for(order=[*range(9), *range(9)])
    cut = editor.note(editor.first_cut(), "line 3 from A001; line 5 from A002#1; line 4 from A002").cut
    assert line(cut, 4).heard.end < line(cut, 5).heard.start
    assert not editor.note(cut, "line 4 from A002").lines


def test_closer_goes_from_a_two_shot_to_a_single_of_the_same_size():
    editor = editor_for(setups=((None, 4), ("RAY", 4), ("NORA", 4)))
    cut = editor.note(editor.first_cut(), "line 5 from A001; closer on Ray for line 5").cut
    assert line(cut, 5).seen.view.visible == {"RAY"}


def test_the_close_up_is_the_closest_single_and_the_start_is_the_first_line_that_was_shot():
    editor = editor_for(setups=((None, 2), ("RAY", 4), ("NORA", 4)), order=range(1, 9))
    assert line(editor.note(editor.first_cut(), "start on the close-up").cut, 2).seen.view.size == 4


def test_dropping_and_restoring_a_line_keeps_its_action_and_the_tail():
    editor = editor_for(
        with_line(0, action="He comes in.")[:4] + with_line(4, action="He reads.")[4:], pauses={0: 3, 4: 4}
    )
    first = editor.first_cut()
    for number in (1, 5, 9):
        cut = editor.note(first, f"drop line {number}; restore line {number}").cut
        assert_sound_timeline(cut)
        assert cut.seconds == pytest.approx(first.seconds, abs=0.6)
        assert pause_before(cut, 5) == pytest.approx(pause_before(first, 5), abs=20)


def test_lines_spoken_together_change_takes_together():
    editor = editor_for(with_line(4, dual=True), pauses={4: -1.2})
    for text in ("line 4 from A005", "line 4 from A003", "stay on Ray for lines 2-4", "closer on Nora from line 2"):
        assert editor.findings(editor.note(editor.first_cut(), text).cut) == ()


def test_a_held_shot_runs_on_over_a_line_that_was_not_found_in_it(editor):
    readings = tuple(each for each in editor.scene.readings if each.line != 4 or "NORA" not in each.view.visible)
    editor = Editor(replace(editor.scene, readings=readings))
    cut = editor.note(editor.first_cut(), "stay on Nora for lines 4-6").cut
    assert files(cut, 5) <= {"A003.mov", "A005.mov", "A007.mov"} and editor.findings(cut) == ()


def test_a_held_take_with_a_false_start_does_not_jump():
    shoot = Shoot(SCRIPT, rate=Fraction(25))
    for setup in ((None, 2), ("NORA", 5), ("RAY", 4)):
        shoot.take(*setup)
    shoot.take("RAY", 6, order=[*range(6), false_start(6), *range(6, 9)])
    editor = Editor(shoot.scene())
    assert editor.findings(editor.note(editor.first_cut(), "lines 5-7 from A004").cut) == ()


def test_a_filmed_end_of_a_call_is_not_heard_over_her_still_lips():
    editor = editor_for(with_line(3, off_screen=True))
    cut = editor.note(editor.first_cut(), "stay on Ray for lines 3-5").cut
    cut = editor.note(cut, 'cut to Nora on "bills" for 1 s').cut
    assert editor.findings(cut) == ()
    assert files(cut, 4) & {"A001.mov", "A003.mov", "A005.mov", "A007.mov"} == files(cut, 4, "SoundEvent")


def test_a_listener_is_not_left_speaking_under_a_slower_reading():
    shoot = Shoot(SCRIPT, rate=Fraction(25))
    for setup in SETUPS[:3]:
        shoot.take(*setup, pace=1.4)
    shoot.take("RAY", 6, pace=0.7)
    editor = Editor(shoot.scene())
    cut = editor.note(editor.first_cut(), "picture of line 4 from A004").cut
    assert "A004.mov" in files(cut, 4) and editor.findings(cut) == ()


def test_a_hold_with_no_picture_to_hold_is_refused():
    shoot = Shoot(SCRIPT, rate=Fraction(25))
    shoot.take()
    editor = Editor(shoot.scene())
    cut = editor.first_cut()
    with pytest.raises(LinecutError, match="do not allow"):
        for _ in range(20):
            before, cut = cut, editor.note(cut, "hold 1 s longer at the end").cut
            assert cut.edit.length == before.edit.length + 25


def test_a_take_that_is_called_master_is_no_shot_size(editor):
    takes = tuple(replace(each, name="master") if each.name == "A002" else each for each in editor.scene.takes)
    scene = replace(editor.scene, takes=takes)
    assert parse_note(scene, editor.first_cut(), "line 5 from master") == (op.Use(5, "master"),)


def test_a_listeners_shot_never_runs_into_their_own_line_a_frame_out_of_sync(editor, take):
    cut = take("line 4 from A003; line 5 from A002", 4, 5)
    own = shots_during(cut, 5)[-1]
    early = replace(own, source_in=own.source_in + Fraction(1, 25))
    judge = Angles(Coverage(editor.scene, cut.edit.format, Choices()), cut.edit, Frames(own.record_in, own.record_out))
    assert judge.wrong(judge.of(early)).any() and not judge.wrong(judge.of(own)).any()
