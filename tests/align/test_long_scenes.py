"""Takes of a scene so long that they are matched a stretch at a time."""

import numpy as np

from linecut.align.decoder import Decoder
from linecut.align.long_scenes import NarrowingDecoder
from linecut.speech.phonemes import phonemes_of, pronounce
from speech import transcript

WORDS = (
    "harbour window seldom copper garden whistle yellow mountain pocket thunder velvet morning basket ladder "
    "orchard candle river button stranger marble pepper shadow ticket blanket engine feather journey kitchen"
)


def passes(decoder, heard):
    found = decoder.decode(heard.words, [phonemes_of(word.text, "en") for word in heard.words])
    return [(each.line, each.first, each.last, each.covered) for each in found]


def test_stretches_give_the_passes_of_one_search_though_the_longest_pauses_are_inside_lines():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(WORDS.split(), 10)) for _ in range(90)]
    lines, said = [pronounce(text, "en") for text in texts], " ".join(texts).split()
    heard = transcript(*(" ".join(said[max(at, 0) : at + 50]) for at in range(-45, len(said), 50)))
    found = passes(NarrowingDecoder(lines), heard)
    assert [line for line, *_ in found] == list(range(90))
    assert found == passes(Decoder(lines), heard)


def test_only_an_actor_who_was_at_the_line_comes_in_late():
    decoder = Decoder([pronounce("Which one? You have given me three since breakfast.", "en")])
    rest = "You have given me three since breakfast."
    assert passes(decoder, transcript(rest))[-1][-1] == (0, 1)
    whole, picked_up = passes(decoder, transcript(f"Which one? {rest}", rest))
    assert whole[-1] == (0, 1) and picked_up[-1][0] > 0
