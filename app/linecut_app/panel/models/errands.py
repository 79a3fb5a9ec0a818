"""What the outbox has a child process do. A cut that goes to a host is remembered, for a re-cut of what comes back."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import linecut
from linecut.analysis.options import AnalysisOptions
from linecut.cutting.choices import Choices
from linecut.edit import Edit
from linecut.idioms.styles import Style
from linecut.media.options import TakeOptions
from linecut.project import Project, Sources
from linecut.scene import Scene
from linecut_app.panel.models.running import Tell

if TYPE_CHECKING:
    from linecut_resolve import Source

Outcome = tuple[str, Sequence[str]]  # what happened, and notes on what did not carry
Arrival = tuple[Sources, Sequence[str]]

_MERGING = "Send keeps your changes to the sequence and re-cuts the rest. The player shows the cut without them."


def export_file(project: Project, sources: Sources, path: Path, edit: Edit, tell: Tell) -> Outcome:
    linecut.remember(project, edit)  # first, so that no timeline is ever without it
    notes = linecut.export(edit, path, sources.export_options(lambda done, total: tell(done / (total or 1))))
    return f"Wrote {path}.", notes


def fetch_from_resolve(source: "Source", tell: Tell) -> Arrival:
    import linecut_resolve

    with linecut_resolve.connect() as resolve:
        footage = resolve.footage(source)
    options = AnalysisOptions(takes=TakeOptions(clips=footage.clips))
    return Sources(None, footage.paths, options, format=footage.format, host="resolve"), footage.notes


def send_to_resolve(project: Project, edit: Edit, tell: Tell) -> Outcome:
    from linecut_resolve import deliver

    linecut.remember(project, edit)
    delivery = deliver(edit)
    return delivery.said, delivery.notes


def fetch_from_premiere(path: Path, tell: Tell) -> Arrival:
    from linecut_premiere import read_request

    request = read_request(path)
    options = AnalysisOptions(takes=TakeOptions(clips=request.clips))
    sources = Sources(None, request.media, options, format=request.format, host="premiere", request=path)
    return sources, (*request.notes, *[_MERGING] * bool(request.timeline))


def reply_to_premiere(
    project: Project, path: Path, scene: Scene, style: Style, choices: Choices, edit: Edit, tell: Tell
) -> Outcome:
    from linecut.roundtrip import footage_of, recut
    from linecut_premiere import read_request, send

    request = read_request(path)
    if not request.timeline:
        return "The cut is with linecut's panel in Premiere, which imports it.", send(edit, request, project)
    theirs = linecut.read_timeline(request.timeline, known=footage_of([scene]))
    edit = recut(scene, theirs, style, choices, project=project)
    told = "Your sequence, re-cut around your changes, is with linecut's panel in Premiere."
    return told, (*edit.notes, *send(edit, request, project))


def leave_for_premiere(project: Project, sources: Sources, edit: Edit, tell: Tell) -> Outcome:
    paths = (project.folder / "exports" / f"linecut {number}.xml" for number in count(1))
    path = next(each for each in paths if not each.exists())
    return f"In Premiere, choose File > Import and open {path}.", export_file(project, sources, path, edit, tell)[1]
