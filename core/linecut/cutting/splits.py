"""Where each picture cut falls: between the lines, or rolled into one of them as a J or an L."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from linecut.cutting.clock import Frames
from linecut.cutting.performances import LONGEST_PAUSE, may_show
from linecut.cutting.phrases import nearest_break
from linecut.cutting.segments import Segment
from linecut.idioms.styles import Style
from linecut.timecode import SECOND

Kind = Literal["straight", "J", "L"]
KINDS: tuple[Kind, ...] = get_args(Kind)

LEAST_ROLL, USUAL_ROLL, MOST_ROLL = 0.21, 0.33, 0.55  # seconds; less than the least reads as a mistake
LANDING = 1.6  # the last phrase of a long speech may play on the listener, up to this long
LONG_SPEECH = 3.5
MOST_UNSEEN = 0.42  # of a line, at its two ends together
INTENSE = 0.65
LEEWAY = 0.1  # either side of the style's share of split edits
COMFORTABLE = 1.4  # times the shortest shot


@dataclass
class Splitter:
    """Decides a scene's cuts in order, since each depends on those before it."""

    style: Style
    overrides: Mapping[str, float]
    rate: float
    made: list[Kind] = field(default_factory=list)
    reaction_cuts: int = 0  # cuts to and from reactions
    long_l_cuts: int = 0  # L cuts that play a whole phrase on the listener
    notes: list[str] = field(default_factory=list)
    _splits: int = 0  # among those made

    def cut(self, a: Segment, b: Segment, began: int, ends: int) -> int:
        """Choose the frame of the cut from `a`, whose shot began at `began`, to `b`, whose shot lasts until `ends`."""
        if b.after_insert:
            return b.cut
        allowed = _allowed_frames(a, b)
        if b.line.id in self.overrides:
            return self._override(a, b, allowed.inside(Frames(began + 1, ends - 1)))
        # A roll may take from a shot only what it can well spare, and must help one that is too short.
        shortest, to_spare = (
            self._frames(self.style.shortest_shot),
            self._frames(self.style.shortest_shot * COMFORTABLE),
        )
        outgoing = min(max(b.cut - began, shortest), to_spare * (2 if (a.view.size or 4) <= 3 else 1))
        roomy = allowed.inside(Frames(began + outgoing, ends - min(max(ends - b.cut, shortest), to_spare)))
        between = allowed.inside(Frames(min(a.core.end, b.cut), max(b.core.start, b.cut)))
        places = {"straight": between.inside(roomy)}
        hidden = b.continues and a.shows_speaker and b.shows_speaker  # a listener will be laid over this cut
        action = b.speech.start - a.speech.end > LONGEST_PAUSE / SECOND * self.rate and (
            a.plays_after or b.plays_before
        )
        share = self.style.split_share
        if self.style.split_edits and share and a.spoken and b.spoken and not hidden and not action:
            rolls = _open(self._rolls(a, b, began, LEAST_ROLL, MOST_UNSEEN), roomy)
            if (
                not rolls and self._split_share() < share - LEEWAY
            ):  # the scene is turning mechanical, so take a tighter chance
                tight = allowed.inside(Frames(began + shortest, ends - shortest))
                rolls = _open(self._rolls(a, b, began, 0.8 * LEAST_ROLL, 0.5), tight)
            places |= rolls
        places = _open(places, allowed)
        open_kinds = [kind for kind in (self._by_preference(a, b) if len(places) > 1 else KINDS) if kind in places]
        kind = open_kinds[0] if open_kinds else "straight"
        if kind != "straight":
            frame = self._on_a_word(kind, a, b, places[kind])
            self.long_l_cuts += a.speech.end - frame > self._frames(MOST_ROLL)
        elif open_kinds:
            frame = _clamp(b.cut, places[kind])
        else:  # one of the two shots must be short, so even them out
            frame = _clamp((began + ends) // 2, between) if between.start <= between.end else b.cut
        self._record(kind)
        return frame

    def _record(self, kind: Kind) -> None:
        self.made.append(kind)
        self._splits += kind != "straight"

    def _frames(self, seconds: float) -> int:
        return round(seconds * self.rate)

    def _override(self, a: Segment, b: Segment, allowed: Frames) -> int:
        seconds = self.overrides[b.line.id]
        wanted = (b.speech.start if seconds > 0 else a.speech.end) + self._frames(seconds) if seconds else b.cut
        frame = _clamp(wanted, allowed) if allowed.start <= allowed.end else b.cut
        if frame != wanted:
            self.notes.append(f"The split at line {b.line_number} goes only as far as the lips and the takes allow.")
        self._record("J" if frame > b.speech.start else "L" if frame < a.speech.end else "straight")
        return frame

    def _rolls(self, a: Segment, b: Segment, began: int, least_roll: float, most_unseen: float) -> dict[str, Frames]:
        """Return the frames on which a J and an L could fall, ends included."""
        least, most = self._frames(least_roll), self._frames(MOST_ROLL)
        long_a, long_b = a.speech.length, b.speech.length
        into_b = min(most, int(most_unseen * long_b))
        lands = (
            long_a >= self._frames(LONG_SPEECH) and not a.listener and self._split_share(1) >= self.style.split_share
        )
        unseen = 0 if a.listener else max(began - a.speech.start, 0)
        into_a = min(self._frames(LANDING) if lands else most, int(most_unseen * long_a) - unseen)
        return {
            "J": Frames(b.speech.start + least, b.speech.start + into_b),
            "L": Frames(a.speech.end - into_a, a.speech.end - least),
        }

    def _split_share(self, unsplit: int = 0) -> float:
        """Return the share of short split edits among the cuts so far, the reactions' cuts and `unsplit` more."""
        return (self._splits - self.long_l_cuts) / (len(self.made) + self.reaction_cuts + unsplit or 1)

    def _by_preference(self, a: Segment, b: Segment) -> list[Kind]:
        pause = (b.speech.start - a.speech.end) / self.rate
        long_a, long_b = a.speech.length / self.rate, b.speech.length / self.rate
        intense_a, intense_b = _is_intense(a), _is_intense(b)
        ending = a.line.text.rstrip("\"'”’ ")
        asks, breaks_off = ending.endswith(("?", "？")), ending.endswith(("-", "—", "–"))
        # Outside its leeway the style's share decides; inside, the lines do.
        share = self.style.split_share
        too_few, too_many = self._split_share(1) < share - LEEWAY / 2, self._split_share() > share + LEEWAY
        preference: dict[Kind, float] = {
            # A quick or long answer pulls the eye after the ear.
            "J": 1
            + 0.4 * (pause < 0.45)
            + 0.8 * breaks_off
            + 0.3 * (long_b > 2.5)
            - 0.7 * intense_b
            - 0.5 * (long_b < 1),
            # A question or a blow is best seen landing.
            "L": 0.9
            + 0.6 * asks
            + 0.6 * intense_a
            + 0.3 * (long_a > 2.5)
            + 0.3 * b.view.expressiveness
            - 0.5 * (long_a < 1),
            # A silence is a cut of its own.
            "straight": 0.5 + 0.5 * min(pause, 2) + bool(b.line.action) + 1.2 * (too_many - too_few),
        }
        if a.in_sync and not b.view.faces:
            preference["L"] -= 1
        for repeat_penalty, kind in zip((0.4, 0.2), reversed(self.made), strict=False):
            preference[kind] -= repeat_penalty
        return sorted(preference, key=preference.__getitem__, reverse=True)

    def _on_a_word(self, kind: Kind, a: Segment, b: Segment, frames: Frames) -> int:
        """Choose a frame between two words, and if possible at the end of a phrase."""
        segment, wanted = (b, b.speech.start) if kind == "J" else (a, a.speech.end)
        assert segment.spoken
        roll = USUAL_ROLL * self.rate * (1 if kind == "J" else -1)
        aim, least, most = map(segment.voice.sample, (wanted + roll, *frames))
        moment = nearest_break(segment.spoken.breaks, aim, least, most, pull=2 * SECOND)
        return _clamp(round(segment.voice.frame(moment)), frames)


def _allowed_frames(a: Segment, b: Segment) -> Frames:
    """Return the frames, ends included, on which a cut leaves every visible speaker's lips in sync."""
    if not a.camera or not b.camera:
        return Frames(b.cut, b.cut)
    one_performance = b.runs_on and b.in_sync and a.chosen and any(each is a.seen for each in a.chosen.readings)
    early = a.speech.start if one_performance or not _shows(b, a) else min(a.core.end, b.cut)
    late = b.speech.end if one_performance or not _shows(a, b) else max(b.core.start, b.cut)
    return Frames(max(early, b.reach.start), min(late, a.reach.end))


def _open(places: dict[str, Frames], within: Frames) -> dict[str, Frames]:
    return {kind: own for kind, frames in places.items() if (own := frames.inside(within)).start <= own.end}


def _is_intense(segment: Segment) -> bool:
    return bool(segment.heard and (segment.heard.intensity or 0) > INTENSE)


def _shows(picture: Segment, speaking: Segment) -> bool:
    if speaking.chosen and len(speaking.chosen.group) > 1:
        return True  # another voice overlaps this one, and its owner may be in the picture
    return picture.seen is not None and may_show(picture.view, speaking.line.speaker)


def _clamp(frame: int, frames: Frames) -> int:
    return min(max(frame, frames.start), frames.end)
