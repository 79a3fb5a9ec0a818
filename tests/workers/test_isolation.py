"""A decoder that crashes or hangs costs only its file."""

import os
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from command_line import linecut_json, refusal
from faulty import eventually
from linecut.util.files import write_bytes
from linecut.workers.capacity import fitting_count, memory_limits
from linecut.workers.processes import Process
from media_files import babble, write_wav

GIGABYTE = 1 << 30


def test_probing_survives_crashes_hangs_and_a_kill(faults, tmp_path):
    for seed, name in enumerate(("block", "crash", "kill", "spin", "whole")):
        write_wav(tmp_path / "card" / f"{name}.wav", babble(1, seed))
        if name != "whole":
            faults.plan("probe", f"{name}.wav", name, once=name == "kill")
    found, notes = faults.run("probe", tmp_path / "card", "--workers", 3, LINECUT_PATIENCE="2")
    assert [Path(each["path"]).stem for each in found["media"]] == ["kill", "whole"]
    assert notes.splitlines() == [
        f"Cannot analyse {tmp_path / 'card' / name}.wav: the decoder {cause} on it."
        for name, cause in (("block", "hung"), ("crash", "crashed"), ("spin", "hung"))
    ]


@pytest.mark.parametrize("stage", ["survey", "hear"])
def test_a_crash_in_analysis_costs_one_take_until_it_is_tried_again(demo, project, faults, takes, stage):
    job = ("analyze", demo.script, takes[0].parent, "--project", project)
    new = write_wav(takes[0].with_name("new.wav"), np.random.default_rng(0).normal(0, 0.01, 48000))
    faults.plan(stage, new.name, "crash")
    found, notes = faults.run(*job)
    assert f"Cannot analyse {new}: the decoder crashed on it." in notes
    assert {each["media"] for each in found["readings"]} == set(map(str, takes))

    faults.clear()
    again, notes = faults.run(*job)
    assert again["readings"] == found["readings"] and not faults.opened()
    assert f"{new}: the decoder crashed on it. It is skipped until it changes: to try again, delete " in notes
    shutil.rmtree(re.search(r"delete (.*)\.$", notes, re.MULTILINE)[1])
    assert "crashed" not in faults.run(*job)[1]
    assert {name for _, name, _ in faults.opened()} == {new.name}


def test_a_crash_costs_the_report_one_takes_stills(demo, project, faults, takes, tmp_path):
    shutil.rmtree(project / "cache" / "thumbnails", ignore_errors=True)
    faults.plan("thumbnails", takes[0].name, "crash")
    with faults.start("report", demo.script, *takes, "--project", project, "-o", tmp_path / "r.html") as command:
        assert f"Cannot analyse {takes[0]}: the decoder crashed on it." in command.communicate()[1]
    assert (tmp_path / "r.html").read_text().count("data:image/jpeg") >= len(demo.lines)


def test_no_worker_outlives_a_killed_linecut(faults, tmp_path):
    faults.plan("probe", "a.wav", "block" if sys.platform == "linux" else "wait")
    with faults.start("probe", write_wav(tmp_path / "a.wav", babble(1))) as command:
        worker = psutil.Process(eventually(faults.opened)[0][2])
        assert worker.pid != command.pid
        command.kill()

    def gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert eventually(gone)


def test_slow_work_is_no_hang():
    busy = "import time\nend = time.process_time() + 3.5\nwhile time.process_time() < end: pass"
    with Process(patience=2) as process:
        assert process.run(partial(exec, busy, {}), [Path("a.mov")], 0) is None


def test_a_worker_that_leaves_just_as_it_is_given_work_costs_nothing(tmp_path):
    leaving = f"import os\nif not os.path.exists(mark := {str(tmp_path / 'left')!r}): os.mkdir(mark); os._exit(0)"
    with Process(patience=20) as process:
        first = process.run(os.getpid, [], 0)
        process.run(partial(exec, leaving, {}), [Path("a.mov")], 0)
        assert process.run(os.getpid, [], 0) != first


def test_a_recut_starts_no_worker(demo, project, takes, monkeypatch):
    job = ("cut", demo.script, takes[0].parent, takes[0].with_name("offline.mov"), "--project", project)
    first = linecut_json(*job)
    monkeypatch.setattr(Process, "__init__", pytest.fail)
    assert linecut_json(*job) == first


def test_the_cut_is_the_same_in_any_order_with_any_number_of_workers(demo, project, takes, tmp_path):
    def results(files, *options):
        return [linecut_json(command, demo.script, *files, *options) for command in ("analyze", "cut")]

    shutil.rmtree(project)  # which heard these takes after others
    expected = results(takes, "--project", project, "--workers", 1)
    shutil.rmtree(project)
    # Four workers hear two takes with two threads each.
    assert results(takes[::-1], "--project", project, "--workers", 4) == expected


@pytest.mark.parametrize(("cores", "free", "count"), [(2, 20, 2), (16, 4, 4), (64, 128, 64), (8, 0.2, 1)])
def test_workers_fit_the_cores_and_the_memory(cores, free, count):
    assert fitting_count(cores, int(free * GIGABYTE)) == count


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/", {"memory.max": GIGABYTE}),
        ("0::/batch/job/step", {"batch/job/step/memory.max": "max", "batch/job/memory.max": GIGABYTE}),
        ("4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f", {"memory/memory.limit_in_bytes": GIGABYTE}),
    ],
)
def test_the_memory_limit_of_a_container_or_a_batch_job_is_found(tmp_path, groups, files):
    assert not list(memory_limits(tmp_path))
    write_bytes(tmp_path / "proc/self/cgroup", groups.encode())
    for name, limit in files.items():
        write_bytes(tmp_path / "sys/fs/cgroup" / name, f"{limit}\n".encode())
    assert list(memory_limits(tmp_path)) == [GIGABYTE]


def test_a_bad_number_of_workers(tmp_path, monkeypatch):
    monkeypatch.setenv("LINECUT_WORKERS", "all")
    assert refusal("probe", tmp_path) == "LINECUT_WORKERS must be from 1 to 256, not 'all'."
