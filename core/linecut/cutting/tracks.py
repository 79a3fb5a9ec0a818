"""Sound events, sorted onto tracks where none overlaps another."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from linecut.cutting.clock import FRAME_TOLERANCE, Clock
from linecut.edit import SoundEvent
from linecut.footage import Microphone, Take
from linecut.timecode import SECOND

DIALOGUE, EFFECT, TONE, MUTED, ALTERNATE = range(5)  # the order of the tracks
ROOM_TONE = "Room tone"  # how the names of its tracks begin, and of the files that are made of it
INSERTS = "Inserts"  # how the names of the tracks of their own sound begin


@dataclass(slots=True)
class Part:
    """A stretch of one microphone on the timeline."""

    microphone: Microphone
    clock: Clock
    start: int
    end: int
    gain_db: float = 0.0
    fade_in: int = 0
    fade_out: int = 0
    link: int | None = None


@dataclass
class Tracks:
    exact_rate: Fraction
    rate: float = field(init=False)
    _lanes: dict[tuple[int, str, int], list[list[tuple[Part, Microphone]]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.rate = float(self.exact_rate)

    def add_dialogue(self, character: str, part: Part, take: Take) -> None:
        """Add a character's dialogue, with the take's other microphones beside it, muted."""
        self._add(DIALOGUE, character, part, part.microphone)
        for number, microphone in enumerate(take.microphones, 1):
            if microphone is not part.microphone:
                self._add(MUTED, microphone.name or f"Microphone {number}", part, microphone)

    def add_effect(self, part: Part, *, muted: bool) -> None:
        self._add(MUTED if muted else EFFECT, INSERTS, part, part.microphone)

    def add_tone(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self._add(TONE, ROOM_TONE, part, part.microphone)

    def add_alternate(self, rank: int, part: Part) -> None:
        self._add(ALTERNATE, f"Alternate {rank}", part, part.microphone)

    def _add(self, group: int, name: str, part: Part, microphone: Microphone) -> None:
        lanes = self._lanes.setdefault((group, name, len(microphone.channels)), [])
        for lane in lanes:
            if lane[-1][0].end <= part.start:
                break
        else:
            lanes.append(lane := [])
        lane.append((part, microphone))

    def finish(self) -> tuple[tuple[SoundEvent, ...], tuple[str, ...]]:
        """Return the events, by track and then time, and the tracks' names."""
        events: list[SoundEvent] = []
        names: list[str] = []
        titles: list[str] = []
        for (group, title, _), lanes in sorted(self._lanes.items(), key=lambda item: item[0][0]):
            for lane in lanes:
                made = [self._event(*each, len(names), group <= TONE) for each in lane]
                if any(made):
                    events += filter(None, made)
                    names.append(lettered(title, titles.count(title)))
                    titles.append(title)
        return tuple(events), tuple(names)

    def _event(self, part: Part, microphone: Microphone, track: int, enabled: bool) -> SoundEvent | None:
        """Make a part's event, trimmed to its file. It is synced at its middle, which halves any drift within it."""
        middle, media = (part.start + part.end) / 2, microphone.source.media
        ahead = Clock.of(microphone.source, self.rate).frame(part.clock.sample(middle)) - middle
        start = max(part.start, math.ceil(-ahead - FRAME_TOLERANCE))
        end = min(part.end, math.floor(microphone.source.timing[2] * self.rate - ahead + FRAME_TOLERANCE))
        if end <= start:
            return None
        if abs(ahead - round(ahead)) < FRAME_TOLERANCE:
            source_in = Fraction((start + round(ahead)) * self.exact_rate.denominator, self.exact_rate.numerator)
        else:
            source_in = Fraction(math.floor((start + ahead) / self.rate * SECOND + FRAME_TOLERANCE), SECOND)
        fade_in = min(part.fade_in, end - start)
        return SoundEvent(
            media=media,
            source_in=source_in,
            record_in=start,
            length=end - start,
            track=track,
            enabled=enabled,
            link=part.link,
            channels=microphone.channels,
            gain_db=round(part.gain_db, 2),
            fade_in=fade_in,
            fade_out=min(part.fade_out, end - start - fade_in),
        )


def lettered(title: str, earlier: int) -> str:
    return f"{title} {'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[earlier % 26]}" if earlier else title
