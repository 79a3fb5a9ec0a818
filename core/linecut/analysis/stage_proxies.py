"""Finds proxies that lie beside a recording's files but were not given. They serve its analysis, and nothing else."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Proxied:
    media: Media  # the original, with its proxy set
    lines: int  # of the proxy

    def shows_lips(self, chunks: list[PictureChunk]) -> bool:
        """Tell whether three quarters of the faces that were seen in it are large enough."""
        heights = [track.poses[:, HEIGHT] for chunk in chunks for track in chunk.tracks if track.plain]
        return bool(heights) and bool(np.percentile(np.concatenate(heights), 25) * self.lines >= FACE_PIXELS)


def find_proxy(media: Media, run: Run) -> Proxied | None:
    for path in [] if media.proxy else proxies_beside(media.path):
        alone, paired = (
            catalogue(paths, run.cache, TakeOptions(), run.workers).media for paths in ([path], [media.path, path])
        )
        if alone and alone[0].picture and any(each.proxy == path for each in paired):
            lines = alone[0].picture.display_size[1]
            if lines >= FEWEST_LINES:
                return Proxied(media.with_proxy(alone[0]), lines)
    return None
