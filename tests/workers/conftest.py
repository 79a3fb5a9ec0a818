import shutil
import sys

import pytest

from faulty import Faults


@pytest.fixture
def faults(tmp_path):
    if sys.platform == "win32":
        pytest.skip("the faults are made with POSIX calls")
    return Faults(tmp_path / "faults")


@pytest.fixture
def takes(demo, tmp_path):
    """Copies of two of the demo's takes."""
    (tmp_path / "takes").mkdir()
    return [shutil.copyfile(take.path, tmp_path / "takes" / take.path.name) for take in demo.takes[-2:]]
