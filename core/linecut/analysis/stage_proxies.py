"""Finds the proxy that may be analysed in place of a recording's file: one that was given, or that lies beside it."""

from dataclasses import dataclass
from math import isclose
from pathlib import Path

import numpy as np

from linecut.analysis.run import Run
from linecut.faces.tracks import HEIGHT
from linecut.footage import Media
from linecut.media.catalogue import catalogue
from linecut.media.options import TakeOptions
from linecut.media.proxies import proxies_beside
from linecut.wide.chunks import PictureChunk

FEWEST_LINES = 540
FACE_PIXELS = 48  # from brow to chin, in which lips can be measured
SAME_SHAPE = 0.01  # the share by which two aspect ratios may differ. With more, black bars would misplace every face.


@dataclass(frozen=True)
class Proxied:
    media: Media  # the original, with its proxy set
    lines: int  # of the proxy

    def shows_lips(self, chunks: list[PictureChunk]) -> bool:
        """Tell whether three quarters of the faces that were seen in it are large enough."""
        heights = [track.poses[:, HEIGHT] for chunk in chunks for track in chunk.tracks if track.plain]
        return bool(heights) and bool(np.percentile(np.concatenate(heights), 25) * self.lines >= FACE_PIXELS)


def find_proxy(media: Media, run: Run) -> Proxied | None:
    """Find a proxy that has enough lines, and the original's shape."""

    def probed(*paths: Path) -> tuple[Media, ...]:
        return catalogue(paths, run.cache, TakeOptions(), run.workers).media

    assert media.picture
    width, height = media.picture.display_size
    for path in [media.proxy] if media.proxy else [] if media.chapters else proxies_beside(media.path):
        if not (alone := probed(path)) or not alone[0].picture:
            continue
        across, lines = alone[0].picture.display_size
        if lines < FEWEST_LINES or not isclose(across / lines, width / height, rel_tol=SAME_SHAPE):
            continue
        if media.proxy:
            return Proxied(media, lines)
        if any(each.proxy == path for each in probed(media.path, path)):
            return Proxied(media.with_proxy(alone[0]), lines)
    return None
