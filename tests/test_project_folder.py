"""The project folder harms nothing of the user's, and always opens again."""

import errno
from dataclasses import replace
from pathlib import Path

import pytest

from linecut.anchors import Anchor
from linecut.bins import BinClip
from linecut.edit import Edit, Format
from linecut.errors import LinecutError
from linecut.media.options import TakeOptions
from linecut.options import AnalysisOptions
from linecut.project import Project, Sources
from linecut.project import folder as projects
from linecut.project.records import Correction
from linecut.roundtrip import sent_cuts
from linecut.timelines.xmeml_bins import parse_bin
from linecut.util.files import write_bytes


def test_an_editors_own_folder_of_cuts_is_left_alone(tmp_path, monkeypatch):
    theirs = [tmp_path / "cuts" / "assembly.mov", tmp_path / "cuts" / "reel 2" / "fine cut.xml"]
    for file in theirs:
        write_bytes(file, b"the editor's")
    monkeypatch.setattr(sent_cuts, "REMEMBERED", 1)
    for rate in (24, 25):
        sent_cuts.remember(Project(tmp_path), Edit("", Format(rate, 1920, 1080), (), ()))
    assert all(file.exists() for file in theirs) and len(list((tmp_path / "cuts").iterdir())) == 3


def test_a_decision_that_could_not_be_read_back_is_not_saved(tmp_path):
    def correct(start):
        correction = Correction(Anchor("file", 0.0, 1.0), start=start)
        return project.change_decisions(lambda old: replace(old, corrections=(*old.corrections, correction)))

    project = Project(tmp_path)
    before = correct(0.5)
    with pytest.raises(LinecutError, match=r"Cannot write .*decisions\.json"):
        correct(1e12)
    assert project.decisions() == before


def test_the_oldest_jobs_make_room_for_one_with_a_large_bin(tmp_path, monkeypatch):
    monkeypatch.setattr(projects, "MOST_PARTS", 3000)
    project, clips = Project(tmp_path), tuple(BinClip(Path(f"/{number}.mov")) for number in range(100))
    for day in range(5):
        job = Sources(None, (Path(f"/day {day}"),), AnalysisOptions(takes=TakeOptions(clips=clips)))
        project.add_recent_job(job)
        assert project.recent_jobs()[0] == job
    assert [each.media[0].name for each in project.recent_jobs()] == ["day 4", "day 3"]


def test_a_file_that_another_program_is_reading_is_replaced_once_it_lets_go(tmp_path, monkeypatch):
    refusals, rename = [PermissionError(errno.EACCES, "Access is denied")] * 2, Path.replace

    def as_on_windows(scratch, path):
        if refusals:
            raise refusals.pop()
        rename(scratch, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_bytes(tmp_path / "decisions.json", b"new")
    assert (tmp_path / "decisions.json").read_bytes() == b"new"


def test_a_bin_whose_sound_counts_its_timecode_in_samples_is_remembered(tmp_path):
    rate = "<rate><timebase>48000</timebase></rate>"
    file = f'<file id="f"><pathurl>file:///a.wav</pathurl><timecode>{rate}<frame>1728000000</frame></timecode></file>'
    clip = f"<clip><rate><timebase>24</timebase></rate><media><audio><track><clipitem>{file}</clipitem></track></audio>"
    clips = parse_bin(f"<xmeml>{clip}</media></clip></xmeml>").clips
    assert clips[0].timecode.seconds == 36000
    Project(tmp_path).add_recent_job(job := Sources(None, (), AnalysisOptions(takes=TakeOptions(clips=clips))))
    assert Project(tmp_path).recent_jobs() == (job,)
