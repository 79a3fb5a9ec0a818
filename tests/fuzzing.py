"""Every kind of file that linecut reads: a good sample of it, how to read it, and what is then done with it."""

import io
import json
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from lxml import etree

import linecut
import mutations
import script_samples
from edits import PAL, camera, crop_of, edit_of, heard, recorder, shot
from linecut import LinecutError
from linecut.analysis.scene_cache import PackedScenes, packed, unpacked
from linecut.anchors import Anchor
from linecut.edit import Marker
from linecut.idioms.styles import PRESETS
from linecut.media.logs import apply_logs, read_log
from linecut.media.luts import read_lut
from linecut.media.probe import probe
from linecut.project.corrections import decided
from linecut.project.decisions import Cut, Decisions
from linecut.project.directing import DirectingDecisions, SavedPin, Setup
from linecut.project.directing_pins import saved_pins
from linecut.project.line_changes import rewrite_of
from linecut.project.records import Correction, Mark
from linecut.project.saved_cuts import saved_edit
from linecut.project.take_files import takes_by_file
from linecut.roundtrip import footage_of
from linecut.roundtrip.sent_cuts import Cuts
from linecut.scene import FaceName
from linecut.script.selection import select_scenes
from linecut.timelines.conversion import read_with_files
from linecut.timelines.sources import read_bin
from linecut.util.cache import Entry
from linecut.wide.stage import Casting
from linecut_premiere import read_request
from media_files import write_wav
from scenes import random_scene
from wide.stages import stage

SLOW_EXPORTS = []  # the long run adds AAF
STAGE_PLAY = "# ACT I\n\n**Anna** (aside): Is it *you*?\n\n[She turns.]\n\n**Ben**: It is.\n\n**Anna**: Come in.\n"
FOUNTAIN = "Title: Buns\n\n.ROOF #2A#\n\n/* no */ [[note]]\n\n@McCoy ^\n~La la\n\n> END <\n"
ALE = (
    "Heading\nFIELD_DELIM\tTABS\nVIDEO_FORMAT\t1080\nFPS\t23.976\n\nColumn\nName\tStart\tEnd\tScene\tTake\tSensor FPS\n"
    "\nData\nA001.mov\t10:00:00:00\t10:01:00:00\t4A\t1\t48\nA002.mov\t11:00:00:00\t11:01:00:00\t4A\t(2)\t24\n"
)
CSV = 'Sound report\nFile Name,Scene,Take,Circled,Sensor FPS\nA001.mov,4A,1,yes,25\n"A002.mov",4A,2 NG,,50\n'
CUBE = 'TITLE "Look"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n' + "0.5 0.25 1.0\n" * 8
DIRECTING = "dialogue = 2\nspeaker = 1\nchance = 0.5\nhaste = 80\nshortest = 1.5\nlongest = 9\nopening = 3\nholds = 1\n"
XMP = '<x:xmpmeta xmlns:x="adobe:ns:meta/" xmlns:d="dm" d:scene="4"><d:takeNumber>2</d:takeNumber></x:xmpmeta>'


@dataclass(frozen=True)
class Kind:
    name: str  # of the file
    sample: Callable[[Path], bytes]  # may use the path as scratch
    damage: Callable[[bytes, Random], bytes]
    read: Callable[[Path], object]  # may only refuse in a message that names the file
    use: Callable[[object, Path], object] = lambda value, folder: None  # may refuse in any LinecutError


@cache
def scene():
    return random_scene(1, lines=4, takes=3, recorder=1.5)


@cache
def cutter():
    return linecut.Cutter(scene())


@cache
def default_cut():
    return cutter().cut(linecut.load_style("default"))


@cache
def wide_shot():
    return stage(2, 12)


def written(write):
    def sample(path):
        write(path)
        return path.read_bytes()

    return sample


def text(content):
    return lambda path: content.encode()


def word(*, styled):
    """Without the hundreds of styles that nothing uses, which would take most of the damage."""

    def sample(path):
        script_samples.word(styled=styled).save(path)
        small = io.BytesIO()
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(small, "w", zipfile.ZIP_DEFLATED) as new:
            styles = etree.fromstring(old.read("word/styles.xml"))
            styles[:] = [styles[0], styles[2], *styles[-6:]]
            new.writestr("word/styles.xml", etree.tostring(styles))
            new.writestr("word/document.xml", old.read("word/document.xml"))
        return small.getvalue()

    return sample


def use_script(script, folder):
    msgspec.msgpack.encode(script)
    select_scenes(script, "1")


def timeline():
    """The scene's own cut, then a zoom and a marked shot on footage that is not the scene's."""
    edit, other = default_cut(), camera(start="10:00:00:00", size=(3840, 2160))
    zoom = tuple(crop_of(other, edit.format, frame, width, 0.3, 0.6) for frame, width in ((0, 0.6), (9, 0.58)))
    extra = shot(other, 0, edit.length, 10, crop=zoom, markers=(Marker(edit.length + 1, "Look", "here", "red", 2),))
    music = heard(recorder(), 1, 0, 40, track=len(edit.sound_tracks), gain_db=-6, fade_in=2, fade_out=3)
    return edit_of(*edit.picture[:2], extra, *edit.sound[:2], music, format=edit.format, markers=(Marker(1, "Top"),))


def read_timeline(path):
    return read_with_files(path, rate=PAL), linecut.read_timeline(path, known=footage_of([scene()]))


def export_all(edit, folder, clips=()):
    for suffix in (".otio", ".xml", ".fcpxml", ".edl", ".srt", *SLOW_EXPORTS):
        with suppress(LinecutError):
            linecut.export(edit, folder / f"out{suffix}", linecut.ExportOptions(clips=clips))


def use_timeline(read, folder):
    (edit, clips), known = read
    export_all(edit, folder, clips)
    with suppress(LinecutError):  # it may hold none of the scene
        export_all(linecut.recut(scene(), known, linecut.load_style("default")), folder)


def project_of(path):
    return linecut.Project(path.parent)


def cut_of(scene, name, style, shown, choices=None):
    """A cut as decisions.json holds one."""
    lines, marks = tuple(line.id for line in scene.lines), tuple(Mark.of(scene, each) for each in shown)
    chosen = Decisions().with_choices(scene, choices) if choices else None
    return Cut(
        name, tuple(takes_by_file(scene.takes)), lines, msgspec.json.decode(msgspec.json.encode(style)), marks, chosen
    )


def decisions(path):
    own, style = scene(), linecut.load_style("default")
    first, second, *_, last = own.readings
    line = own.lines[1].id
    choices = linecut.Choices(frozenset([first.id]), frozenset([second.id]), pauses={line: 0.5}, splits={line: 0.2})
    at = Anchor.of(last)
    saved = Decisions(
        corrections=(Correction(at, line, at.start + 0.1, at.end, True, False, 5, ("RAY",), {"mood": 0.5}),),
        names=(
            FaceName(own.people[0].appearances[0].at, "NORA"),
            FaceName(own.people[1].appearances[0].at, None, True),
        ),
        track_names={f"{at.fingerprint[:8]}-1": "RAY"},
        rewrites=(rewrite_of(own, line, text="No."), replace(rewrite_of(own, "ad-lib-1", text="Eh?"), said=at)),
        cuts=(cut_of(own, "", replace(style, idioms=style.idioms[:3]), [first]), cut_of(own, "A", style, [], choices)),
    )
    return msgspec.json.encode(saved.with_choices(own, choices))


def use_decisions(saved, folder):
    own = linecut.Cutter(decided(scene(), saved))
    for name in saved.cuts_of(own.scene):
        linecut.export(saved_edit(own, saved, name), folder / "out.xml")


def use_sources(remembered, folder):
    for sources in remembered:
        edit = linecut.Cutter(scene(), sources.format).cut(linecut.load_style("default"))
        export_all(edit, folder, sources.options.takes.clips)


def directing(path):
    a, b = (person.spot for person in wide_shot().people)
    pins = SavedPin("wide.mov", 1.0, 3.0, (a,), "close", 0), SavedPin("wide.mov", 5.0, 7.0, (a, b))
    saved = DirectingDecisions(1, (Casting(a, "Ann"),), pins, (Setup((Path("/shoot/wide.mov"),)),))
    return msgspec.json.encode(saved, enc_hook=str)


def use_directing(saved, folder):
    for setup in saved.setups:
        linecut.Director(wide_shot(), setup.delivery).direct(setup.style, saved_pins(saved, wide_shot()))


def unsealed(entry):
    """Without the checksum, which stops damage but not a forger."""
    return msgspec.msgpack.encode(entry, enc_hook=lambda each: each.item() if hasattr(each, "item") else str(each))


def remembered_cut(path):
    linecut.remember(project_of(path.parent), default_cut())
    (made,) = path.parent.iterdir()
    return unsealed(Entry(made.replace(path), Cuts).load())


def recut_by_memory(path):
    return linecut.recut(scene(), default_cut(), linecut.load_style("paper"), project=project_of(path.parent))


def in_scene(data, random):
    """Readings are packed inside the entry."""
    entry = msgspec.msgpack.decode(data)
    entry["readings"][0][0] = mutations.in_msgpack(entry["readings"][0][0], random)
    return msgspec.msgpack.encode(entry) if random.random() < 0.5 else mutations.in_msgpack(data, random)


def use_scenes(scenes, folder):
    if not scenes:
        raise LinecutError("It would be analysed again.")
    for each in scenes:
        linecut.export(linecut.Cutter(each).cut(linecut.load_style("default")), folder / "out.xml")


def request(path):
    clip = {"id": "1", "name": "A", "path": "/footage/A001.mov", "rate": 25, "start": "254016000000", "metadata": [XMP]}
    form = {"width": 1920, "height": 1080, "display": 102, "timebase": "8475667200"}
    return json.dumps({"version": 1, "id": "a", "clips": [clip], "format": form, "timeline": ""}).encode()


def use_request(sent, folder):
    export_all(linecut.Cutter(scene(), sent.format).cut(linecut.load_style("default")), folder, sent.clips)


def in_wav(data, random):
    """Its iXML, or a byte of any chunk before the sound."""
    start, end = data.index(b"<BWFXML>"), data.rindex(b"data")
    if random.random() < 0.3:
        at = random.randrange(20, start - 8)
        return data[:at] + random.randbytes(1) + data[at + 1 :]
    ixml = mutations.in_xml(data[start:end].rstrip(b"\0"), random)
    body = data[8 : start - 4] + len(ixml).to_bytes(4, "little") + ixml + b"\0" * (len(ixml) % 2) + data[end:]
    return b"RIFF" + len(body).to_bytes(4, "little") + body


def wav(path):
    write_wav(path, np.zeros((2, 4800)), start=36000, tracks=("Boom", "Ray"), SCENE="4A", TAKE="2", CIRCLED="TRUE")


def pdf(path):
    script_samples.write_pdf(path, [script_samples.typed()] * 2, pageCompression=0, invariant=1)


def _script(name, sample, damage=mutations.in_text):
    return Kind(name, sample, damage, linecut.read_script, use_script)


def _timeline(name, damage):
    return Kind(name, written(lambda path: linecut.export(timeline(), path)), damage, read_timeline, use_timeline)


def _log(name, content):
    return Kind(name, text(content), mutations.in_text, read_log, lambda log, _: apply_logs([camera()], [log]))


KINDS = (
    _script("a.fountain", text(FOUNTAIN + script_samples.typed(indent="", wrap=False))),
    _script("indented.txt", text(script_samples.typed())),
    _script("pasted.txt", text(script_samples.typed(indent="", blank=False))),
    _script("play.md", text(STAGE_PLAY)),
    _script("a.fdx", text(script_samples.fdx()), mutations.in_xml),
    _script("styled.docx", word(styled=True), mutations.in_docx),
    _script("indented.docx", word(styled=False), mutations.in_docx),
    _script("a.pdf", written(pdf)),
    _timeline("a.otio", mutations.in_json),
    _timeline("a.xml", mutations.in_xml),
    _timeline("a.fcpxml", mutations.in_xml),
    _timeline("a.edl", mutations.in_text),
    Kind("bin.ale", text(ALE), mutations.in_text, read_bin, lambda bin, to: export_all(timeline(), to, bin.clips)),
    _log("log.ale", ALE),
    _log("log.csv", CSV),
    Kind("a.cube", text(CUBE), mutations.in_text, read_lut),
    Kind("a.wav", written(wav), in_wav, probe, lambda media, to: export_all(edit_of(heard(media, length=2)), to)),
    Kind(
        "style.toml",
        lambda path: (PRESETS / "default.toml").read_bytes() + b"emphasize-character = {weight = 2, who = 'RAY'}",
        mutations.in_text,
        linecut.load_style,
        lambda style, folder: cutter().cut(style),
    ),
    Kind(
        "directing.toml",
        text(DIRECTING),
        mutations.in_text,
        linecut.load_directing_style,
        lambda style, folder: linecut.Director(wide_shot()).direct(style),
    ),
    Kind("request.json", request, mutations.in_json, read_request, use_request),
    Kind("decisions.json", decisions, mutations.in_json, lambda path: project_of(path).decisions(), use_decisions),
    Kind(
        "sources.json",
        lambda path: (Path(__file__).with_name("fixtures") / "sources-1.json").read_bytes(),
        mutations.in_json,
        lambda path: project_of(path).recent_jobs(),
        use_sources,
    ),
    Kind("directing.json", directing, mutations.in_json, lambda path: project_of(path).directing(), use_directing),
    Kind("cuts/remembered", remembered_cut, mutations.in_msgpack, recut_by_memory, export_all),
    Kind(
        "cached-scene",
        lambda path: unsealed(packed([scene()])),
        in_scene,
        lambda path: unpacked(Entry(path, PackedScenes).load()),
        use_scenes,
    ),
)


def trials(kind, folder, seeds):
    """Writes the file for each seed in turn, and yields the seed and the path. Seed 0 is the good sample."""
    path = folder / kind.name
    path.parent.mkdir(parents=True, exist_ok=True)
    sample = kind.sample(path)
    for seed in seeds:
        data = sample
        with suppress(IndexError, KeyError, TypeError, ValueError, etree.LxmlError):  # nothing was left to damage
            data = mutations.mutated(sample, Random(f"{kind.name} {seed}"), kind.damage) if seed else sample
        path.write_bytes(data)
        yield seed, path


def is_accepted(kind, path):
    """Whether the file is read and used. Raises unless it is that or properly refused."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)  # NumPy's word for NaN and overflow
        try:
            value = kind.read(path)
        except LinecutError as error:
            assert path.name in str(error) and "\n" not in str(error), f"a poor message: {str(error)[:200]}"
            return False
        try:
            kind.use(value, path.parent if "/" not in kind.name else path.parents[1])
        except LinecutError:
            return False
    return True
