from fractions import Fraction

import numpy as np
import pytest

import linecut
from linecut.analysis.stage_proxies import Proxied
from linecut.media.probe import probe
from linecut.wide.picture_scan import sample_frames, scan_chunk
from media_files import picture_number, write_video
from wide.films import QUICK, RATE, film_walkers


def test_frames_are_sampled_at_an_even_step(tmp_path):
    media = probe(write_video(tmp_path / "a.mp4", 3))
    frames = sample_frames(media, Fraction(1), media.duration, 8)
    assert [picture_number(frame.rgb()) for frame in frames] == list(range(25, 75, 3))


def test_people_are_glanced_at_until_one_walks_and_then_followed(shared, tmp_path):
    media = probe(film_walkers(shared, tmp_path / "walk.mp4", seconds=6))
    chunk = scan_chunk(media, Fraction(0), media.duration)
    walker = max(chunk.tracks, key=lambda track: np.ptp(track.poses[:, 0]))
    assert walker.times[0] == 0 and (walker.times < 3).sum() <= 3
    assert walker.times[-1] > 5.8 and np.diff(walker.times[walker.times >= 4]).max() < 0.2
    assert Proxied(media, 540).shows_lips([chunk]) and not Proxied(media, 360).shows_lips([chunk])


def test_a_proxy_beside_the_file_is_analysed_in_its_place_and_used_for_nothing_else(shared, tmp_path):
    (tmp_path / "Proxy").mkdir()
    film_walkers(shared, tmp_path / "Proxy/wide.mp4", seconds=3)
    original = write_video(tmp_path / "wide.mp4", 3, rate=RATE, size=(1280, 720), options=QUICK)  # shows nobody
    stage = linecut.analyze_stage(original, project=tmp_path / "project", workers=1)
    assert len(stage.cast) >= 3 and [each.picture_file for each in stage.recording.media] == [original]


@pytest.mark.parametrize(
    ("given", "size", "used"), [(".", (1280, 720), True), (".", (720, 720), False), ("wide.mp4", (720, 720), False)]
)
def test_a_proxy_is_analysed_only_if_it_has_the_shape_of_its_original(shared, tmp_path, given, size, used):
    film_walkers(shared, tmp_path / "day/Proxy/wide.mp4", seconds=2)
    write_video(tmp_path / "day/wide.mp4", 2, rate=RATE, size=size, options=QUICK)  # shows nobody
    stage = linecut.analyze_stage(tmp_path / "day" / given, project=tmp_path / "project", workers=1)
    assert bool(stage.cast) == used
