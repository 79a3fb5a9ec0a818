"""The off-the-shelf stacks that benchmarks/analysis.py measures linecut against. They use none of its code.

python benchmarks/peers.py plain|tuned|hearing JOB_AS_JSON

`plain` is whisper-timestamped, with faces on every frame. `tuned` is faster-whisper in 8 bits, with faces six times a
second. `hearing` is faster-whisper unbatched, without the picture.
Each prints readings as `linecut analyze --json` does.

All run a process on each core, longest take first, and decode greedily with no retries. The picture is decoded without
deblocking, and only the frames that are looked at are converted, at 640 by 360.
"""

import json
import os
import re
import sys
from bisect import bisect_right
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

import av
import numpy as np
from rapidfuzz.distance import Indel

RATE = 16_000
LEAST_LIKENESS = 0.62
GREEDY = {"language": "en", "temperature": 0, "condition_on_previous_text": False}


@cache
def faster_whisper(folder):
    from faster_whisper import WhisperModel

    return WhisperModel(folder, compute_type="int8", cpu_threads=1)


def hear_tuned(job, sound):
    """In batches, which is the fastest way."""
    from faster_whisper import BatchedInferencePipeline

    pipeline = BatchedInferencePipeline(faster_whisper(job["converted"]))
    segments, _ = pipeline.transcribe(sound, beam_size=1, word_timestamps=True, without_timestamps=False, **GREEDY)
    return [(word.word, word.start, word.end) for segment in segments for word in segment.words]


def hear_carefully(job, sound):
    """A window after another, which drops fewer words."""
    model = faster_whisper(job["converted"])
    segments, _ = model.transcribe(sound, beam_size=1, vad_filter=True, word_timestamps=True, **GREEDY)
    return [(word.word, word.start, word.end) for segment in segments for word in segment.words]


@cache
def whisper():
    import torch
    from whisper_timestamped import load_model

    torch.set_num_threads(1)
    return load_model("openai/whisper-base", device="cpu")


def hear_plain(job, sound):
    from whisper_timestamped import transcribe

    heard = transcribe(whisper(), sound, compute_word_confidence=False, verbose=None, **GREEDY)
    return [(w["text"], w["start"], w["end"]) for segment in heard["segments"] for w in segment.get("words", ())]


STACKS = {"plain": (hear_plain, np.inf), "tuned": (hear_tuned, 6), "hearing": (hear_carefully, 0)}  # looks a second


def read_sound(path):
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(path) as file:
        frames = [part for frame in file.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def letters(text):
    digits = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    return re.sub(r"[^a-z]", "", re.sub(r"\d", lambda digit: digits[int(digit[0])], text.lower()))


def fuzzy_match(lines, words):
    """The best set of stretches that do not overlap, each like some line, with a bonus for the script's order."""
    spelled, targets = [letters(text) for text, _, _ in words], [letters(text) for _, text in lines]
    best = [{-1: (0.0, [])}]  # for each count of words, by the last line found
    for end in range(1, len(words) + 1):
        here = dict(best[-1])
        for number, target in enumerate(targets):
            said = ""
            for start in range(end - 1, -1, -1):
                said = spelled[start] + said
                if len(said) > 1.5 * len(target) + 2:
                    break
                likeness = Indel.normalized_similarity(said, target)
                if likeness >= LEAST_LIKENESS:
                    score, path = max(
                        ((score + 4 * (last == number - 1), path) for last, (score, path) in best[start].items()),
                        key=lambda option: option[0],
                    )
                    score += (likeness - 0.5) * (len(said) + len(target)) - 2.5
                    if score > here.get(number, (0,))[0]:
                        here[number] = (score, [*path, (number, words[start][1], words[end - 1][2])])
        best.append(here)
    return max(best[-1].values(), key=lambda option: option[0])[1]


def moved_in(sound, start, end):
    """Edges on the first and last sound within 25 dB of the loudest, and clear of the noise."""
    power = (sound[: len(sound) // 160 * 160].reshape(-1, 160) ** 2).mean(axis=1)
    first = int(start * 100)
    own = power[first : int((end + 0.2) * 100) + 1]
    loud = np.flatnonzero(own > max(own.max(initial=0) / 316, 3 * np.percentile(power, 10)))
    return ((first + loud[0]) / 100, (first + loud[-1] + 1) / 100) if len(loud) else (start, end)


def look(path, per_second):
    """Decodes every frame, and runs the face mesh on some. A row for each face: time, side, height, lips' gap."""
    from mediapipe.python.solutions.face_mesh import FaceMesh

    rows, last, converter = [], -np.inf, av.video.reformatter.VideoReformatter()
    with av.open(path) as file, FaceMesh(max_num_faces=2) as mesh:
        file.streams.video[0].codec_context.options = {"skip_loop_filter": "all", "flags2": "+fast"}
        file.streams.video[0].codec_context.thread_count = 1
        for frame in file.decode(video=0):
            if frame.time - last >= 1 / per_second - 0.002:
                last, small = frame.time, converter.reformat(frame, 640, 360, "rgb24", threads=1).to_ndarray()
                for face in mesh.process(small).multi_face_landmarks or ():
                    brow, chin, upper, lower = (face.landmark[point] for point in (9, 152, 13, 14))
                    rows.append((last, brow.x > 0.5, chin.y - brow.y, (lower.y - upper.y) / (chin.y - brow.y)))
    return np.reshape(rows, (-1, 4))


def speakers_seen(faces, turns):
    """The face on each side is the speaker in whose lines its lips move most."""
    seen = set()
    for times, _, _, gaps in (faces[faces[:, 1] == side].T for side in np.unique(faces[:, 1])):
        motion = {}
        for speaker, start, end in turns:
            motion.setdefault(speaker, []).extend(gaps[(times >= start) & (times < end)])
        if motion := {speaker: np.std(own) for speaker, own in motion.items() if len(own) > 5}:
            seen.add(max(motion, key=motion.get))
    return sorted(seen)


def analyse(stack, job, path):
    (hear, per_second), sound = STACKS[stack], read_sound(path)
    found = [(line, *moved_in(sound, start, end)) for line, start, end in fuzzy_match(job["lines"], hear(job, sound))]
    faces = look(path, per_second) if per_second else np.empty((0, 4))
    visible = speakers_seen(faces, [(job["lines"][line][0], start, end) for line, start, end in found])

    def size(start, end):
        heights = faces[(faces[:, 0] >= start - 0.2) & (faces[:, 0] < end + 0.2), 2]
        return 1 + bisect_right(job["size_steps"], np.percentile(heights, 75)) if len(heights) else None

    return [
        {"line": line + 1, "media": path, "start": start, "end": end, "complete": True}
        | {"size": size(start, end), "visible": visible}
        for line, start, end in found
    ]


if __name__ == "__main__":
    stack, job = sys.argv[1], json.loads(sys.argv[2])
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", HF_HUB_OFFLINE="1")
    with ProcessPoolExecutor(job["cores"], get_context("spawn")) as pool:
        takes = pool.map(partial(analyse, stack, job), job["takes"])
        print(json.dumps({"readings": [reading for take in takes for reading in take]}))
