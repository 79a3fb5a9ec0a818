"""The tasks that Transfers runs in a child process: fetching takes from a host, and exporting or sending a cut."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from linecut.cutting.choices import Choices
from linecut.edit import Edit
from linecut.editing import Cut
from linecut.job import CutOptions, Feedback, Job, Outputs, Receipt
from linecut.project import Sources
from linecut.project.provisional import mark_for, marked_name
from linecut.scene import Scene
from linecut_app.hosts import file_for_premiere
from linecut_app.panel.models.background import Report

if TYPE_CHECKING:
    from linecut_resolve import Source

HostFootage = tuple[Sources, Sequence[str]]  # with notes

_MERGING = (
    "Send keeps your changes to the sequence and re-cuts the rest, and the player shows the cut without them. "
    "Once you have changed the cut here by hand, Send gives that cut instead."
)


def fetch_from_resolve(source: "Source", report: Report) -> HostFootage:
    import linecut_resolve

    with linecut_resolve.connect() as resolve:
        footage = resolve.footage(source)
    return Sources.from_host("resolve", footage.paths, footage.clips, footage.format), footage.notes


def fetch_from_premiere(path: Path, report: Report) -> HostFootage:
    from linecut_premiere import read_request

    request = read_request(path)
    sources = replace(Sources.from_host("premiere", request.media, request.clips, request.format), request=path)
    return sources, (*request.notes, _MERGING) if request.timeline else request.notes


def export_file(job: Job, outputs: Outputs, edit: Edit, report: Report) -> Receipt:
    feedback = Feedback(step=lambda title: nullcontext(lambda done, total: report(done / (total or 1))))
    return Receipt(f"Wrote {outputs.files[0]}.", replace(job, feedback=feedback).export(edit, outputs))


def send_to_resolve(job: Job, edit: Edit, report: Report) -> Receipt:
    from linecut_resolve import deliver

    return job.send(edit, partial(deliver, sized=job.has_host_size))


def reply_to_premiere(
    job: Job, path: Path, scene: Scene, cut: Cut, choices: Choices, edit: Edit, report: Report
) -> Receipt:
    """Answer Premiere's request with the cut or, if it sent a sequence and the cut is untouched, with that re-cut."""
    from linecut_premiere import read_request, send

    request = read_request(path)
    reply = partial(send, request=request)
    if not request.timeline or cut.touched:
        return Receipt("The cut is with linecut's panel in Premiere, which imports it.", job.send(edit, reply))
    edit = job.cut([scene], cut.style, CutOptions(changed=request.timeline), lambda *saved: choices)
    edit = replace(edit, name=marked_name(edit.name, mark_for(scene)))
    said = "Your sequence, re-cut around your changes, is with linecut's panel in Premiere."
    return Receipt(said, (*edit.notes, *job.send(edit, reply)))


def leave_for_premiere(job: Job, edit: Edit, report: Report) -> Receipt:
    """Write the cut as a new XML in the project, for a Premiere that has no request waiting."""
    path = file_for_premiere(job.project)
    return Receipt(f"In Premiere, choose File > Import and open {path}.", job.export(edit, Outputs((path,))))
