import csv
import shutil
from dataclasses import replace

import pypdfium2
import pytest

import linecut
from command_line import linecut as run
from command_line import linecut_json, refusal
from days import day
from linecut.anchors import Anchor
from linecut.errors import LinecutError
from linecut.footage import Slate
from linecut.media.logs import read_log
from linecut.project.corrections import decided
from linecut.project.decisions import Decisions
from linecut.project.records import Correction, Rewrite
from linecut.project.remarks import with_circle, with_comment
from panels import reading, small_shoot
from scenes import Shoot

TYPED = "=1+1 <b>costs $5 or $6, Zoë"


@pytest.fixture
def assistant(tmp_path):
    """Scene 2 is not shot. In scene 1 a line is omitted, and a reading has a comment."""
    made = day(tmp_path, unshot=[2])
    first, last = made.scenes
    omitted = Rewrite(("A101.mov",), first.lines[3].id, omitted=True)
    decisions = with_comment(Decisions(rewrites=(omitted,)), reading(first, "A102", 0), TYPED)
    return replace(made, scenes=[decided(first, decisions), last])


def test_a_circle_wins_over_the_log_and_steers_the_cut():
    shoot = Shoot(["RAY: Hello there."])
    for number in "12":
        shoot.take("RAY", 6, slate=Slate("4A", take=number, circled=number == "1", no_good=number == "2"))
    scene = shoot.scene()
    decisions = with_circle(with_circle(Decisions(), scene.takes[0], False), scene.takes[1], True)
    assert linecut.Cutter(scene).cut("default").lines[0].heard.take.name == "A001"
    circled = decided(scene, decisions)
    assert [each.take.slate_for(each.camera).circled for each in circled.readings] == [False, True]
    assert linecut.Cutter(circled).cut("default").lines[0].heard.take.name == "A002"


def test_a_comment_outlives_new_edges_and_cleared_corrections_and_is_told_when_its_reading_goes():
    scene = small_shoot().scene()
    target = reading(scene, "A002", 0)
    decisions = with_comment(with_comment(Decisions(), target, "Flat"), target, "Lovely").without_corrections(scene)
    moved = replace(scene, readings=tuple(replace(each, start=each.start + 4000) for each in scene.readings))
    assert [each.comment for each in decided(moved, decisions).readings if each.comment] == ["Lovely"]
    dropped = replace(decisions, corrections=(Correction(Anchor.of(target), dropped=True),))
    assert decided(scene, dropped).notes[0].endswith(": Lovely")
    assert with_comment(decisions, target, " ").comments == ()


def test_the_report_lists_unshot_scenes_omitted_lines_and_remarks(assistant, tmp_path):
    assistant.report(tmp_path / "report.html")
    head, first, _ = (tmp_path / "report.html").read_text().split("<section")
    assert "Not shot</span> <bdi>2 INT. ROOM 2 - DAY" in head
    summary, table = first.split("<table>")
    assert "Omitted" in summary and "Line 4" in summary
    assert ">Best<" in table and "&lt;b&gt;costs $5" in table


def test_the_lined_script_as_csv(assistant, tmp_path):
    assistant.report(path := tmp_path / "lined.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    read = [row for row in rows if row["Angle"]]
    assert len(read) == sum(len(scene.readings) for scene in assistant.scenes)
    assert [(row["Scene"][0], row["State"]) for row in rows if not row["Angle"]] == [
        ("1", "Omitted"),
        *[("2", "Not shot")] * 4,
    ]
    wanted = {"Angle": "A102", "On screen": "Yes", "Verdict": "Circled", "Log": "Best", "Comment": f"'{TYPED}"}
    assert wanted.items() <= read[1].items() and read[1]["In"].startswith("14:09:4")
    with pytest.raises(LinecutError, match="is not a log"):
        read_log(path)


def test_the_lined_script_as_pdf(assistant, tmp_path):
    assistant.report(tmp_path / "lined.pdf")
    first, last, unshot = (
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "lined.pdf")
    )
    assert all(each in first for each in ("1 INT. ROOM 1 - DAY", "[Omitted]", "A102: Circled. Best", TYPED))
    assert all(word in last for line in assistant.scenes[1].lines for word in line.text.split())
    assert "2 INT. ROOM 2 - DAY: not shot" in unshot


def test_a_log_s_note_a_circle_and_a_comment_reach_the_markers(demo, project, tmp_path):
    job = demo.script, demo.folder / "takes", "--project", project
    files = [each["path"] for each in linecut_json("probe", job[1])["media"]]
    (log := tmp_path / "log.csv").write_text("File,Notes\n" + "".join(f"{file},Plane overhead\n" for file in files))
    job += ("--log", log)
    take = linecut_json("remark", *job)["takes"][0]["take"]
    found = linecut_json("remark", *job, "--circle", take, "--reading", f"1={take}", "--comment", "Lovely")
    assert found["takes"][0] == {"take": take, "circled": True, "no_good": False, "note": "Plane overhead"}
    shutil.rmtree(project / "cache" / "analysed")
    run("correct", *job, "--clear")
    run("cut", *job, "--pin", f"1={take}", "-o", tmp_path / "cut.otio")
    assert r"Log: Plane overhead\nComment: Lovely" in (tmp_path / "cut.otio").read_text()
    assert "no take 'x'" in refusal("remark", *job, "--circle", "x")


def test_takes_that_run_through_two_scenes_are_listed_once_with_all_their_lines_and_comments(demo, project, tmp_path):
    speeches = [f"{line.speaker}\n{line.text}" for line in demo.lines]
    (script := tmp_path / "two.fountain").write_text("\n\n".join(["INT. A", *speeches[:4], "INT. B", *speeches[4:]]))
    job = script, demo.folder / "takes", "--project", project
    takes = [each["take"] for each in linecut_json("remark", *job)["takes"]]
    assert len(takes) == len(set(takes))
    run("remark", *job, "--reading", f"1={takes[0]}", "--comment", "Lovely")
    assert "Your comment" not in run("bins", *job, "-o", tmp_path / "bins.ale").stderr
    assert f"\t{' '.join(str(n + 1) for n in range(len(speeches)))}\t" in (tmp_path / "bins.ale").read_text()
