"""A worker process, from outside. Here and on a cluster, all work on a file goes through `Process.run`."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil

from linecut import hardware
from linecut.errors import FileError, LinecutError, ModelError, WorkersError
from linecut.workers.serving import HUNG

T = TypeVar("T")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_START = (
    "import sys; _, parent, patience, *sys.path[:] = sys.argv;"
    "from linecut.workers.serving import serve; serve(int(parent), float(patience))"
)
# A worker may be killed for want of memory, a drive be slow to wake, or a graphics driver be at fault.
_TRIES: tuple[dict[str, str], ...] = ({}, {hardware.VARIABLE: "off"})
_SIGN_OF_LIFE = 0.025  # seconds of CPU; more than a worker's own watchdog uses


class Process:
    """Started when it is first needed, and again after it dies.

    Time is counted in seconds of CPU and in ticks, so a slow or busy machine, or one that slept, loses no file.
    """

    def __init__(self, patience: float, check: Callable[[psutil.Process], None] | None = None) -> None:
        """`check` is shown the worker often while it works, and may raise to stop the wait."""
        self._patience, self._check = patience, check
        self._child: subprocess.Popen[bytes] | None = None
        self._pid: int | None = None  # on Windows the child is only a launcher, so the worker tells its own
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self.join()

    def run(self, work: Callable[[], T], files: Iterable[Path], seconds: float) -> T:
        """What `work` gives, on `seconds` of the footage in `files`."""
        file = " and ".join(map(str, files))
        for variables in _TRIES:
            child = self._living(variables)
            reply, stuck = self._reply(child, pickle.dumps(work), self._patience * (6 + seconds))
            if reply:
                return _unwrapped(reply, file)
            self._child = None
            _bury(child)
            if child.returncode == HUNG:  # it would go round the same circle again
                break
        if self._pid is None and not stuck:
            raise WorkersError(f"A worker process cannot start ({sys.executable} gave {child.returncode}).")
        cause = "hung" if stuck or child.returncode == HUNG else "crashed"
        raise FileError(f"Cannot analyse {file}: the decoder {cause} on it.")

    def close(self) -> None:
        """From any thread."""
        with self._lock:
            self._closed = True
            if child := self._child:
                child.kill()

    def join(self) -> None:
        if child := self._child:
            _bury(child)

    def _living(self, variables: dict[str, str]) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise WorkersError("Analysis was cancelled.")
            if not self._child or self._child.poll() is not None:
                paths = [str(Path(each).absolute()) for each in sys.path]
                try:
                    self._child = subprocess.Popen(
                        [sys.executable, "-P", "-c", _START, str(os.getpid()), str(self._patience), *paths],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.DEVNULL,
                        env=os.environ | _ONE_THREAD | variables,
                        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                    )
                except OSError as error:
                    raise WorkersError(f"A worker process cannot start: {error.strerror}.") from error
                self._pid = None
            return self._child

    def _reply(self, child: "subprocess.Popen[bytes]", request: bytes, most_cpu: float) -> tuple[Any, bool]:
        """The reply, or None and whether the worker is stuck rather than dead."""
        replies, over = [], threading.Event()

        def exchange() -> None:
            assert child.stdin and child.stdout
            with suppress(Exception):  # a reply that is cut short fails in many ways
                self._pid = self._pid or pickle.load(child.stdout)
                child.stdin.write(request)
                child.stdin.flush()
                replies.append(pickle.load(child.stdout))
            over.set()

        began = stirred = self._cpu(child)
        threading.Thread(target=exchange, daemon=True).start()
        still, tick = 0.0, 0.1 if self._check else 1
        while not over.wait(tick):
            if self._check and self._pid:
                with suppress(psutil.NoSuchProcess):
                    self._check(psutil.Process(self._pid))
            cpu, still = self._cpu(child), still + tick
            if abs(cpu - stirred) > _SIGN_OF_LIFE:
                stirred, still = cpu, 0
            if still >= self._patience or cpu - began > most_cpu:
                return None, True
        return next(iter(replies), None), False

    def _cpu(self, child: "subprocess.Popen[bytes]") -> float:
        with suppress(psutil.Error):
            return sum(psutil.Process(self._pid or child.pid).cpu_times()[:2])
        return 0


def _unwrapped(reply: tuple[T, Exception | None], file: str) -> T:
    value, error = reply
    if error is None:
        return value
    if isinstance(error, ModelError):
        raise error
    raise FileError(str(error) if isinstance(error, LinecutError) else f"Cannot analyse {file}: {error}.")


def _bury(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    with suppress(subprocess.TimeoutExpired):  # it cannot die while it waits for a dead drive
        child.wait(5)
        for pipe in filter(None, (child.stdin, child.stdout)):
            with suppress(OSError):
                pipe.close()
