"""All decoding and model work on files, spread over worker processes or a cluster.

A worker that crashes or hangs costs only the file that it was on, and no result is kept if its file changed meanwhile.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Self, TypeVar

from linecut.errors import DecoderError, FileError, WorkersError
from linecut.util.cache import Cache, Entry, code_stamp
from linecut.util.stamps import Stamp, stamp_of
from linecut.workers.settings import CLUSTER_VARIABLE, MOST_WORKERS, PATIENCE_VARIABLE, WORKERS_VARIABLE
from linecut.workers.task import Task

if TYPE_CHECKING:
    from linecut.workers.cluster import Cluster
    from linecut.workers.processes import Process

T = TypeVar("T")
Stamps = dict[Path, Stamp | None]

PATIENCE = 20  # seconds for which a decoder may be stuck


@dataclass(frozen=True)
class Failure:
    storage_key = "failure"

    message: str


def patience(default: int = PATIENCE) -> int:
    """Return the seconds for which a decoder may be stuck."""
    return _integer_setting(PATIENCE_VARIABLE, None, 86400) or default


class Workers:
    """Runs tasks in the order given. No process or cluster is started until a result is missing from the cache.

    `count` and `cluster` default to their environment variables.
    """

    def __init__(self, count: int | None = None, cluster: str | None = None) -> None:
        self._asked = _integer_setting(WORKERS_VARIABLE, count, MOST_WORKERS)
        self._patience = patience()
        self._address = (os.environ.get(CLUSTER_VARIABLE, "") if cluster is None else cluster).strip()
        self._lock = threading.Lock()
        self._cluster: Cluster | None = None
        self._processes: list[Process] = []
        self._threads: list[threading.Thread] = []
        self._queue: SimpleQueue[tuple[Task[Any], Stamps, Future[Any]] | None] = SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._submitted: dict[Path, Future[Any]] = {}
        self._stamps: Stamps = {}
        self._ended = False

    def __enter__(self) -> Self:
        self._ended = False
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._ended = True
        for job in list(self._unfinished):
            job.cancel()
        for _thread in self._threads:
            self._queue.put(None)
        for process in self._processes:
            process.close()
        for process in self._processes:
            process.join()
        if self._cluster:
            self._cluster.close()

    @cached_property
    def count(self) -> int:
        """How many tasks may run at once."""
        if self._address:
            from linecut.workers.cluster import Cluster

            self._cluster = Cluster(self._address, self._patience)
            return self._asked or min(MOST_WORKERS, self._cluster.capacity)
        from linecut.workers.capacity import room_for_workers

        return self._asked or room_for_workers()

    def threads_for(self, tasks: int) -> int:
        """Return the threads for each of that many tasks, so that together they fill this machine."""
        return 1 if self._address else max(1, self.count // max(1, tasks))

    def submit(self, task: Task[T]) -> Future[T]:
        """Queue a task. A failure that is the file's own is a FileError, and the caller should carry on without it."""
        if task.entry and task.entry.path in self._submitted:
            return self._submitted[task.entry.path]
        job: Future[T] = Future()
        if task.entry and (kept := task.entry.load()) is not None:
            job.set_result(kept)
            return job
        stamps = {file: self.stamp(file) for file in task.files}
        if (record := _failure_record(task, stamps)) and (failure := record.load()):
            job.set_exception(_skipped(failure, record))
            return job
        if task.prepare and not self._address:
            task.prepare()
        with self._lock:
            if self._ended:  # by another thread; nothing would ever take the task
                raise WorkersError("The work was cancelled.")
            if len(self._threads) < min(self.count, len(self._unfinished) + 1):
                self._add_thread()
            self._unfinished.add(job)
        if task.entry:
            self._submitted[task.entry.path] = job
        self._queue.put((task, stamps, job))
        return job

    def warm_up(self, module: str, workers: int) -> None:
        """Have up to that many idle workers import a module that later tasks will need."""
        if module and workers > 0 and not self._address:
            for _ in range(min(workers, self.count)):
                self.submit(Task(partial(_import, module), ()))

    def stamp(self, file: Path) -> Stamp | None:
        """Return the file's state when it was first asked for. Work on any other state of it is refused."""
        if file not in self._stamps:
            self._stamps[file] = stamp_of(file)
        return self._stamps[file]

    def rerun_if_changed(self, work: Callable[[], T]) -> tuple[T, list[str]]:
        """Call `work`, and again if files changed under it. Return its result, and a note on each file that is gone."""
        result = work()
        changed = [file for file, stamp in self._stamps.items() if self._threads and stamp_of(file) != stamp]
        self.reset_stamps()
        gone = [_gone(file) for file in changed if not stamp_of(file)]
        return work() if changed else result, gone

    def reset_stamps(self) -> None:
        """Forget the files' recorded states, so that later tasks take them as they are then."""
        self._stamps, self._submitted = {}, {}

    def _add_thread(self) -> None:
        from linecut.workers.processes import Process

        self._processes.append(process := Process(self._patience))
        # A daemon, as it may be waiting for a dead drive, or for another linecut that is on the same task.
        self._threads.append(threading.Thread(target=self._run_queue, args=(process,), daemon=True))
        self._threads[-1].start()

    def _run_queue(self, process: "Process") -> None:
        while item := self._queue.get():
            task, stamps, job = item
            if job.set_running_or_notify_cancel():
                run = partial(self._run, task, process, stamps)
                try:
                    job.set_result(task.entry.get(run) if task.entry else run())
                except Exception as error:
                    job.set_exception(error)
            self._unfinished.discard(job)

    def _run(self, task: Task[T], process: "Process", stamps: Stamps) -> T:
        _check_unchanged(stamps)
        try:
            if self._cluster:
                return self._cluster.run(task)
            return process.run(task.work, task.files, task.seconds)
        except DecoderError as error:
            _check_unchanged(stamps)  # a drive that went away is no fault of the file
            if record := _failure_record(task, stamps):
                raise _skipped(record.save(Failure(str(error))), record) from error
            raise
        finally:
            _check_unchanged(stamps)


def _failure_record(task: Task[Any], stamps: Stamps) -> Entry[Failure] | None:
    """Locate the record of this kind of work failing on these files as they are now, with this version of linecut."""
    cache = task.cache or (task.entry and Cache(task.entry.path.parents[1]))
    if not cache or not stamps:
        return None
    function = getattr(task.work, "func", task.work)
    kind = function.__module__, getattr(function, "__qualname__", "")
    return cache.entry(Failure, code_stamp(), kind, [(bytes(file), stamp) for file, stamp in stamps.items()])


def _skipped(failure: Failure, record: Entry[Failure]) -> FileError:
    return FileError(f"{failure.message} It is skipped until it changes: to try again, delete {record.path.parent}.")


def _check_unchanged(stamps: Stamps) -> None:
    for file, stamp in stamps.items():
        if (now := stamp_of(file)) != stamp:
            raise FileError(
                f"{file} changed while it was being read: run again once it is whole." if now else _gone(file)
            )


def _gone(file: Path) -> str:
    return f"{file} was moved or unplugged while it was being read."


def _import(module: str) -> None:
    import_module(module)


def _integer_setting(variable: str, given: int | None, most: int) -> int | None:
    text = os.environ.get(variable, "").strip() if given is None else str(given)
    if text and not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= most):
        raise WorkersError(f"{variable if given is None else 'workers'} must be from 1 to {most}, not {text!r}.")
    return int(text) if text else None
