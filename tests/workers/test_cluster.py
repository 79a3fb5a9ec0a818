"""Analysis on a real Dask scheduler and two workers, on loopback."""

import json
import os
import pickle
import socket
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from command_line import linecut_json, refusal
from faulty import eventually, finished
from interruptions import Running
from linecut.errors import WorkersError
from linecut.util.cache import code_stamp
from linecut.util.stamps import fingerprint
from linecut.workers import cluster
from media_files import babble, write_wav

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(faults, program, *words):
    folder = str(faults.folder)
    with faults.start(
        *words, *LOOPBACK, module=f"distributed.cli.dask_{program}", DASK_TEMPORARY_DIRECTORY=folder
    ) as it:
        try:
            yield it
        finally:
            it.kill()


@contextmanager
def deaf_address():
    with socket.socket() as deaf:  # bound, and never listening
        deaf.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{deaf.getsockname()[1]}"


def test_a_cluster_that_loses_a_worker_gives_the_same_cut(demo, faults, takes, tmp_path, monkeypatch):
    from distributed import Client

    bad = write_wav(takes[0].with_name("bad.wav"), babble(1))
    with ExitStack() as running:
        file = tmp_path / "scheduler.json"
        running.enter_context(dask(faults, "scheduler", "--port", 0, "--scheduler-file", file))
        address = json.loads(eventually(lambda: file.exists() and file.read_text().endswith("}") and file.read_text()))
        address = address["address"]
        with monkeypatch.context() as impatient:
            impatient.setenv("LINECUT_PATIENCE", "2")
            assert refusal("probe", bad, "--cluster", address) == f"The cluster at {address} has no workers."

        nodes = [running.enter_context(dask(faults, "worker", address, "--nthreads", 1, "--no-nanny")) for _ in "ab"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2)
        faults.plan("probe", bad.name, "crash")
        faults.plan("hear", takes[0].name, "wait", once=True)
        monkeypatch.chdir(tmp_path)  # the workers are elsewhere
        job = ("cut", demo.script, "takes", "--project", "fresh")
        command = running.enter_context(faults.start(*job, "--cluster", address, "--json"))
        running.callback(command.kill)
        [busy] = eventually(lambda: {pid for *what, pid in faults.opened() if what == ["hear", takes[0].name]})
        victim = psutil.Process(busy).parent()
        assert victim.pid in {node.pid for node in nodes}
        victim.kill()
        cut, notes = finished(command)

    assert f"Cannot analyse {bad}: the decoder crashed on it." in notes
    assert command.pid not in {pid for _, _, pid in faults.opened()}
    assert len({pid for *what, pid in faults.opened() if what == ["hear", takes[0].name]}) == 2
    bad.unlink()
    assert cut == linecut_json("cut", demo.script, *takes, "--project", tmp_path / "local")
    # One cache serves both ways of working, and the project does not know the address.
    monkeypatch.setattr("linecut.workers.pool.Workers._run", pytest.fail)
    assert linecut_json(*job) == linecut_json(*job, "--cluster", address) == cut
    assert not any(address.encode() in each.read_bytes() for each in (tmp_path / "fresh").rglob("*") if each.is_file())


def test_no_scheduler_or_no_dask(tmp_path, monkeypatch):
    file = write_wav(tmp_path / "a.wav", babble(1))
    monkeypatch.setenv("LINECUT_PATIENCE", "1")
    with deaf_address() as address:
        assert refusal("probe", file, "--cluster", address) == f"No Dask scheduler answers at {address}."
        assert "tcp://HOST:PORT" in refusal("probe", file, "--cluster", "tcp://127.0.0.1:port")
        assert not os.environ.get("LINECUT_CLUSTER")
        monkeypatch.setenv("LINECUT_CLUSTER", address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "linecut[cluster]" in refusal("probe", file)


def test_a_port_that_stays_silent_is_given_up(tmp_path):
    file = write_wav(tmp_path / "a.wav", babble(1))
    with socket.create_server(("127.0.0.1", 0)) as dashboard:
        address = f"127.0.0.1:{dashboard.getsockname()[1]}"
        with Running("probe", file, "--cluster", address, env=os.environ | {"LINECUT_PATIENCE": "1"}) as run:
            assert (run.status(), run.said) == (2, f"No Dask scheduler answers at {address}.\n")


def test_a_worker_refuses_other_code_and_media_that_it_sees_otherwise(tmp_path):
    file, other = (write_wav(tmp_path / f"{seed}.wav", babble(1, seed)) for seed in range(2))
    request = pickle.dumps((None, os.getpid))
    with pytest.raises(WorkersError, match="another version of linecut"):
        cluster.analyse_file("other", {file: fingerprint(file)}, request, 1, 20)
    for seen in (other, tmp_path / "unmounted.wav"):
        with pytest.raises(WorkersError, match=f"does not see .*{seen.name}"):
            cluster.analyse_file(code_stamp(), {seen: fingerprint(file)}, request, 1, 20)
