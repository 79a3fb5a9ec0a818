"""Words that earlier takes have said are known by their sound, and whatever differs goes to the recogniser."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from linecut.align.matcher import Matcher
from linecut.analysis.take_order import transcription_order
from linecut.footage import Microphone, Source
from linecut.media.probe import probe
from linecut.speech.pipeline import transcribe_take
from linecut.speech.warping import Warping
from media_files import write_wav
from speech import perform, script_lines

ROWS = (
    "ANNA: Did you sell the boat while I was away?",
    "BEN: I had an offer. It was a good one. I never answered.",
    "ANNA: Then show me the papers before dinner.",
)


@pytest.fixture(scope="module")
def transcribe(tmp_path_factory):
    def transcribe(sound, others=()):
        write_wav(path := tmp_path_factory.mktemp("take") / "take.wav", sound)
        return transcribe_take([Microphone(Source(probe(path)), (0,))], "en", "base", others=others)

    return transcribe


@pytest.fixture(scope="module")
def examples(transcribe):
    return [transcribe(perform(*ROWS, seed=seed)[0]) for seed in (1, 2)]


def said(transcript):
    return " ".join(word.text.lower().strip(".,?") for word in transcript.words)


def test_a_retake_off_microphone_gets_its_words_and_their_times_without_the_recogniser(transcribe, examples):
    sound, times = perform(1.9, *((row, 0.3) for row in ROWS), seed=3)
    retake = transcribe(sound, examples)
    assert len(retake.known) == len(retake.phrases) and said(retake) == said(examples[0])
    shift = round(100 * (times[0][0] - 0.7))
    assert max(abs(a.start - shift - b.start) for a, b in zip(retake.words, examples[0].words, strict=True)) <= 6


def test_a_changed_word_a_skipped_sentence_and_another_voice_are_heard(transcribe, examples):
    changed, skipped = ROWS[0].replace("boat", "piano"), ROWS[1].replace("It was a good one. ", "")
    sound, times = perform(changed, skipped, ROWS[2].replace("ANNA", "CREW"))
    retake = transcribe(sound, examples)
    assert "boat" not in said(retake) and "good" not in said(retake)
    assert all(end < 100 * times[2][0] for _, end in retake.known)
    *_, found = Matcher(script_lines(*ROWS), "en").match([*examples, retake])
    assert [fault.kind for match in found if match.line == 1 for fault in match.faults] == ["skipped"]


def test_words_that_only_one_example_has_are_not_passed_on(transcribe, examples):
    first, second = examples
    misheard = replace(first, words=tuple(replace(w, text=w.text.replace("boat", "pineapple")) for w in first.words))
    sound, _ = perform(ROWS[0], seed=3)
    for others in ([misheard, second], [first], [first, replace(second, known=second.phrases)]):
        retake = transcribe(sound, others)
        assert not retake.known and "boat" in said(retake)


def cheapest(costs, row, column, starts):
    if column < 0 or row <= 0:
        return costs[0, column] if row == 0 <= column and starts[column] else np.inf
    return costs[row, column] + min(
        cheapest(costs, row - 1, column - 1, starts),
        cheapest(costs, row - 1, column - 2, starts) + costs[row, column - 1] / 2 + 0.05,
        cheapest(costs, row - 2, column - 1, starts) + costs[row - 1, column] + 0.05,
    )


@pytest.mark.parametrize(("rows", "columns"), list(product((1, 2, 6), (1, 5, 12))))
def test_warping_finds_the_cheapest_path_and_leaves_out_no_frame(rows, columns):
    rng = np.random.default_rng(rows * columns)
    costs, starts = rng.random((rows, columns), np.float32), np.arange(columns) % 3 == 0
    warping = Warping(costs, starts)
    assert warping.ends == pytest.approx([cheapest(costs, rows - 1, end, starts) for end in range(columns)], rel=1e-5)
    for end in np.flatnonzero(np.isfinite(warping.ends)):
        path = warping.path(end)
        assert path[0, 0] == 0 and starts[path[0, 1]] and tuple(path[-1]) == (rows - 1, end)
        assert np.isin(np.diff(path, axis=0), (0, 1)).all()


@pytest.mark.parametrize("count", [0, 1, 3, 15, 16, 17, 70])
def test_each_take_waits_only_for_neighbours_before_it_and_later_takes_change_nothing(count):
    order = transcription_order(range(count))
    assert sorted(order) == list(range(count)) and order.items() <= transcription_order(range(99)).items()
    for place, (take, earlier) in enumerate(order.items()):
        assert set(earlier) <= set(list(order)[:place]) and all(0 < take - other < 16 for other in earlier)
    assert sum(not earlier for earlier in order.values()) <= 2 + count // 8
