"""Renders the cut as a movie in a worker process, so that a decoder's crash or hang costs only its file."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from linecut.edit import Edit
from linecut.errors import FileError, LinecutError, WorkerLostError
from linecut.render.codecs import codec_for
from linecut.render.fonts import undrawable
from linecut.render.originals import with_originals
from linecut.render.streams import Stream
from linecut.timelines.options import ExportOptions
from linecut.timelines.review import Review
from linecut.workers.pool import patience
from linecut.workers.processes import Process

_CPU_ALLOWANCE = 10  # times that of analysis, for a second of footage: a render also decodes every frame and encodes


def write(edit: Edit, path: Path, options: ExportOptions) -> Iterable[str]:
    if not edit.length:
        raise LinecutError("The cut is empty, so there is nothing to render.")
    form = edit.format
    size = form.width + form.width % 2, form.height + form.height % 2
    codec = codec_for(path.suffix, options.review.codec)
    if size[0] < codec.smallest[0] or size[1] < codec.smallest[1]:
        raise LinecutError(f"{codec.title} needs a picture of at least {codec.smallest[0]}×{codec.smallest[1]}.")
    seconds = _CPU_ALLOWANCE * float(edit.length / form.rate)
    failed: dict[Stream, str] = {}
    decoding: Stream | None = None

    def on_message(message: Stream | tuple[float, float] | None) -> None:
        nonlocal decoding
        if not isinstance(message, tuple):
            decoding = message
        elif options.progress:
            options.progress(*message)

    with Process(patience()) as process:
        while True:
            undecodable = {stream.file for stream in failed if stream.kind == "picture"}
            shown, unread = (edit, []) if options.review.is_drawn_on else with_originals(edit, undecodable)
            work, decoding = partial(_render, shown, path, size, options.lut, options.review, frozenset(failed)), None
            try:
                error = process.run(work, [], seconds, verb="render", on_message=on_message)
                break
            except WorkerLostError as lost:
                if decoding is None or decoding in failed:
                    raise FileError(f"Cannot render the cut: the encoder {lost.cause}.") from lost
                if decoding.kind == "picture":  # its decoder's threads run on while sound is read, which is then blamed
                    failed = {stream: cause for stream, cause in failed.items() if stream.kind == "picture"}
                failed[decoding] = lost.cause
    if error:
        raise error
    yield from (f"{original} cannot be read, so its proxy is shown." for original in unread)
    for stream, cause in failed.items():
        if stream.kind == "picture" and stream.file in unread:
            continue
        result = "its shots are marked MEDIA OFFLINE" if stream.kind == "picture" else "its sound is left out"
        yield f"the decoder {cause} on {stream.file}, so {result}."
    names = [name for _, name in edit.sections] or [edit.name]
    yield from undrawable(options.review.watermark + "".join(names) * ("version" in options.review.burn_ins))
    if size != (form.width, form.height):
        yield f"it is {size[0]}×{size[1]}, since {codec.title} needs even sizes."


def _render(
    edit: Edit, path: Path, size: tuple[int, int], lut: Path | None, review: Review, skip: frozenset[Stream]
) -> OSError | None:
    """Return a failure to write, such as a full disk, for the parent to word as it does for any file."""
    from linecut.render.encoder import Render

    try:
        Render(edit, size, codec_for(path.suffix, review.codec), lut, skip).write(path, review)
    except OSError as error:
        return OSError(error.errno, error.strerror)
    return None
