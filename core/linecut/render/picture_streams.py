"""Sets up the encoder of a Rec. 709 picture, and feeds it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import av
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from linecut.render.codecs import BT709, Codec

CODING = {"colorspace": BT709, "color_primaries": BT709, "color_trc": BT709, "color_range": ColorRange.MPEG}

Size = tuple[int, int]


def add_picture(file: OutputContainer, codec: Codec, rate: Fraction, size: Size, **options: str) -> Any:
    """Add a picture stream. `options` go to the encoder."""
    video: Any = file.add_stream(codec.encoder, rate, {**codec.options, **options})
    configure(video.codec_context, codec, rate, size)
    return video


def configure(encoder: Any, codec: Codec, rate: Fraction, size: Size) -> None:
    encoder.width, encoder.height, encoder.pix_fmt = *size, codec.pixels
    encoder.framerate, encoder.time_base, encoder.thread_type = rate, 1 / rate, "FRAME"
    for name, value in CODING.items():
        setattr(encoder, name, value)


def encoded(encoder: Any, frames: Iterable[av.VideoFrame], rate: Fraction) -> Iterator[av.Packet]:
    """Pass all the frames through a stream or an encoder, timed from zero."""
    for index, frame in enumerate(frames):
        frame.pts, frame.time_base = index, 1 / rate
        yield from encoder.encode(frame)
    yield from encoder.encode(None)
