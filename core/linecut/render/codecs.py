"""How each kind of movie is encoded."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from linecut.errors import LinecutError
from linecut.timelines.review import CodecName


@dataclass(frozen=True)
class Codec:
    title: str
    encoder: str  # as FFmpeg names it
    pixels: str
    options: Mapping[str, str]
    sound: str = "pcm_s24le"
    sound_options: Mapping[str, str] = field(default_factory=dict)
    smallest: tuple[int, int] = (2, 2)


BT709 = 1  # as numbered by ITU-T H.273

# The fastest preset, with the few tools put back that save many bits for little time. A fixed quantiser needs no look
# ahead, which took up to half of the time. `h264.moved_slice` counts on CABAC, and on the preset's simple prediction.
_X264 = {"preset": "ultrafast", "qp": "22", "x264-params": "cabac=1:deblock=1:8x8dct=1:subme=1"}
_SMALLEST_DNXHR = (256, 120)

CODECS: dict[CodecName, Codec] = {
    "h264": Codec("H.264", "libx264", "yuv420p", _X264, "aac", {"aac_coder": "fast", "b": "192000"}),
    "prores": Codec("ProRes 422", "prores", "yuv422p10le", {"profile": "2"}),
    "prores-proxy": Codec("ProRes 422 Proxy", "prores", "yuv422p10le", {"profile": "0"}),
    "dnxhr": Codec("DNxHR SQ", "dnxhd", "yuv422p", {"profile": "dnxhr_sq"}, smallest=_SMALLEST_DNXHR),
    "dnxhr-lb": Codec("DNxHR LB", "dnxhd", "yuv422p", {"profile": "dnxhr_lb"}, smallest=_SMALLEST_DNXHR),
}
# It keeps the camera's grain, which would otherwise come and go within a shot.
H264_BETWEEN_COPIES = replace(CODECS["h264"], options=_X264 | {"qp": "18"})


def codec_for(suffix: str, name: CodecName | None) -> Codec:
    """Give the codec that is named or else the usual one: H.264 in an MP4, and ProRes in a MOV."""
    if suffix.lower() == ".mov":
        return CODECS[name or "prores"]
    if name not in (None, "h264"):
        raise LinecutError(f"An MP4 cannot hold {CODECS[name].title}: end the movie's name in .mov.")
    return CODECS["h264"]
