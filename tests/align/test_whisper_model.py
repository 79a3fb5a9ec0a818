import pytest

from linecut.align import whisper_model
from linecut.errors import ModelError


def test_a_cache_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "taken").touch()
    monkeypatch.setattr(whisper_model, "user_cache_path", lambda name: tmp_path / "taken" / name)
    with pytest.raises(ModelError, match=r"Cannot keep the speech model in .*taken"):
        whisper_model.prepared_model("tiny")
