"""Nothing partial or stale is kept or used, and nothing is done twice for media that has only moved."""

import os
import shutil

import numpy as np
import pytest

from linecut.cache import Cache
from linecut.media.kinds import fingerprint
from linecut.media.takes import gather_takes
from linecut.workers.pool import Workers
from media_files import across_the_room, babble, write_video, write_wav

SPEECH = babble(12)


@pytest.fixture
def card(tmp_path):
    """A camera with its recorder, and a wild track."""
    write_video(tmp_path / "card" / "a.mov", 12, size=(32, 18), sound=across_the_room(SPEECH), timecode="10:00:01:00")
    write_wav(tmp_path / "card" / "a.wav", np.r_[np.zeros(4800), SPEECH], start=36000.9)
    write_wav(tmp_path / "card" / "wild.wav", babble(3, seed=1))
    return tmp_path / "card"


@pytest.fixture
def gather(faults, tmp_path, monkeypatch):
    for name, value in faults.variables.items():
        monkeypatch.setenv(name, value)
    with Workers(1) as workers:

        def gather(card):
            workers.forget()
            found = gather_takes([card], Cache(tmp_path / "cache"), None, workers)
            return sorted(sorted({each.media.path.name for each in take.sources}) for take in found.takes), found.notes

        yield gather


WHOLE = ([["a.mov", "a.wav"], ["wild.wav"]], ())


@pytest.mark.parametrize(
    ("stage", "fault", "cause"),
    [
        ("probe", "unplug", "Cannot read"),
        ("survey", "unplug", "Cannot read"),
        ("sync", "unplug", "Cannot read"),
        ("sync", "crash", "crashed"),
        ("survey", "truncate", "changed while"),
        ("sync", "vanish", "unplugged while"),
    ],
)
def test_a_failure_is_not_kept_and_the_next_run_finishes(card, gather, faults, stage, fault, cause):
    whole = (card / "a.wav").read_bytes()
    faults.plan(stage, "a.wav", fault)
    takes, notes = gather(card)
    assert ["wild.wav"] in takes and "a.mov" in takes[0]
    assert cause in notes[0] and "a.wav" in notes[0]

    faults.clear()
    if fault in ("truncate", "vanish"):
        (card / "a.wav").write_bytes(whole)
    assert gather(card) == WHOLE
    assert (stage, "a.wav") in {each[:2] for each in faults.opened()}
    assert ("survey", "wild.wav") not in {each[:2] for each in faults.opened()}


def test_moved_and_renamed_media_is_only_probed(card, gather, faults, monkeypatch):
    assert gather(card) == WHOLE
    moved = card.rename(card.with_name("elsewhere"))
    (moved / "a.mov").rename(moved / "a 2.mov")
    faults.clear()
    monkeypatch.setattr("linecut.media.sync.find_links", pytest.fail)
    assert gather(moved) == ([["a 2.mov", "a.wav"], ["wild.wav"]], ())
    assert {stage for stage, _, _ in faults.opened()} == {"probe"}


@pytest.mark.parametrize("repeats", [3, 60])
def test_a_file_mended_in_place_is_heard_anew_though_its_size_and_date_are_kept(tmp_path, gather, faults, repeats):
    path = write_wav(tmp_path / "card" / "long.wav", np.tile(SPEECH, repeats))
    gather(path.parent)
    before, name = path.stat(), fingerprint(path)
    with path.open("r+b") as file:
        file.seek(100_000)
        file.write(bytes(1000))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    faults.clear()
    gather(path.parent)
    assert fingerprint(path) == name
    assert {stage for stage, _, _ in faults.opened()} == {"probe", "survey"}


def test_a_take_replaced_during_analysis_is_cut_as_it_now_is(demo, project, faults, takes):
    shutil.rmtree(project / "cache" / "survey")
    shutil.copyfile(demo.takes[0].path, faults.folder / takes[0].name)
    faults.plan("survey", takes[0].name, "swap", once=True)
    found, notes = faults.run("analyze", demo.script, *takes, "--project", project)
    readings = [each for each in found["readings"] if each["media"] == str(takes[0])]
    assert [each["start"] for each in readings] == pytest.approx([start for start, _ in demo.takes[0].lines], abs=0.15)
    assert {each["size"] for each in readings} == {demo.takes[0].size}
    assert "changed" not in notes
