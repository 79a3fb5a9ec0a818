"""Opening a project, a style or a timeline runs no code and looks at no other computer."""

import json
import os
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import msgspec
import numpy as np
import pytest

import linecut
from awkward import FILE, SPEECH, docx, fdx, item, otio, otio_clip, otio_file, otio_track, read, sequence, write, xmeml
from command_line import linecut as run
from command_line import refusal
from edits import edit_of, heard, shot
from linecut import LinecutError
from linecut.anchors import Anchor
from linecut.footage import Media
from linecut.media.probe import probe
from linecut.project import Project, Sources
from linecut.project.corrections import decided
from linecut.project.directing import Setup
from linecut.util.cache import Entry
from linecut.util.guards.shares import server_of
from media_files import write_wav
from scenes import random_scene

SERVER = "127.0.0.1"  # so that a failing test on Windows reaches only this machine
SHARE = f"//{SERVER}/share"
RUNNING = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "pickle.find_class", "socket.connect")
_watchers = []
sys.addaudithook(lambda event, details: _watchers and _watchers[-1](event, details))


@pytest.fixture
def touched(monkeypatch, tmp_path):
    """Every program started, connection made, and path opened or looked at that has the share or "planted" in it."""
    found = []

    def watch(event, details):
        named = str(details[0]).replace("\\", "/") if details and event.startswith(("open", "os.", "import")) else ""
        if event in RUNNING or f"{SERVER}/share" in named or "planted" in named:
            found.append((event, named))

    def watched(real):
        return lambda path, *more, **named: watch("os.stat", [path]) or real(path, *more, **named)

    monkeypatch.setattr("linecut.util.guards.shares.user_data_path", lambda name: tmp_path / "user")
    for name in ("stat", "lstat"):  # these raise no audit event
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    _watchers.append(watch)
    yield found
    _watchers.pop()


@pytest.fixture
def address():
    """Of a listener that nothing may connect to. It also catches what libraries in C would do."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/a"
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_xml_fetches_no_entity_or_definition(tmp_path, address):
    secret = write(tmp_path, "secret.txt", "SECRET").as_uri()
    declared = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret}"><!ENTITY % p SYSTEM "{address}">%p;]>'
    for name, body in (("a.fdx", fdx("&e;")), ("a.xml", xmeml("&e;"))):
        with pytest.raises(LinecutError, match="entities"):
            read(write(tmp_path, name, declared + body))
    cut = xmeml(sequence(item(0, FILE.format(""))))
    assert len(read(write(tmp_path, "a.xml", f'<!DOCTYPE xmeml SYSTEM "{address}">{cut}'))[1].picture) == 1
    with pytest.raises(LinecutError, match="no dialogue"):
        read(write(tmp_path, "a.docx", docx(f'<include xmlns="http://www.w3.org/2001/XInclude" href="{address}"/>')))

    wav = write_wav(tmp_path / "a.wav", np.zeros(480), NOTE="x" * 600)
    start, end = (data := wav.read_bytes()).index(b"<BWFXML>"), data.index(b"</BWFXML>")
    wav.write_bytes(data[:start] + f"{declared}<BWFXML><SCENE>&e;</SCENE>".encode().ljust(end - start) + data[end:])
    assert probe(wav).slate.scene is None


@pytest.mark.parametrize("source", ["a.otio", "a.xml", "a.edl"])
def test_converting_a_timeline_follows_no_address(tmp_path, address, touched, source):
    places = [address, f"{SHARE}/a.mov", f"\\\\{SERVER}\\share\\b.mov", f"\\\\?\\UNC\\{SERVER}\\share\\c.mov"]
    events = (shot(Media(Path(place), "", Fraction(9)), 0, 25 * n) for n, place in enumerate(places))
    linecut.export(edit_of(*events), tmp_path / source)
    for _ in range(2):  # an output that exists is compared with the footage
        assert run("convert", tmp_path / source, "-o", tmp_path / "out.xml").exit_code == 0
    assert "no file on this machine" in refusal("convert", tmp_path / source, "-o", tmp_path / "out.mp4")
    assert touched == []


def test_a_render_opens_no_web_address(tmp_path, address):
    write(tmp_path, "a.otio", otio_file(otio_track([otio_clip(url=f"{address}.mov")])))
    assert "a.mov" in refusal("convert", tmp_path / "a.otio", "-o", tmp_path / "out.mp4")


def test_otio_loads_no_plug_in(tmp_path, touched):
    code = write(tmp_path, "planted.py", "raise SystemExit")
    plug_ins = [otio(kind, filepath=str(code)) for kind in ("HookScript.1", "MediaLinker.1", "SchemaDef.1")]
    clip = otio_clip(metadata={"hooks": plug_ins, "more": otio("planted.1")})
    write(tmp_path, "a.otio", otio_file(otio_track([clip])))
    touched.clear()
    assert run("convert", tmp_path / "a.otio", "-o", tmp_path / "out.otio").exit_code == 0
    assert touched == []


def test_a_style_imports_nothing(tmp_path, touched):
    with pytest.raises(LinecutError, match="planted"):
        linecut.load_style(write(tmp_path, "a.toml", 'version = 1\n[idioms]\n"planted.idiom" = 1'))
    assert touched == []


def test_a_pdf_is_read_by_no_module_in_the_current_folder(tmp_path, monkeypatch):
    write(tmp_path, "msgspec.py", "open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LinecutError, match="not a PDF"):
        linecut.read_script(write(tmp_path, "a.pdf", "%PDF"))
    assert not (tmp_path / "ran").exists()


def received(folder, name, **contents):
    project = Project(folder)
    write(folder, f"{name}.json", msgspec.json.encode({"version": 1, **contents}, enc_hook=str))
    return project


@pytest.mark.parametrize("field", ["script", "media", "lut", "request"])
def test_a_project_leads_to_no_server_until_the_user_has_named_it(tmp_path, touched, field):
    remote = Path(f"{SHARE}/a")
    sources = replace(Sources(None, (tmp_path,)), **{field: (remote,) if field == "media" else remote})
    project = received(tmp_path / "theirs", "sources", sources=[sources])
    assert f"the server '{SERVER}'" in refusal("saved", "--project", project.folder, "-o", tmp_path / "cut.edl")
    assert project.recent_job_for([tmp_path]) is None
    assert touched == []

    Project(tmp_path / "mine").add_recent_job(Sources(None, (Path(f"{SHARE}/mine"),)))
    assert project.relinked(project.recent_jobs()[0]) == sources


def test_nor_does_a_directed_recording_or_a_request(tmp_path, touched):
    project = received(tmp_path, "directing", setups=[Setup((Path(f"{SHARE}/a.mov"),))])
    with pytest.raises(LinecutError, match="the server"):
        project.relinked(project.directing().setups[0])
    sent = {"version": 1, "id": "", "clips": [], "timeline": f"{SHARE}/a.xml"}
    with pytest.raises(LinecutError, match="another computer"):
        read(write(tmp_path, "request.json", json.dumps(sent)))
    assert touched == []


@pytest.mark.parametrize(
    ("path", "server"),
    [
        *[(path, None) for path in ("/shoot/a", "C:\\a", "\\\\?\\C:\\a", "a//b", "\\a")],
        *[(path, "nas") for path in ("\\\\NAS\\a", "//nas/a", "/\\nas/a", "\\\\?\\UNC\\nas\\a", "\\??\\unc\\nas\\a")],
        ("\\\\?\\GLOBALROOT\\Device\\Mup\\nas", "//?/globalroot/device/mup/nas"),
        ("\\\\.\\C:\\..\\UNC\\nas", "//./c:/../unc/nas"),
    ],
)
def test_every_spelling_of_a_server(path, server):
    assert server_of(path) == server


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rate": "1e999999999"}, "Expected a fraction"),
        ({"rate": "0"}, "frame rate"),
        ({"width": 10**9}, "32,768"),
        ({"start": "noon"}, "not a timecode"),
    ],
)
def test_a_project_with_an_absurd_format_is_damaged(tmp_path, change, cause):
    form = {"rate": "25", "width": 16, "height": 9} | change
    with pytest.raises(LinecutError, match=f"sources.json is damaged.*{cause}"):
        received(tmp_path, "sources", sources=[{"script": None, "media": [], "format": form}]).recent_jobs()


def test_a_stored_weight_out_of_range_names_its_file(tmp_path):
    project = received(tmp_path, "directing", setups=[{"media": [], "style": {"holds": -1}}])
    with pytest.raises(LinecutError, match=r"directing\.json.*holds"):
        project.directing()


def test_a_cached_array_cannot_hold_objects(tmp_path):
    assert Entry(write(tmp_path, "entry", msgspec.msgpack.encode(["|O", [1], bytes(8)])), np.ndarray).load() is None


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes and links")
def test_pipes_and_devices_are_not_waited_on(tmp_path):
    for name in ("a.fountain", "a.fdx", "a.docx", "a.pdf", "a.otio", "a.csv", "a.cube", "a.toml", "a.json", "a.wav"):
        os.mkfifo(tmp_path / name)
        with pytest.raises(LinecutError, match=r"is not a file|no file on this machine"):
            wav = Media(tmp_path / name, "", Fraction(9), channels=(1,))
            linecut.export(edit_of(heard(wav)), tmp_path / "a.mp4") if name == "a.wav" else read(tmp_path / name)
    (tmp_path / "decisions.json").symlink_to("/dev/zero")
    with pytest.raises(LinecutError, match="is not a file"):
        Project(tmp_path).decisions()
    assert Entry(tmp_path / "a.json", int).load() is None


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("name", ["decisions.lock", "decisions.json"])
def test_saving_writes_through_no_link_in_a_project(tmp_path, name):
    own = write(tmp_path, "own.json", '{"version": 1}')
    project = Project(tmp_path / "theirs")
    (project.folder / name).symlink_to(own)
    with suppress(LinecutError):
        project.change_decisions(lambda saved: replace(saved, excluded=("a",)))
    assert own.read_text() == '{"version": 1}'


def test_a_plain_text_script_after_the_takes_is_told_from_notes(tmp_path):
    take = write(tmp_path, "a.mov", "")
    assert "a.txt first" in refusal("cut", take, write(tmp_path, "a.txt", SPEECH), "--project", tmp_path)
    assert "first" not in refusal("cut", take, write(tmp_path, "b.txt", "It rained."), "--project", tmp_path)


def test_a_correction_far_outside_its_file_does_not_stall_the_cut(tmp_path):
    scene = random_scene(lines=4, takes=2)
    at = Anchor.of(scene.readings[0])
    saved = received(tmp_path, "decisions", corrections=[{"at": at, "end": 1e9}]).decisions()
    assert decided(scene, saved).readings[0].span.seconds < 700
    with pytest.raises(LinecutError, match=r"decisions\.json.*shot size"):
        received(tmp_path, "decisions", corrections=[{"at": at, "size": 99}]).decisions()
