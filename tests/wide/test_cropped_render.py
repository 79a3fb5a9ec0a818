from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

import linecut
from linecut.edit import Crop, Edit, Format, PictureEvent
from linecut.media.display import HLG
from linecut.media.frames import FrameReader
from linecut.media.probe import probe
from linecut.render.crop_display import CroppingDisplay
from linecut.render.resampling import resampled
from linecut.timelines.layout import crop_at
from media_files import write_video

SPOT = np.array([0.4, 0.45])


def spot(number, size):
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    glow = np.exp(-((x - SPOT[0] * size[0]) ** 2 + (y - SPOT[1] * size[1]) ** 2) / 50)
    return np.repeat((40 + 200 * glow).astype(np.uint8)[..., None], 3, axis=2)


def centre(rgb):
    weight = np.maximum(rgb[..., 1].astype(float) - 60, 0)
    y, x = np.indices(weight.shape) + 0.5
    return np.array([np.average(x, weights=weight), np.average(y, weights=weight)])


def expected(crop, size):
    return (SPOT - (crop.left, crop.top)) / (crop.width, crop.height) * size


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    return probe(write_video(tmp_path_factory.mktemp("spot") / "spot.mov", 1, size=(640, 360), draw=spot))


def test_a_moving_crop_lands_within_a_quarter_of_a_pixel(media, tmp_path):
    keys = (Crop(2, 0.2, 0.2, 0.5, 0.5), Crop(20, 0.23, 0.3, 0.4, 0.4))
    event = PictureEvent(media=media, source_in=Fraction(0), record_in=0, length=25, crop=keys)
    linecut.export(Edit("pan", Format(Fraction(25), 320, 180), (event,), ()), tmp_path / "pan.mp4")
    with av.open(str(tmp_path / "pan.mp4")) as file:
        found = [centre(frame.to_ndarray(format="rgb24")) for frame in file.decode(video=0)]
    assert np.array(found) == pytest.approx(
        np.array([expected(crop_at(keys, i), (320, 180)) for i in range(25)]), abs=0.25
    )
    assert crop_at(keys, 11) == Crop(11, *map(pytest.approx, (0.215, 0.25, 0.45, 0.45)))


def test_beyond_the_picture_a_crop_is_black(media):
    crop = Crop(0, -0.25, 0, 1, 1)
    with FrameReader(media) as reader:
        shown = CroppingDisplay(320, 180).rgb(reader.frame_at(Fraction(0)), crop)
    assert not shown[:, :80].any() and shown[:, 80:].all()
    assert centre(shown) == pytest.approx(expected(crop, (320, 180)), abs=0.25)


@pytest.mark.parametrize("look", ["lut", "hlg", "hlg with a lut"])
def test_a_crop_is_graded_once_and_its_border_not_at_all(media, tmp_path, look):
    lut = tmp_path / "lifted.cube"
    lut.write_text("LUT_1D_SIZE 2\n0.3 0.2 0.1\n1 0.9 0.8\n")
    display = CroppingDisplay(320, 180, lut=lut if "lut" in look else None)
    with FrameReader(media) as reader:
        frame = reader.frame_at(Fraction(0))
    plain = CroppingDisplay(320, 180).rgb(frame).astype(int)
    if "hlg" in look:
        frame = replace(frame, transfer=HLG)
    whole, shifted = display.rgb(frame).astype(int), display.rgb(frame, Crop(0, -0.25, 0, 1, 1))
    assert abs(whole - plain).mean() > 4
    assert abs(shifted[:, 80:] - whole[:, :240]).mean() < 2  # one step of 8-bit chroma
    assert not shifted[:, :80].any()


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p10le"])
def test_a_rendered_crop_is_graded_as_the_whole_picture_is(tmp_path, pixels):
    (lut := tmp_path / "lifted.cube").write_text("LUT_1D_SIZE 2\n0.3 0.2 0.1\n1 0.9 0.8\n")
    red = write_video(tmp_path / "a.mp4", 0.1, draw=lambda _, size: np.full((*size[::-1], 3), (200, 60, 30), np.uint8))
    display = CroppingDisplay(320, 180, lut=lut, pixels=pixels)
    with FrameReader(probe(red)) as reader:
        frame = reader.frame_at(Fraction(0))
    whole, shifted = (
        display.yuv(frame, crop).to_ndarray(format="rgb24", src_colorspace="ITU709").astype(int)
        for crop in (None, Crop(0, -0.25, 0, 1, 1))
    )
    assert abs(shifted[:, 84:] - whole[:, 84:]).max() <= 3
    assert shifted[:, :76].max() <= 1


@pytest.mark.parametrize("width", [3, 40.5, 199.7, 200, 333.3, 399])
def test_resampling_is_true_to_a_tenth_of_a_pixel_up_to_the_picture_s_edge(width):
    ramp, left = np.tile(np.arange(400, dtype=np.uint16) * 64, (40, 1)), 400 - width - 0.3
    wanted = left + (np.arange(200) + 0.5) * width / 200 - 0.5
    found = resampled(ramp, (left, 0, left + width, 40), (200, 30)) / 64
    inside = (wanted > 3) & (wanted < 397)
    assert found.shape == (30, 200)
    assert found[:, inside] == pytest.approx(np.tile(wanted[inside], (30, 1)), abs=0.1)
