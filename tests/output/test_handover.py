from itertools import count

import pytest

from linecut.render.handover import MOST_WAITING, hand_over


def test_items_arrive_in_order_and_few_wait():
    made, taken = [], []

    def consume(items):
        taken.extend((item, len(made) - item) for item in items)

    hand_over((made.append(item) or item for item in range(200)), consume, lambda _: MOST_WAITING // 2)
    assert [item for item, _ in taken] == made and max(ahead for _, ahead in taken) <= 4


def test_a_full_disk_stops_the_decoding():
    def consume(items):
        raise OSError(28, f"No room for {next(items)}")

    with pytest.raises(OSError, match="No room for 0"):
        hand_over(count(), consume, lambda _: MOST_WAITING)


def test_a_failed_decoder_ends_the_encoding():
    with pytest.raises(ZeroDivisionError):
        hand_over((1 / item for item in (2, 1, 0)), list, lambda _: 1)
