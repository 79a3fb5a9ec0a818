"""Shoots a scene with exact truth again on other cameras, for benchmarks/analysis.py to time and score.

python benchmarks/formats.py SCENE OUT [FORMAT...]

Each format becomes a scene in OUT, of the first takes of SCENE. `hour` is the first take over and over, in one file.
"""

import argparse
import json
import math
import shutil
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from linecut.media.probe import probe
from linecut.media.sound import read_sound
from linecut.timecode import SECOND


class Camera(NamedTuple):
    codec: str
    height: int
    pixels: str
    options: dict
    takes: int = 4


CAMERAS = {
    "hevc-4k": Camera(
        "libx265", 2160, "yuv420p10le", {"preset": "ultrafast", "b": "100M", "x265-params": "keyint=24:log-level=0"}, 2
    ),
    "prores": Camera("prores_aw", 1080, "yuv422p10le", {"profile": "2"}),
    "phone": Camera("libx264", 1080, "yuv420p", {"preset": "superfast", "b": "17M", "g": "48", "bf": "0"}),
    "long-gop": Camera("libx264", 1080, "yuv420p", {"preset": "superfast", "b": "12M", "g": "250"}),
}


def sound_of(path):
    media = probe(path)
    return read_sound(media, (0,), rate=SECOND, start=Fraction(0), samples=round(media.duration * SECOND))


def write(path, add_picture, sound):
    """`add_picture` adds its stream to the file, and gives its packets."""
    with av.open(path, "w") as file:
        packets, track, done = add_picture(file), file.add_stream("pcm_s16le", SECOND, layout="mono"), 0
        for packet in packets:
            while done < min(sound.shape[1], (packet.dts * packet.time_base + 1) * SECOND):
                block = av.AudioFrame.from_ndarray(sound[:, done : done + 4800].copy(), format="fltp", layout="mono")
                block.sample_rate, block.pts, done = SECOND, done, done + 4800
                file.mux(track.encode(block))
            file.mux(packet)


def reshoot(source, target, camera):
    def add_picture(file):
        size = {"width": camera.height * 16 // 9, "height": camera.height, "pix_fmt": camera.pixels}
        stream = file.add_stream(camera.codec, original.streams.video[0].guessed_rate, camera.options, **size)

        def packets():
            for frame in original.decode(video=0):
                frame.pict_type = av.video.frame.PictureType.NONE
                yield from stream.encode(frame)
            yield from stream.encode()

        return packets()

    with av.open(source) as original:
        write(target, add_picture, sound_of(source))


def repeat(source, target, times):
    def add_picture(file):
        picture = original.streams.video[0]
        stream = file.add_stream_from_template(picture)

        def packets():
            for turn in range(times):
                original.seek(0)
                for packet in filter(lambda packet: packet.size, original.demux(picture)):
                    packet.pts, packet.dts = (stamp + turn * picture.duration for stamp in (packet.pts, packet.dts))
                    packet.stream = stream
                    yield packet

        return packets()

    with av.open(source) as original:
        write(target, add_picture, np.tile(sound_of(source), times))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("formats", nargs="*", default=[*CAMERAS, "hour"], help=", ".join([*CAMERAS, "hour"]))
    options = parser.parse_args()
    truth = json.loads((options.scene / "truth.json").read_text())
    for name in options.formats:
        folder, camera = options.out / name, CAMERAS.get(name)
        (folder / "media").mkdir(parents=True, exist_ok=True)
        takes = dict(list(truth["takes"].items())[: camera.takes if camera else 1])
        for file, take in takes.items():
            source, target = options.scene / "media" / file, folder / "media" / file
            if camera:
                reshoot(source, target, camera)
                continue
            length = float(probe(source).duration)
            repeat(source, target, times := math.ceil(3600 / length))
            speech = [
                said | {edge: said[edge] + turn * length for edge in ("start", "end")}
                for turn in range(times)
                for said in take["speech"]
            ]
            takes[file] = take | {"seconds": times * length, "speech": speech}
        shutil.copy(options.scene / "scene.fountain", folder)
        (folder / "truth.json").write_text(json.dumps(truth | {"takes": takes}))


if __name__ == "__main__":
    main()
