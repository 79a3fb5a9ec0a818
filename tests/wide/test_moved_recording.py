import shutil

from command_line import linecut_json


def test_names_and_pins_follow_the_file(talk, talk_project, tmp_path):
    options = ("--project", talk_project)
    before = linecut_json("direct", talk.video, *options, "--name", "1=Ada", "--pin", "5-9=Ada", "--keep-pins")
    after = linecut_json("direct", shutil.copy(talk.video, tmp_path / "moved.mov"), *options)
    assert after["people"][0]["name"] == "Ada"
    assert (after["people"], after["shots"]) == (before["people"], before["shots"])
