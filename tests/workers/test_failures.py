"""A file that crashes or hangs the decoder is remembered, and costs only itself wherever it is decoded."""

from fractions import Fraction

import numpy as np
import pytest

import linecut
from faulty import eventually
from linecut.media.frames import FrameReader
from linecut.media.probe import probe
from linecut.media.sound import read_sound
from linecut.media.takes import gather_takes
from linecut.timecode import SECOND
from linecut.util.cache import Cache
from linecut.workers.pool import Workers
from linecut.workers.task import Task
from linecut_app.panel.grid.stills import Stills
from linecut_app.panel.player.engine import Engine
from linecut_app.panel.player.programme import Card
from linecut_app.panel.takes.peaks import Waveforms
from media_files import babble, picture_number, write_wav
from playback import LEVEL, HandSink, cut_of, number_of, numbered_take, reading_of, wait_for


@pytest.fixture
def faults(faults, monkeypatch):
    """In the workers that this process starts."""
    for name, value in (faults.variables | {"LINECUT_PATIENCE": "2"}).items():
        monkeypatch.setenv(name, value)
    return faults


@pytest.fixture
def good(tmp_path):
    return numbered_take(tmp_path / "good.mov", 100, 2)


@pytest.fixture
def bad(tmp_path):
    return numbered_take(tmp_path / "bad.mov", 300, 2)


@pytest.mark.parametrize(
    ("fault", "remembered"), [("crash", True), ("spin", True), ("wait", False), ("kill", False), ("unplug", False)]
)
def test_only_a_fault_of_the_file_is_remembered_and_only_until_it_changes(faults, tmp_path, fault, remembered):
    def notes():
        return gather_takes(files, Cache(tmp_path / "cache")).notes

    files = [write_wav(tmp_path / f"{seed}.wav", babble(1, seed)) for seed in (0, 1)]
    faults.plan("probe", "1.wav", fault)
    [first] = notes()
    assert "1.wav" in first
    faults.clear()
    assert notes() == ((first,) if remembered else ())
    assert bool(faults.opened()) != remembered
    write_wav(files[1], babble(1, 2))
    assert notes() == ()


@pytest.mark.parametrize(("kind", "fault"), [("picture", "crash"), ("picture", "spin"), ("sound", "crash")])
def test_a_render_loses_only_the_file(faults, good, bad, tmp_path, kind, fault):
    faults.plan(kind, "bad.mov", fault)
    [note] = linecut.export(cut_of((good, 0, 10), (bad, 0, 10), (good, 20, 10)), tmp_path / "cut.mp4")
    assert f"the decoder {'crashed' if fault == 'crash' else 'hung'} on {bad.path}" in note

    movie, times = probe(tmp_path / "cut.mp4"), [Fraction(frame, 25) for frame in (5, 15, 25)]
    with FrameReader(movie) as reader:
        before, during, after = (picture_number(reader.frame_at(time).rgb()) for time in times)
    assert (before, during == 305, after) == (105, kind == "sound", 125)
    heard = [read_sound(movie, [0], rate=SECOND, start=time, samples=1000).mean() / LEVEL for time in times]
    assert heard == pytest.approx([105, 305 if kind == "picture" else 0, 125], abs=8)


def test_a_render_shows_the_proxy_of_an_original_that_crashes_the_decoder(faults, good, bad, tmp_path):
    faults.plan("picture", "bad.mov", "crash")
    [note] = linecut.export(cut_of((bad.with_proxy(good), 0, 10)), tmp_path / "cut.mp4")
    assert f"{bad.path} cannot be read, so its proxy is shown" in note
    with FrameReader(probe(tmp_path / "cut.mp4")) as reader:
        assert picture_number(reader.frame_at(Fraction(5, 25)).rgb()) == 105


@pytest.mark.parametrize(("fault", "cause"), [("crash", "crashed"), ("spin", "hung")])
def test_the_player_shows_a_card_for_the_file_and_plays_the_rest(faults, good, bad, fault, cause):
    def shown_at(frame):
        engine.step(frame - engine.frame)
        return number_of(eventually(lambda: (shown := engine.poll()) and engine.settled and shown).image)

    faults.plan("picture", "bad.mov", fault)
    engine = Engine(HandSink())
    try:
        engine.set_edit(cut_of((bad, 0, 10), (good, 0, 10), (good, 20, 10)))
        assert shown_at(0) == Card("MEDIA OFFLINE", "bad.mov")
        assert list(engine.problems()) == [f"Cannot play {bad.path}: the decoder {cause} on it."]
        assert [shown_at(12), shown_at(22)] == [102, 122]
        faults.clear()
        assert shown_at(5) == Card("MEDIA OFFLINE", "bad.mov") and not faults.opened()
    finally:
        engine.close()


def test_the_player_is_silent_only_for_the_file(faults, good, bad, monkeypatch):
    # Nobody turns this sink while the decoder restarts, which on a busy machine would pass for a stopped device.
    monkeypatch.setattr("linecut_app.panel.player.soundtrack.STALL", 600)
    faults.plan("sound", "bad.mov", "crash")
    engine = Engine(sink := HandSink())
    try:
        engine.set_edit(cut_of((bad, 0, 10), (good, 0, 30)))
        engine.toggle()
        wait_for(lambda: [engine.poll()] and engine.rolling and sink.feed and engine._run.mixed >= SECOND, 120)
        sink.turn(SECOND)
        assert np.round(sink.sent[[SECOND // 5, SECOND // 2], 0] / LEVEL).tolist() == [0, 102]
        assert list(engine.problems()) == [f"Cannot play {bad.path}: the decoder crashed on it."]
    finally:
        engine.close()


def test_the_panel_loses_only_the_files_stills(faults, good, bad, tmp_path, qtbot):
    def arrived():
        while posted:
            posted.pop(0)()
        return all(stills.still(each) is not None for each in readings)

    faults.plan("thumbnails", "bad.mov", "crash")
    posted, problems, readings = [], [], [reading_of(media, 0, 10) for media in (bad, good)]
    stills = Stills(Cache(tmp_path / "cache"), posted.append)
    stills.problem.connect(problems.append)
    qtbot.waitUntil(arrived, timeout=120_000)
    stills.close()
    assert [stills.still(each).isNull() for each in readings] == [True, False]
    assert f"{bad.path}: the decoder crashed" in problems[0]


def test_the_panel_loses_only_the_files_waveform(faults, good, bad):
    faults.plan("sound", "bad.mov", "crash")
    waveforms = Waveforms()
    microphones = [reading_of(media, 0, 10).take.microphones[0] for media in (bad, good)]
    assert str(waveforms.get(microphones[0]).exception()) == f"Cannot read {bad.path}: the decoder crashed on it."
    assert len(waveforms.get(microphones[1]).result()) == 1000
    waveforms.close()


def test_convert_names_the_file_and_keeps_its_clips(faults, good, bad, tmp_path):
    linecut.export(cut_of((good, 0, 10), (bad, 0, 10)), tmp_path / "cut.xml")
    faults.plan("probe", "bad.mov", "crash")
    with faults.start("convert", tmp_path / "cut.xml", "-o", tmp_path / "cut.otio") as command:
        assert f"{bad.path}: the decoder crashed on it." in command.communicate()[1]
    assert [each.media.path for each in linecut.read_timeline(tmp_path / "cut.otio").picture] == [good.path, bad.path]


def test_a_task_that_comes_after_the_workers_have_ended_is_refused():
    with Workers(1) as workers:
        assert workers.submit(Task(int, ())).result() == 0
    with pytest.raises(linecut.LinecutError, match="cancelled"):
        workers.submit(Task(int, ()))
