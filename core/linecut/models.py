"""Model files: fetched once from their publishers, or read from a folder that the user names."""

import errno
import locale
import os
import sys
from contextlib import suppress
from pathlib import Path

from linecut.errors import ModelError

FOLDER_VARIABLE = "LINECUT_MODELS"


def download(repo: str, filename: str, *, scratch: Path | None = None) -> Path:
    """A file of a Hugging Face repository. The network is used only if there is no copy on this machine.

    A file that is needed only once is fetched into `scratch`, and not into the cache that other programs share.
    """
    if folder := os.environ.get(FOLDER_VARIABLE):
        path = Path(folder, repo, filename)
        if not path.is_file():
            raise ModelError(f"The model file {path} is missing from the folder that {FOLDER_VARIABLE} names.")
        return path

    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import HfHubHTTPError
    from huggingface_hub.utils import logging

    if isinstance(kept := try_to_load_from_cache(repo, filename), str):
        return Path(kept)
    logging.set_verbosity_error()
    try:
        # The download retries for half a minute, which suits a busy server but not a machine that is offline.
        with suppress(HfHubHTTPError):
            get_hf_file_metadata(hf_hub_url(repo, filename))
        return Path(hf_hub_download(repo, filename, cache_dir=scratch))
    except Exception as error:  # the hub's client lets its HTTP library's many errors through
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise ModelError(f"Cannot download {filename} of the model {repo}: the disk is full.") from error
        raise ModelError(
            f"Cannot download {filename} of the model {repo} from huggingface.co ({type(error).__name__}): "
            f"connect to the internet for this first run, or set {FOLDER_VARIABLE} to a folder that holds it."
        ) from error


def open_accented_paths() -> None:
    """Call before loading a model. Its library hands UTF-8 paths to C, which on Windows must be told to expect them."""
    if sys.platform == "win32":
        locale.setlocale(locale.LC_CTYPE, ".UTF8")
