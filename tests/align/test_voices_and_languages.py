"""Who says a line, and in which language: spoken takes through the whole analysis, and real actors' voices."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.signal import resample_poly

import linecut
from linecut.align.matches import Match
from linecut.align.voice_check import Performance, other_voices
from linecut.media.probe import probe
from linecut.media.sound import read_sound
from linecut.screenplay import Line
from linecut.script.language import foreign_sentences, main_language
from linecut.speech.features import HOP, RATE, measure_signal
from linecut.speech.transcript import Transcript
from linecut.speech.voice_prints import VoicePrint, pooled, pooled_without
from media_files import write_wav
from speech import perform, whispered

CALL = (
    "ANNA: Is that you, Ben? The line is terrible.",
    "BEN: I am at the airport, and they have lost my suitcase.",
    "ANNA: Was the contract in it?",
    "BEN: Everything was in it, even my glasses.",
)


def analysed(folder, rows, takes):
    (folder / "scene.fountain").write_text(
        "INT. HALL - DAY\n" + "".join("\n{}\n{}\n".format(*r.split(": ")) for r in rows), "utf-8"
    )
    files = [write_wav(folder / f"{name}.wav", sound) for name, sound in takes.items()]
    return linecut.analyze(folder / "scene.fountain", files, project=folder / "project", workers=1)


def test_the_supervisor_is_not_the_actor_though_heard_more_often(tmp_path):
    read_in = [row.replace("BEN:", "CREW:") for row in CALL]
    takes = {
        "one": perform(*read_in)[0],
        "two": resample_poly(perform(*read_in[:2], seed=1)[0], 24, 25),
        "booth": perform(*CALL[1::2])[0],
    }
    scene = analysed(tmp_path, CALL, takes)
    found = {(each.take.name, each.line): each for each in scene.readings}
    assert {key for key, each in found.items() if not each.whole} == {("one", 1), ("one", 3), ("two", 1)}
    assert len(found) == 8
    assert (found["one", 1].complete, found["one", 1].doubts) == (True, ("the line is not in BEN's voice",))
    assert not found["booth", 1].doubts


def sound_of(path, rate):
    media = probe(path)
    sound = read_sound(media, (0,), rate=rate, start=0, samples=int(media.duration * rate))[0]
    return sound * 0.05 / sound.std()


@cache
def performance(take, path, lips=None, *, whisper=False):
    sound = sound_of(path, RATE)
    sound = 0.02 * resample_poly(whispered(resample_poly(sound, 3, 1)), 1, 3) if whisper else sound
    frames = len(sound) // HOP
    signal = measure_signal(sound[: frames * HOP], np.zeros(frames, bool), np.zeros((frames, 1)))
    heard = Transcript("en", signal, ((0, frames),), (), ())
    match = Match(0, (0, frames), (), True, 1, 1, ())
    return Performance(take, heard, match, Line("", "A", "Don't forget a jacket."), 30, True, lips)


@pytest.mark.parametrize("actor", ["1001*.flv", "audio_only/1002*.wav"])
@pytest.mark.parametrize("seen", ["ANG", "NEU", "SAD"])
def test_a_scream_a_sob_and_a_whisper_are_no_other_voice(shared, actor, seen):
    paths = sorted((shared / "footage/acted").glob(actor))
    takes = [*(performance(path.stem, path) for path in paths), performance("whisper", paths[-2], whisper=True)]
    takes = [replace(each, lips=2.0) if seen in each.take else each for each in takes]
    assert [each.take for each in other_voices(takes)] == []


def test_a_real_stand_in_is_told_from_the_actor_whose_lips_move(shared):
    def part(take, speaker, clips, lips):
        paths = sorted((shared / "footage/grid" / speaker).glob("*.mpg"))[clips]
        own = [performance(take, path, lips) for path in paths]
        return [replace(each, match=replace(each.match, line=clips.start + n)) for n, each in enumerate(own)]

    own = [*part("close", "s26", slice(0, 3), 2.0), *part("reverse", "s26", slice(3, 5), None)]
    read_in = part("phone", "s31", slice(5, 8), None)
    assert set(other_voices([*read_in, *own])) == set(read_in)


ENGLISH = ("Where have you been?", "I waited.", "The car broke down.", "Come inside, then.", "It is getting cold.")
SPANISH = ("¿Por qué no me llamaste ayer por la mañana?", "Perdóname, mamá. Nunca más volverá a pasar.")


def test_a_few_spanish_lines_do_not_take_the_script_with_them():
    assert main_language([*ENGLISH[:2], *SPANISH, *ENGLISH[2:], "Oh, Tom.", "All right, I will be there."]) == "en"
    assert list(foreign_sentences([*ENGLISH, *SPANISH], "en")) == ["es"]
    assert foreign_sentences([*ENGLISH, "Mr. Okafor.", "Hello, Maria Gonzalez."], "en") == {}


def test_a_line_in_real_spanish_is_found_among_english_ones(shared, tmp_path):
    [path] = sorted((shared / "footage/speech/other_languages").glob("fleurs-es*.ogg"))[:1]
    sound, times = perform(*CALL[:2], 2 + float(probe(path).duration), *CALL[2:])
    spanish = resample_poly(sound_of(path, RATE), 3, 1)
    sound[round((times[1][1] + 1) * 3 * RATE) :][: len(spanish)] += spanish
    rows = [*CALL[:2], f"LUZ: {path.with_suffix('.txt').read_text('utf-8').strip()}", *CALL[2:]]
    scene = analysed(tmp_path, rows, {"take": sound})
    assert [(each.line, each.whole) for each in scene.readings] == [(line, True) for line in range(5)]
    assert scene.readings[2].delivery.faithfulness > 0.8


def test_a_print_can_be_taken_out_of_a_pooled_one():
    rng = np.random.default_rng(0)
    prints = [
        VoicePrint(rng.normal(0, 3, 17), np.cov(rng.normal(size=(17, frames))), frames, *rng.uniform(0, 25, 2))
        for frames in (40, 300, 110)
    ]
    found, wanted = pooled_without(pooled(prints), prints[1]), pooled(prints[::2])
    for field, value in vars(wanted).items():
        assert getattr(found, field) == pytest.approx(value)
    assert pooled_without(pooled(prints[:1]), prints[0]) is None
