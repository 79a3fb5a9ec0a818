"""Work that must not hold up the window: on a thread, or in a process of its own."""

import _thread
import atexit
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any, TypeVar

from linecut.errors import LinecutError

T = TypeVar("T")
Post = Callable[[Callable[[], object]], None]
"""Has a function called on the window's thread. It may be used from any thread."""

Report = Callable[[Any], None]

_GRACE_SECONDS = 5  # seconds for a cancelled child to tidy up


class Runner:
    """Runs work on a thread or in a child process. Every callback arrives through `post`, and none after `close`."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._thread = ThreadPoolExecutor(1, "linecut-panel")
        self._children: list[Child] = []
        self._closed = False
        self.pending = 0  # jobs whose results have not yet been taken

    def submit(self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        """Run `work` on the thread. Jobs run one at a time, in order."""

        def finish(callback: Callable[[Any], object], value: object) -> None:
            self.pending -= 1
            callback(value)

        def run() -> None:
            try:
                self.post(partial(finish, done, work()))
            except Exception as error:
                self.post(partial(finish, failed, error_message(error)))

        self.pending += 1
        self._thread.submit(run)

    def child(
        self,
        work: Callable[[Report], T],
        reported: Report,
        done: Callable[[T], object],
        failed: Callable[[str], object],
        ready: "Child | None" = None,
    ) -> "Child":
        """Run `work` in a new process, or a `ready` one. It, and all that it returns or reports, must pickle."""
        child = ready if ready and ready.process.exitcode is None else self.idle_child()
        child.give(work, {"reported": reported, "done": done, "failed": failed})
        return child

    def idle_child(self, prepare: Callable[[], object] | None = None) -> "Child":
        """Start a process that calls `prepare`, and then waits for its work."""
        child = Child(prepare, self.post)
        if prepare:
            atexit.register(child.cancel)  # or Python would wait for it for ever
        self._children = [*(each for each in self._children if each.running), child]
        return child

    def post(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            self._post(lambda: self._closed or callback())

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.cancel()


class Child:
    """A process that stops when it is cancelled, or when the panel dies in any way."""

    def __init__(self, prepare: Callable[[], object] | None, post: Post) -> None:
        context = multiprocessing.get_context("spawn")
        self._post = post
        self._callbacks: dict[str, Callable[[Any], object]] = {}
        self._work: SimpleQueue[Callable[[Report], Any] | None] = SimpleQueue()
        self._messages, theirs = context.Pipe()
        lifeline, self._lifeline = context.Pipe(duplex=False)
        self._theirs = (theirs, lifeline)
        self.process = context.Process(target=_serve, args=(prepare, *self._theirs))
        self.running = True
        threading.Thread(target=self._relay_messages, daemon=True).start()

    def give(self, work: Callable[[Report], Any], callbacks: dict[str, Callable[[Any], object]]) -> None:
        """Hand the process its one piece of work."""
        self._callbacks = callbacks
        self._work.put(work)

    def cancel(self) -> None:
        """Stop the process. No callback is made after this."""
        self.running = False
        self._lifeline.close()
        self._work.put(None)

    def _relay_messages(self) -> None:
        ending = ("failed", "The background process stopped unexpectedly.")
        try:
            self.process.start()
            for connection in self._theirs:
                connection.close()
            with self._messages, suppress(EOFError, OSError):
                if work := self._work.get():
                    self._messages.send(work)
                    while (message := self._messages.recv())[0] == "reported":
                        self._post(partial(self._deliver, *message))
                    ending = message
        except Exception as error:
            ending = ("failed", error_message(error))
        self._post(partial(self._deliver, *ending))
        if self.process.pid:
            self.process.join()

    def _deliver(self, kind: str, value: Any) -> None:
        if self.running:
            self.running = kind == "reported"
            if self._callbacks:
                self._callbacks[kind](value)


def error_message(error: BaseException) -> str:
    return str(error) if isinstance(error, LinecutError) else f"linecut met a fault of its own: {error!r}."


def _serve(prepare: Callable[[], object] | None, messages: Connection, lifeline: Connection) -> None:
    def await_end() -> None:
        wait([lifeline])
        _thread.interrupt_main()  # unwinding stops its own workers, and removes half-written files
        time.sleep(_GRACE_SECONDS)
        os._exit(1)

    if hasattr(os, "nice"):
        os.nice(10)  # the window and playback come first
    with suppress(KeyboardInterrupt, ConnectionError, EOFError):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=await_end, daemon=True).start()
        if prepare:
            with suppress(Exception):  # the work will meet the same fault, and report it
                prepare()
        work = messages.recv()
        try:
            ending = ("done", work(lambda value: messages.send(("reported", value))))
        except Exception as error:
            ending = ("failed", error_message(error))
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        messages.send(ending)
