"""Which look at a camera file is used, and in how many parts it is taken."""

import shutil

import pytest

import linecut
from linecut.analysis import perceiving
from linecut.media.options import TakeOptions
from media_files import write_video


def looks(project):
    return set((project / "cache" / "seen").iterdir())


@pytest.fixture
def take(demo):
    return min((demo.folder / "takes").glob("*.m*"))


def test_parts_of_a_long_file_label_it_as_one_look_does(demo, take, project, tmp_path, monkeypatch):
    def labels():
        scene = linecut.analyze(demo.script, take, project=project)
        return [(reading.line, reading.view.size, reading.view.visible) for reading in scene.readings]

    before = looks(project)
    monkeypatch.setattr(perceiving, "_PART_SECONDS", 12)
    whole = labels()
    assert looks(project) == before
    for kind in ("seen", "analysed"):
        shutil.rmtree(project / "cache" / kind)
    assert labels() == whole
    assert len(looks(project)) > 1


def test_a_proxy_that_comes_later_does_not_renumber_the_faces(demo, take, project, tmp_path):
    [camera] = linecut.analyze(demo.script, take, project=project).takes[0].cameras
    (tmp_path / "proxies").mkdir()
    write_video(tmp_path / "proxies" / take.name, camera.media.duration, rate=camera.media.picture.rate)
    before, options = looks(project), linecut.AnalysisOptions(takes=TakeOptions(proxies=(tmp_path / "proxies",)))
    scene = linecut.analyze(demo.script, take, project=project, options=options)
    assert scene.takes[0].cameras[0].media.proxy and looks(project) == before
    assert all(reading.view.faces for reading in scene.readings)
