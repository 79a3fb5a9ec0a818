"""Frames as a viewer should see them, for renders and thumbnails."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from av.filter import Graph

from linecut.media.frames import Frame
from linecut.media.luts import hdr_lut, read_lut
from linecut.media.pyav_versions import single_threaded_graph

PQ, HLG = 16, 18  # transfer curves, as ITU-T H.273 numbers them
_TURNS = {1: [("transpose", "cclock")], 2: [("hflip", ""), ("vflip", "")], 3: [("transpose", "clock")]}


class Display:
    """Makes frames of any file upright, progressive, Rec. 709 and of one size, with black bars where needed.

    `lut` is a .cube file. It takes the place of the tone mapping that HLG and PQ pictures otherwise get.
    Without `graded` there is neither, and the colour matrix stays, so that another Display can do all that later.
    """

    def __init__(self, width: int, height: int, *, lut: Path | None = None, graded: bool = True) -> None:
        self._width, self._height, self._graded = width, height, graded
        self._lut = read_lut(lut) if lut else None
        self._graphs: dict[tuple, Graph] = {}

    def rgb(self, frame: Frame) -> np.ndarray:
        """Convert a frame to uint8 (height, width, 3)."""
        return self._show(frame, "rgb24").to_ndarray()

    def yuv(self, frame: Frame, pixels: str = "yuv420p") -> av.VideoFrame:
        """Convert a frame to video-range planar YUV of an even size. An encoder needs its timestamp set."""
        shown = self._show(frame, pixels)
        shown.pict_type = av.video.frame.PictureType.NONE  # or the encoder would copy the source's key frames
        return shown

    def _show(self, frame: Frame, pixels: str) -> av.VideoFrame:
        source = frame.decoded
        colour = (source.format.name, source.colorspace, source.color_range, frame.transfer)
        key = (pixels, frame.picture, frame.turns, source.width, source.height, source.interlaced_frame, colour)
        if key not in self._graphs:
            self._graphs[key] = self._build(frame, pixels)
        self._graphs[key].vpush(source)
        return self._graphs[key].vpull()

    def _build(self, frame: Frame, pixels: str) -> Graph:
        source, turns = frame.decoded, frame.turns
        shown_width, shown_height = frame.picture.display_size
        scale = min(self._width / shown_width, self._height / shown_height)
        width, height = (
            limit if limit - side * scale < 2 else max(2, 2 * round(side * scale / 2))
            for side, limit in ((shown_width, self._width), (shown_height, self._height))
        )
        size = f"{height}:{width}" if turns % 2 else f"{width}:{height}"
        lut = self._lut
        if lut is None and frame.transfer in (PQ, HLG):
            lut = hdr_lut(pq=frame.transfer == PQ)
        output = "out_range=pc" if pixels == "rgb24" else "out_color_matrix=bt709:out_range=tv"
        if not self._graded and not source.format.is_rgb:
            output = f"out_color_matrix={source.colorspace}:out_range=tv"

        graph = single_threaded_graph()
        chain = [
            graph.add(
                "buffer",
                video_size=f"{source.width}x{source.height}",
                pix_fmt=source.format.name,
                time_base=str(source.time_base or Fraction(1, 1000)),
                colorspace=str(source.colorspace),
                range=str(source.color_range),
            )
        ]
        if source.interlaced_frame:
            chain.append(graph.add("field", "top"))
        if lut and self._graded:
            # FFmpeg looks up floats three times as fast as whole numbers.
            chain += [graph.add("scale", f"{size}:flags=bicubic"), graph.add("format", "gbrpf32le")]
            with _as_file(lut.cube) as path:
                chain.append(graph.add(f"lut{lut.dimensions}d", file=str(path)))
        steps = [
            ("scale", f"{size}:flags=bicubic:{output}"),
            ("format", "yuv444p10le" if turns % 2 and "422" in pixels else pixels),  # 4:2:2 cannot be turned
            *_TURNS.get(turns, ()),
            ("format", pixels),
            ("pad", f"{self._width}:{self._height}:-1:-1"),
            ("setsar", "1"),
            ("setparams", "field_mode=prog:color_primaries=bt709:color_trc=bt709"),
            ("buffersink", ""),
        ]
        graph.link_nodes(*chain, *(graph.add(name, arguments or None) for name, arguments in steps)).configure()
        return graph


@contextmanager
def _as_file(cube: str) -> Iterator[Path]:
    """FFmpeg takes a table only from a file, which it reads at once."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.cube")
        path.write_text(cube, "utf-8")
        yield path
