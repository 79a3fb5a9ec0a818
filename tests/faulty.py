"""Runs the real `linecut` with a decoder that really crashes, hangs or loses its file, where a test says so."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path


class Faults:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        paths = [str(Path(__file__).with_name("faults")), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.variables = {"FAULTS": str(folder), "PYTHONPATH": os.pathsep.join(paths)}

    def plan(self, stage, name, fault, *, once=False):
        """`fault` names a function in faults/sitecustomize.py."""
        (self.folder / f"{stage} {name}").write_text(json.dumps([fault, once]))

    def clear(self):
        for file in [*self.folder.glob("* *"), *self.folder.glob("opened")]:
            file.unlink()

    def opened(self):
        """The stage, file name and process of each opening since the last `clear`."""
        log = self.folder / "opened"
        return [tuple(json.loads(line)) for line in log.read_text().splitlines()] if log.exists() else []

    def start(self, *words, module="linecut_app", **variables):
        command = [sys.executable, "-m", module, *map(str, words)]
        environment = os.environ | self.variables | variables
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def run(self, *words, **variables):
        return finished(self.start(*words, "--json", **variables))


def finished(command):
    """Its JSON and its notes."""
    output, notes = command.communicate()
    assert command.returncode == 0, notes
    return json.loads(output), notes


def eventually(found):
    for _ in range(3000):
        if value := found():
            return value
        time.sleep(0.1)
    raise TimeoutError
