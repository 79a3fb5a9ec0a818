"""A render copies the camera's H.264 where a shot is untouched, and encodes only the frames round it."""

import random
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

from edits import FILM, PAL, edit_of, heard, shot
from linecut.edit import Crop, Dissolve
from linecut.exports import ExportOptions, Review, export
from linecut.media.probe import probe
from linecut.render import h264
from media_files import numbered_picture, picture_number, write_video

SIZE = (160, 90)
CAMERAS = {
    "B-frames": "keyint=12:bframes=3:b-adapt=0:ref=4:slices=2",
    "baseline": "keyint=12:bframes=0:cabac=0:8x8dct=0:weightp=0",
    "own matrices": "keyint=12:bframes=2:b-adapt=0:b-pyramid=0:cqm=jvt",
    "headers in the stream": "keyint=12:repeat-headers=1:aud=1",
}


def grainy(number, size):
    return numbered_picture(number, size) + np.random.default_rng(number).integers(0, 12, (*size[::-1], 1), np.uint8)


def take(path, params=CAMERAS["B-frames"], *, crf="20", **settings):
    options = {"preset": "veryfast", "crf": crf, "x264-params": f"scenecut=0:{params}"}
    return probe(write_video(path, 4, options=options, draw=grainy, **{"colorspace": 1} | settings))


def decoded(path):
    """Decode as strictly as FFmpeg can."""
    with av.open(path) as file:
        file.streams.video[0].codec_context.options = {"err_detect": "explode+bitstream+buffer"}
        return list(file.decode(video=0))


def render(folder, *events, rate=PAL, **options):
    """Give each frame's number, and whether its pixels are exactly those of a frame of the takes."""
    export(edit_of(*events, size=SIZE, rate=rate), folder / "cut.mp4", ExportOptions(**options))
    own = {frame.to_ndarray().tobytes() for path in {each.media.path for each in events} for frame in decoded(path)}
    frames = decoded(folder / "cut.mp4")
    assert [frame.pts * frame.time_base for frame in frames] == [index / rate for index in range(len(frames))]
    numbers = [picture_number(frame.to_ndarray(format="rgb24")) for frame in frames]
    return numbers, [frame.to_ndarray().tobytes() in own for frame in frames]


@pytest.mark.parametrize("camera", CAMERAS)
def test_any_cut_is_exact_to_the_frame_and_whole_groups_are_the_camera_s(tmp_path, camera):
    media, rng, events, wanted = take(tmp_path / "a.mov", CAMERAS[camera], rate=FILM), random.Random(camera), [], []
    cuts = [(12, 13), (11, 14), (5, 1), (0, 96), *((rng.randrange(50), rng.randrange(1, 46)) for _ in range(12))]
    whole = []
    for first, length in cuts:
        events.append(shot(media, first / FILM, len(wanted), length))
        wanted += range(first, first + length)
        whole += [first <= number // 12 * 12 <= first + length - 12 for number in range(first, first + length)]
    numbers, copied = render(tmp_path, *events, rate=FILM)
    assert numbers == wanted
    assert all(is_copied for is_copied, is_whole in zip(copied, whole, strict=True) if is_whole)
    assert not all(copied)


def test_the_stream_has_one_sps_and_plays_from_each_key_frame(tmp_path):
    media = take(tmp_path / "a.mp4")
    render(tmp_path, shot(media, Fraction(11, 25), 0, 40), shot(media, Fraction(3, 25), 100, 90))
    frames = [frame.to_ndarray() for frame in decoded(tmp_path / "cut.mp4")]
    with av.open(tmp_path / "cut.mp4") as file:
        stream = file.streams.video[0]
        assert (stream.codec_context.codec_tag, stream.codec_context.extradata[5] & 31) == ("avc1", 1)
        assert (stream.codec_context.colorspace, stream.codec_context.color_range) == (1, 1)
        packets = [packet for packet in file.demux(stream) if packet.size]
        assert {bytes(packet)[4] & 31 for packet in packets} == {h264.SLICE, h264.IDR_SLICE}
        for key in [packet.pts for packet in packets if packet.is_keyframe]:
            file.seek(key, stream=stream)
            assert (next(file.decode(stream)).to_ndarray() == frames[int(key * stream.time_base * PAL)]).all()


def test_sound_stays_on_its_frame(tmp_path):
    click = np.zeros(4 * 48000, np.float32)
    click[96000:96480] = 0.6
    media = take(tmp_path / "a.mov", sound=click)
    numbers, copied = render(tmp_path, *(make(media, Fraction(1, 5), 0, 80) for make in (shot, heard)))
    with av.open(tmp_path / "cut.mp4") as file:
        sound = np.hstack([block.to_ndarray()[0] for block in file.decode(audio=0)])
    assert copied[45] and numbers[45] == 50
    assert np.argmax(sound > 0.3) == pytest.approx(45 * 1920, abs=48)


def test_dissolves_crops_and_another_camera_setting_are_encoded_among_the_copies(tmp_path):
    one, other = take(tmp_path / "a.mp4"), take(tmp_path / "b.mp4", CAMERAS["baseline"])
    events = [shot(one, 0, 0, 72), shot(one, Fraction(12, 25), 72, 72, dissolve=Dissolve(6, 6))]
    events += [shot(other, 0, 144, 24), shot(one, 0, 168, 24, crop=(Crop(0, 0, 0, 0.99, 0.99),))]
    numbers, copied = render(tmp_path, *events)
    assert numbers[:66] + numbers[78:] == [*range(66), *range(18, 84), *range(24), *range(24)]
    assert all(copied[:60] + copied[84:144]) and not any(copied[66:84] + copied[144:])


def test_frames_round_a_dropped_one_are_those_of_a_full_encode(tmp_path):
    times = [Fraction(slot, 25) for slot in range(100) if slot not in (30, 31, 67)]
    event = shot(take(tmp_path / "a.mp4", times=times), Fraction(2, 25), 0, 90)
    numbers, copied = render(tmp_path, event)
    assert any(copied) and numbers == render(tmp_path, event, review=Review(small=True))[0]


@pytest.mark.parametrize(
    ("settings", "review"),
    [
        ({}, Review(small=True)),
        ({}, Review(watermark=".")),
        ({"colorspace": 6}, Review()),
        ({"color_range": 2}, Review()),
        ({"color_trc": 18}, Review()),
        ({"pixels": "yuv422p"}, Review()),
        ({"params": "keyint=12:open-gop=1:bframes=3:b-adapt=0"}, Review()),
    ],
    ids=str,
)
def test_nothing_is_copied_where_that_would_be_wrong(tmp_path, settings, review):
    edit = edit_of(shot(take(tmp_path / "a.mp4", **settings), Fraction(1, 25), 0, 50), size=SIZE)
    export(edit, tmp_path / "cut.mp4", ExportOptions(review=review))
    frames = decoded(tmp_path / "cut.mp4")
    assert [picture_number(frame.to_ndarray(format="rgb24")) for frame in frames] == list(range(1, 51))
    assert sum(frame.key_frame for frame in frames) == 1


def test_a_frame_with_a_hole_in_it_is_not_passed_on(tmp_path):
    media = take(tmp_path / "a.mp4")
    with av.open(media.path) as file:
        packet = [each for each in file.demux() if each.is_keyframe][2]
    with media.path.open("r+b") as file:
        file.seek(packet.pos + packet.size - 100)
        file.write(bytes(64))
    export(edit_of(shot(media, 0, 0, 96), size=SIZE), tmp_path / "cut.mp4")
    with av.open(tmp_path / "cut.mp4") as file:
        packets = [bytes(each) for each in file.demux(video=0)]
    assert not any(bytes(8) in each for each in packets) and len(decoded(tmp_path / "cut.mp4")) == 96


def test_an_open_gop_does_not_leave_the_movie_without_key_frames(tmp_path):
    options = {"preset": "veryfast", "x264-params": "scenecut=0:keyint=12:open-gop=1:bframes=3:b-adapt=0"}
    media = probe(write_video(tmp_path / "a.mp4", 20, rate=5, options=options, colorspace=1))
    assert render(tmp_path, shot(media, 0, 0, 100), rate=Fraction(5))[0] == list(range(100))
    keys = [frame.time for frame in decoded(tmp_path / "cut.mp4") if frame.key_frame]
    assert np.diff([*keys, 20]).max() <= 12


def test_a_shot_runs_from_one_chapter_into_the_next(tmp_path):
    one, two = take(tmp_path / "a.mp4"), take(tmp_path / "b.mp4")
    both = replace(one, duration=one.duration + two.duration, chapters=(one, two))
    numbers, copied = render(tmp_path, shot(both, Fraction(70, 25), 0, 70))
    assert numbers == [*range(70, 100), *range(40)] and all(copied[2:66])
