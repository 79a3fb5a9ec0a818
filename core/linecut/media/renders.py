"""Knowing linecut's own movies, which are no takes and may be written over."""

from pathlib import Path

from linecut.errors import LinecutError
from linecut.media.container import open_container

TAG = "Rendered by linecut"


def is_render(path: Path) -> bool:
    if path.suffix.lower() != ".mp4" or not path.is_file():
        return False
    try:
        with open_container(path, probed=True) as container:
            return container.metadata.get("comment") == TAG
    except LinecutError:
        return False
