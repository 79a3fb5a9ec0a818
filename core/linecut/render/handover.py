"""Passes a render's frames to a second thread, so that the next shot is decoded while the last is encoded."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Condition
from typing import TypeVar

T = TypeVar("T")

MOST_WAITING = 64_000_000  # bytes


def hand_over(items: Iterable[T], consume: Callable[[Iterator[T]], None], size_of: Callable[[T], int]) -> None:
    """Make the items in this thread, and consume them in another. An error in either ends both, and is raised here."""
    waiting, changed = deque[T](), Condition()
    held, ended = 0, False

    def end(*_: object) -> None:
        nonlocal ended
        with changed:
            ended = True
            changed.notify_all()

    def arriving() -> Iterator[T]:
        nonlocal held
        while True:
            with changed:
                changed.wait_for(lambda: waiting or ended)
                if not waiting:
                    return
                item = waiting.popleft()
                held -= size_of(item)
                changed.notify_all()
            yield item

    with ThreadPoolExecutor(1) as thread:
        consumed = thread.submit(consume, arriving())
        consumed.add_done_callback(end)
        try:
            for item in items:
                with changed:
                    changed.wait_for(lambda: held < MOST_WAITING or ended)  # noqa: B023 (it is called at once)
                    if ended:
                        break
                    waiting.append(item)
                    held += size_of(item)
                    changed.notify_all()
        finally:
            end()
        consumed.result()
