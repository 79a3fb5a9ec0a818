"""Checks each reading's voice against its character's.

A character's voice is that of the take with the best evidence of the actor, never that of the majority: the script
supervisor may have read the part more often than the actor has. A whisper has no voice to judge.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter
from statistics import mean, median_low
from typing import NamedTuple

import numpy as np

from linecut.align.crew_calls import crew_talk
from linecut.align.matches import Match
from linecut.scene import Fault
from linecut.screenplay import Line
from linecut.speech.transcript import Frames, Transcript, to_span
from linecut.speech.voice_prints import (
    RAISED,
    VoiceComparer,
    VoicePrint,
    by_effort,
    pooled,
    pooled_without,
    voice_print,
)

# Evidence that a take holds the actor, as log odds.
_ON_SCREEN, _FROM_LIPS = 1.5, (-5.0, 2.5)
_ALONE = 2.5  # no picture, and nobody else's lines: a booth or a wild track
_PER_DECIBEL, _MOST_FROM_LEVEL = 1 / 6, 1.5  # of clarity, against the character's clearest take
_PER_LOG_FRAME = 0.25
_LIKE_THE_CREW = ((1.0, 5.0), (0.0, -2.5))  # by the log odds of being the crew's voice
_BETTER = 1.0  # by which the best take must lead another, to overrule it

# Log odds of another voice at which it is called one. Set on the real tuning scenes and on generated ones.
_FOR_A_TAKE = 2.0  # a character's lines in one take, where another take has better evidence
_WHERE_EXPECTED = 0.0  # the same, for a voice-over or beside a booth recording
_FOR_A_RIVAL = 4.0  # a take, a line or a phrase, against a known voice
_BY_THE_VOICE_ALONE = 6.5  # against any voice, and with no other evidence

_ONE_PERSON, _SURELY = 2.0, 5.0  # log odds at which two prints are taken for one voice
_BY_MISFIT = ((1.0, 11.0), (-2.0, 3.0))  # log odds of two voices, by how much worse a print fits another than itself
_STANDS_OUT = 2.5  # times the misfit of the actor's other lines
_TELLING = 40  # voiced frames; a shorter line is judged only with the rest of its take
_COMPARED, _SAMPLED = 4, 20  # other performances of a line, and of any of the character's
_FELLOW_ACTOR = -2.0  # log odds that a line is read by another of the cast, against by one of the crew


@dataclass(frozen=True, eq=False)
class Performance:
    """A match with what is known of who performs it."""

    take: str
    transcript: Transcript
    match: Match
    line: Line
    clarity: float  # dB above the room
    filmed: bool
    lips: float | None  # log odds that the speaker's lips say it; None if their face is not seen

    @property
    def seen(self) -> float:
        """The picture's evidence that the actor says it."""
        return 0 if self.lips is None else _ON_SCREEN + float(np.clip(self.lips, *_FROM_LIPS))

    @cached_property
    def voice(self) -> VoicePrint | None:
        return voice_print(self.transcript.signal, self.match.frames)


@dataclass(frozen=True, eq=False)
class _Part:
    """One character's lines in one take."""

    performances: list[Performance]
    alone: bool

    @cached_property
    def prints(self) -> list[VoicePrint]:
        return [each.voice for each in self.performances if each.voice]

    @cached_property
    def voice(self) -> VoicePrint:
        return pooled(self.prints)

    @cached_property
    def seen(self) -> float:
        """The evidence that the actor is the one who speaks, from the picture or from being alone."""
        shown = [each.seen for each in self.performances if each.lips is not None]
        return mean(shown or [0.0]) + _ALONE * self.alone

    @cached_property
    def clarity(self) -> float:
        return mean(each.clarity for each in self.performances)


class _Rival(NamedTuple):
    """A known voice that may say a character's line."""

    voice: VoicePrint
    prior: float


def other_voices(performances: Sequence[Performance]) -> dict[Performance, list[Fault]]:
    """Find the performances, and the phrases in them, that are not in their character's voice."""
    takes: dict[str, list[Performance]] = defaultdict(list)
    for each in performances:
        takes[each.take].append(each)
    parts: dict[str, list[_Part]] = defaultdict(list)
    slates: list[VoicePrint] = []
    for own in takes.values():
        speakers, transcript = dict.fromkeys(each.line.speaker for each in own), own[0].transcript
        alone = len(speakers) == 1 and not any(each.filmed for each in own)
        for speaker in speakers:
            if (part := _Part([each for each in own if each.line.speaker == speaker], alone)).prints:
                parts[speaker].append(part)
        if not alone:  # in a booth the actor may say the slate
            played = own[0].match.frames[0], own[-1].match.frames[1]
            slates += filter(None, (voice_print(transcript.signal, talk) for talk in crew_talk(transcript, played)))
    return dict(_VoiceCheck(parts, slates).faults()) if parts else {}


class _VoiceCheck:
    def __init__(self, parts: Mapping[str, Sequence[_Part]], slates: Sequence[VoicePrint]) -> None:
        self._parts = parts
        self._usual_misfits: dict[str, float] = {}
        self._comparer = VoiceComparer(part.prints for own in parts.values() for part in own)
        self._crew = pooled(slates, takes=1 + len(slates) // 4) if slates else None
        self._evidence = {
            part: part.seen + float(np.interp(self._like_the_crew(part.voice), *_LIKE_THE_CREW))
            for own in parts.values()
            for part in own
        }
        self._trusted = {speaker: self._trusted_among(own) for speaker, own in parts.items()}
        self._voices = {name: pooled([each.voice for each in own], len(own)) for name, own in self._trusted.items()}
        self._learnt_from = {each for own in self._trusted.values() for part in own for each in part.performances}

    def faults(self) -> Iterator[tuple[Performance, list[Fault]]]:
        for speaker, parts in self._parts.items():
            voice, trusted, rivals = self._voices[speaker], self._trusted[speaker], self._rivals_of(speaker)
            absent = not any(part.seen > 0 for part in parts) and self._like_the_crew(voice) > _SURELY
            for part in parts:
                read_in = part not in trusted and self._is_read_in(part, trusted, rivals)
                for each in part.performances:
                    own = read_in and each.voice and self._comparer.same(each.voice, voice) > _SURELY
                    if (read_in and not own) or (absent and each.line.off_screen and part in trusted):
                        yield each, [_throughout(each)]
                    elif faults := self._judge(each, trusted, rivals):
                        yield each, faults

    def _rivals_of(self, speaker: str) -> list[_Rival]:
        cast = [_Rival(each, _FELLOW_ACTOR) for name, each in self._voices.items() if name != speaker]
        known = [*cast, _Rival(self._crew, 0)] if self._crew else cast
        # An actor may call "action", or play two parts.
        return [each for each in known if self._comparer.same(each.voice, self._voices[speaker]) < _SURELY]

    def _trusted_among(self, parts: Sequence[_Part]) -> list[_Part]:
        """Pick the takes that a character's voice is learnt from: the best, then others that agree with it."""
        clearest = max(part.clarity for part in parts)

        def worth(part: _Part) -> float:
            fainter = min((clearest - part.clarity) * _PER_DECIBEL, _MOST_FROM_LEVEL)
            return self._evidence[part] - fainter + _PER_LOG_FRAME * np.log(part.voice.frames)

        best, *others = sorted(parts, key=worth, reverse=True)
        trusted = [best]
        for part in others:
            if self._evidence[part] >= _ON_SCREEN or self._unlike(part, trusted) < -_ONE_PERSON:
                trusted.append(part)
        return trusted

    def _is_read_in(self, part: _Part, trusted: Sequence[_Part], rivals: Sequence[_Rival]) -> bool:
        """Test whether a character's lines in one take are, on the whole, someone else's."""
        best, voice = trusted[0], pooled([each.voice for each in trusted])
        unlike = self._unlike(part, trusted) - by_effort(part.voice, voice)
        if self._evidence[best] - self._evidence[part] < _BETTER:
            # A shout is louder too, so the level alone needs more from the voice.
            return best.clarity - part.clarity >= _BETTER / _PER_DECIBEL and unlike > _BY_THE_VOICE_ALONE
        expected = best.alone or all(each.line.off_screen for each in part.performances)
        lead = self._lead(part.voice, voice, rivals)
        return unlike > (_WHERE_EXPECTED if expected else _FOR_A_TAKE) or lead > _FOR_A_RIVAL

    def _judge(self, each: Performance, trusted: Sequence[_Part], rivals: Sequence[_Rival]) -> list[Fault]:
        """Judge one performance, as a whole and phrase by phrase."""
        if not each.voice or each.voice.frames < _TELLING:
            return []
        usual = self._voices[each.line.speaker]
        if not (voice := pooled_without(usual, each.voice) if each in self._learnt_from else usual):
            return []
        spans = _phrases(each)
        spans = spans if len(spans) > 1 else []  # a line in one phrase is judged only as a whole
        phrases = {span: own for span in spans if (own := voice_print(each.transcript.signal, span))}
        leads = {span: self._lead(own, voice, rivals) - max(each.seen, 0) / 2 for span, own in phrases.items()}
        strange = [
            span
            for span, own in phrases.items()
            if len(phrases) > 1 and (leads[span] > _FOR_A_RIVAL or self._is_crews(each, span, own, voice, trusted))
        ]
        partly_own = len(phrases) > 1 and any(
            lead < -_FOR_A_RIVAL / 2 for span, lead in leads.items() if span not in strange
        )
        if not partly_own and (
            self._lead(each.voice, voice, rivals) - each.seen > _FOR_A_RIVAL
            or self._is_crews(each, each.match.frames, each.voice, voice, trusted)
        ):
            return [_throughout(each)]
        unlike = -self._comparer.same(each.voice, voice) - by_effort(each.voice, voice) - each.seen
        if unlike > 0:  # or the misfit, which is dearer, could not decide it
            unlike += float(np.interp(self._misfit(each, each.match.frames, each.voice, trusted), *_BY_MISFIT))
        if unlike > _BY_THE_VOICE_ALONE:
            return [_throughout(each)]
        return [fault for span in strange if (fault := _in_phrase(each, span))]

    def _is_crews(
        self, each: Performance, span: Frames, heard: VoicePrint, voice: VoicePrint, trusted: Sequence[_Part]
    ) -> bool:
        """Test for a voice much like the actor's, which is as near to the crew's and says the words as no take does.

        A slate has too few different words for `_lead` to know such a voice by.
        """
        nearer = self._like_the_crew(heard) - self._comparer.same(heard, voice) - each.seen / 2
        if not self._crew or nearer <= -_ONE_PERSON / 2 or heard.pitch - voice.pitch > RAISED:
            return False
        return self._misfit(each, span, heard, trusted) > _STANDS_OUT * (1 + self._usual_misfit(each.line.speaker))

    def _usual_misfit(self, speaker: str) -> float:
        if speaker not in self._usual_misfits:
            trusted = self._trusted[speaker]
            own = ((each, each.voice) for part in trusted for each in part.performances if each.voice)
            misfits = [self._misfit(each, each.match.frames, voice, trusted) for each, voice in islice(own, _SAMPLED)]
            self._usual_misfits[speaker] = median_low(misfits)
        return self._usual_misfits[speaker]

    def _misfit(self, each: Performance, span: Frames, heard: VoicePrint, trusted: Sequence[_Part]) -> float:
        """Measure how unlike a span of a performance is to the same words in the others. It is 0 if there are none."""
        written = _written_in(each, span)
        others = [other for part in trusted for other in part.performances if other.match.line == each.match.line]
        again = []
        for other in [other for other in others if other is not each][:_COMPARED]:
            words = [word for word in other.match.words if word.written in written]
            if words and (own := voice_print(other.transcript.signal, (words[0].start, words[-1].end))):
                again.append(own)
        return self._comparer.misfit(heard, pooled(again)) if again else 0

    def _unlike(self, part: _Part, others: Sequence[_Part]) -> float:
        """Give the log odds that a take has another voice than some others. The lines that they share tell most."""
        theirs = [(each.match.line, each.voice) for other in others for each in other.performances if each.voice]
        ours = [(each.match.line, each.voice) for each in part.performances if each.voice]
        shared = {line for line, _ in theirs} & {line for line, _ in ours}
        a, b = ([voice for line, voice in own if line in shared] for own in (ours, theirs))
        if 2 * sum(voice.frames for voice in a) < part.voice.frames:
            return -self._comparer.same(part.voice, pooled([each.voice for each in others], len(others)))
        heard, voice = pooled(a), pooled(b, len(others))
        detail = float(np.interp(self._comparer.misfit(heard, voice), *_BY_MISFIT))
        return detail - self._comparer.same(heard, voice, same_words=True)

    def _lead(self, heard: VoicePrint, voice: VoicePrint, rivals: Sequence[_Rival]) -> float:
        """Give the log odds that the likeliest rival is heard, and not the voice."""
        fit = self._comparer.fit
        # An unusual delivery is nearer to many a voice than to its own, without being like any.
        alike = [each for each in rivals if self._comparer.same(heard, each.voice) + each.prior > 0]
        if not alike:
            return -np.inf
        best = max(fit(heard, each.voice) + each.prior for each in alike)
        return best - fit(heard, voice) - by_effort(heard, voice)

    def _like_the_crew(self, voice: VoicePrint) -> float:
        return self._comparer.same(voice, self._crew) if self._crew else 0


def _phrases(each: Performance) -> list[Frames]:
    start, end = each.match.frames
    phrases = each.transcript.phrases
    during = phrases[bisect_right(phrases, start, key=itemgetter(1)) : bisect_left(phrases, end, key=itemgetter(0))]
    return [(max(a, start), min(b, end)) for a, b in during]


def _throughout(each: Performance) -> Fault:
    return Fault("other voice", (0, len(each.line.words)), *to_span(each.match.frames))


def _in_phrase(each: Performance, phrase: Frames) -> Fault | None:
    """Make the fault for a phrase in another voice, unless it is left out already."""
    span = to_span(phrase)
    if any(
        fault.kind != "skipped" and fault.start < span.end and span.start < fault.end for fault in each.match.faults
    ):
        return None
    if written := _written_in(each, phrase):
        return Fault("other voice", (min(written), max(written) + 1), *span)
    place = max(_written_in(each, (0, phrase[0])), default=-1) + 1
    return Fault("prompted", (place, place), *span)


def _written_in(each: Performance, span: Frames) -> set[int]:
    """Give the indices of the written words that are said in a span."""
    inside = (word for word in each.match.words if span[0] <= (word.start + word.end) // 2 < span[1])
    return {word.written for word in inside if word.written is not None}
