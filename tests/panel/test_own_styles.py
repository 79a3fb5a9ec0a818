"""The user's own styles and idioms, in the panel and outside it."""

from dataclasses import replace

import pytest
from qtpy.QtWidgets import QFileDialog

import linecut as api
from command_line import linecut, linecut_json, refusal
from linecut_app.panel import application
from linecut_app.panel.models.styles import StyleModel
from panels import PlainPanelModel, small_shoot


def test_a_style_saved_in_the_panel_is_known_by_name(config, open_window, monkeypatch, demo, project):
    window = open_window(small_shoot().scene())
    pane = window.workspace.builder
    pane.style_model.load("paper")
    pane.style_model.set_setting("description", "As I like it")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda parent, title, offered, kinds, **_: (offered, kinds))
    pane.save_file()

    assert window.workspace.style_pane.names.currentText() == "my-paper"
    assert api.load_style("My_Paper") == window.panel_model.session.style
    assert "As I like it" in linecut("styles").stdout
    job = "cut", demo.script, demo.folder / "takes", "--project", project, "--style"
    mine, paper, default = (linecut_json(*job, name)["picture"] for name in ("my-paper", "paper", "default"))
    assert mine == paper != default
    assert "did you mean my-paper?" in refusal(*job, "my-papr")


def test_a_projects_style_is_known_in_that_project_and_saved_back_to_it(config, demo, project):
    paper, own = api.load_style("paper"), project / "styles" / "Reel 1.2.toml"
    api.save_style(paper, own)
    api.save_style(api.load_style("default"), config / "styles" / own.name)
    assert api.load_style("reel 1.2", project) == api.load_style("Reel 1.2", api.Project(project))
    assert api.load_style("reel 1.2", str(project)) == replace(paper, name="Reel 1.2") != api.load_style("reel 1.2")
    job = "cut", demo.script, demo.folder / "takes", "--project", project, "--style"
    assert linecut_json(*job, "Reel 1.2")["picture"] == linecut_json(*job, "paper")["picture"]
    listed = " ".join(linecut("styles", "--project", project).stdout.split())
    assert "Reel 1.2 The paper's base style" in listed

    style_model = StyleModel(PlainPanelModel(project, small_shoot().scene()).session)
    style_model.load(style_model.named()[-1])
    assert style_model.suggested_file() == own


def test_a_presets_name_always_means_the_preset(config, tmp_path):
    default, style_model = (
        api.load_style("default"),
        StyleModel(PlainPanelModel(tmp_path, small_shoot().scene()).session),
    )
    with pytest.raises(api.LinecutError, match="another name"):
        style_model.save(style_model.folder / "Default.toml")
    api.save_style(api.load_style("paper"), style_model.folder / "default.toml")
    (style_model.folder / "damaged.toml").write_text("version = 7")
    assert api.load_style("default") == default
    listed = " ".join(linecut("styles").stdout.split())
    assert "This name means linecut's own" in listed and "Cannot be used. This style is version 7" in listed


def test_the_panel_offers_the_folders_idioms_and_tells_of_a_broken_file(config, open_window, tmp_path, monkeypatch):
    (config / "plugins" / "bad.py").write_text("1 / 0")
    (config / "plugins" / "mine.py").write_text("import linecut\nlinecut.idiom('start', 'mine')(lambda c: c.size)")
    window, told = open_window(small_shoot().scene()), []
    assert "mine" in window.workspace.builder.library._names
    monkeypatch.setattr(window.panel_model.session, "show_error", told.append)
    monkeypatch.setattr(application, "Window", lambda project, settings: window)
    for name in ("application", "collect_garbage_when_idle", "run_window"):
        monkeypatch.setattr(application, name, lambda *_: None)
    application.run(window.panel_model.project, lambda panel_model: None)
    assert len(told) == 1 and "bad.py failed to load at line 1" in told[0]
