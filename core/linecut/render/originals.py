"""Has a render read the camera's originals, and a proxy only where its original cannot be read."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from linecut.edit import Edit
from linecut.footage import Media


def with_originals(edit: Edit, undecodable: Collection[Path]) -> tuple[Edit, list[Path]]:
    """Drop the proxies from a cut. Also lists the originals that keep theirs because they are offline or damaged."""

    def is_readable(media: Media) -> bool:
        files = [file for _, file in media.files]
        # Unlike Path.is_file, this never raises.
        return all(os.path.isfile(file.path) and not file.truncated for file in files)  # noqa: PTH113

    proxied = {event.media for event in edit.picture if event.enabled and event.media.without_proxy() != event.media}
    usable = {media for media in proxied if media.path not in undecodable and is_readable(media)}
    picture = (
        replace(each, media=each.media.without_proxy()) if each.media in usable else each for each in edit.picture
    )
    return replace(edit, picture=tuple(picture)), sorted({media.path for media in proxied - usable})
