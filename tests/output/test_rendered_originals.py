"""A movie is made from the originals, and from a proxy only where that is the best there is or the quicker will do."""

from dataclasses import replace

import av
import pytest

from edits import edit_of, shot
from linecut.exports import ExportOptions, Review, export
from linecut.media.probe import probe
from media_files import numbered_picture, picture_number, write_video

PROXY = 512  # added to the numbers of its frames


@pytest.fixture
def take(tmp_path):
    proxy = write_video(tmp_path / "Proxy/a.mov", 0.2, draw=lambda number, size: numbered_picture(PROXY + number, size))
    return probe(write_video(tmp_path / "a.mov", 0.2)).with_proxy(probe(proxy))


def render(media, folder, **review):
    edit = edit_of(shot(media, 0, 0, int(25 * media.duration)), size=(160, 90))
    notes = export(edit, folder / "cut.mp4", ExportOptions(review=Review(**review)))
    with av.open(folder / "cut.mp4") as file:
        return [picture_number(frame.to_ndarray(format="rgb24")) for frame in file.decode(video=0)], notes


def test_each_chapter_is_read_from_its_original(take, tmp_path):
    both = replace(take, duration=2 * take.duration, chapters=(take, take))
    assert render(both, tmp_path) == ([*range(5)] * 2, ())


def test_camera_raw_and_a_watermarked_copy_are_read_from_the_proxy(take, tmp_path):
    proxied = ([*range(PROXY, PROXY + 5)], ())
    assert render(replace(take, raw=True), tmp_path) == render(take, tmp_path, watermark=".") == proxied


def test_an_offline_original_is_named_and_its_proxy_shown(take, tmp_path):
    take.path.unlink()
    numbers, [note] = render(take, tmp_path)
    assert numbers[0] == PROXY and f"{take.path} cannot be read, so its proxy is shown" in note
