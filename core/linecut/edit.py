"""The Edit: a timeline that every export translates and none decides.

Record times and lengths are whole frames at the timeline's rate, counted from its first frame. Source times are exact
seconds from a file's start. Timecode is added only when writing out.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeVar

from linecut.footage import Media, Source
from linecut.scene import Reading, Word
from linecut.screenplay import Line
from linecut.timecode import Timecode, seconds_to_samples

Colour = Literal["blue", "cyan", "green", "yellow", "red", "pink", "purple"]
NORMAL_SPEED = Fraction(1)

_Value = TypeVar("_Value", bound="Marker | Event | PlacedLine | Reading")


def altered(value: _Value, **changes: Any) -> _Value:
    """Do as `dataclasses.replace`, but faster, for values that a change to a cut copies by the hundred."""
    copy = object.__new__(type(value))
    vars(copy).update(vars(value), **changes)
    return copy


@dataclass(frozen=True)
class Format:
    rate: Fraction
    width: int
    height: int
    drop_frame: bool = False
    start: str = "01:00:00:00"

    @property
    def start_timecode(self) -> Timecode:
        return Timecode.parse(self.start, self.rate, drop_frame=self.drop_frame)


@dataclass(frozen=True)
class Marker:
    frame: int  # on the timeline, also for a marker on an event
    name: str
    note: str = ""
    colour: Colour = "blue"
    length: int = 0


@dataclass(frozen=True)
class Native:
    """An editor's effect or title that linecut does not understand, as its timeline file spelled it."""

    format: str  # that file's extension: no other format can be given it
    name: str
    text: str
    sets_level: bool = False  # it stands in for the event's gain


@dataclass(frozen=True)
class Dissolve:
    """The frames on each side of a cut in which both events play, each running on past its own edge."""

    before: int
    after: int

    @property
    def length(self) -> int:
        return self.before + self.after


@dataclass(frozen=True, kw_only=True)
class Event:
    """A piece of a file on a track. Events on one track never overlap, and none runs outside its file."""

    media: Media
    source_in: Fraction
    record_in: int
    length: int
    track: int = 0
    enabled: bool = True  # False for alternates and muted channels
    link: int | None = None  # events with one number move together; they are in sync
    markers: tuple[Marker, ...] = ()
    native: tuple[Native, ...] = ()
    speed: Fraction = NORMAL_SPEED  # 0 holds a frame; below that it plays backwards, from just before `source_in`
    fade_in: int = 0  # in frames, inside the event; at equal power for sound
    fade_out: int = 0
    dissolve: Dissolve | None = None  # from the event that ends where this one starts, on its track

    @property
    def record_out(self) -> int:
        return self.record_in + self.length

    @property
    def retimed(self) -> bool:
        """Whether it plays at another speed than its own."""
        return self.speed is not NORMAL_SPEED and self.speed != 1

    def source_at(self, frame: int, rate: Fraction) -> Fraction:
        """Give the seconds into the file that it has reached at a frame of a timeline of that rate."""
        if frame == self.record_in:
            return self.source_in
        return self.source_in + (frame - self.record_in) * self.speed / rate


@dataclass(frozen=True)
class Crop:
    """The part of the upright picture that fills the timeline, in shares of that picture from its top left."""

    frame: int  # from its event's first; the crop moves linearly to the next
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Matte:
    """The shares of the upright picture that are cut away at each edge, where lower tracks show: a host's Crop."""

    left: float = 0.0
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0


def crop_of(camera: Source) -> tuple[Crop, ...]:
    """Give the crop for an event that shows this camera, which may be a punch-in."""
    return (Crop(0, *camera.punch_in.crop),) if camera.punch_in else ()


@dataclass(frozen=True, kw_only=True)
class PictureEvent(Event):
    """Its `source_in` is a whole number of the timeline's frames. The picture is scaled to fit the timeline."""

    crop: tuple[Crop, ...] = ()  # none for the whole picture, one for a fixed crop
    rotation: float = 0.0  # degrees counter-clockwise, about the middle of the whole picture
    matte: Matte | None = None


@dataclass(frozen=True, kw_only=True)
class SoundEvent(Event):
    """Its `source_in` may lie between frames. linecut's own crossfades are fades that overlap on two tracks."""

    channels: tuple[int, ...] = (0,)  # one, centred, or a stereo pair; all events on a track have the same count
    gain_db: float = 0.0


@dataclass(frozen=True)
class PlacedLine:
    """A line of the script in the cut. Both readings are None where no take holds it."""

    line: Line
    record_in: int
    record_out: int
    seen: Reading | None
    heard: Reading | None
    words: tuple[Word, ...] = ()  # in samples from the timeline's start
    kept: bool = False  # the editor's own choice or trim, which a re-cut left alone
    # Frames that the cut to this line rolls into it (J) or, if negative, into the line before (L). None without a cut.
    split: int | None = None
    reacts: bool = False  # the picture leaves for a listener during it
    lifted: frozenset[int] = frozenset()  # indices into Line.words of those that the editor took out on purpose

    def moved(self, frames: int, rate: Fraction) -> "PlacedLine":
        words = moved_words(self.words, _samples_in(frames, rate.numerator, rate.denominator))
        return altered(
            self, record_in=max(self.record_in + frames, 0), record_out=self.record_out + frames, words=words
        )


@lru_cache(maxsize=256)
def _samples_in(frames: int, numerator: int, denominator: int) -> int:
    return seconds_to_samples(Fraction(frames * denominator, numerator))


def moved_words(words: tuple[Word, ...], samples: int) -> tuple[Word, ...]:
    return tuple([Word(word.text, word.start + samples, word.end + samples, word.written) for word in words])


@dataclass(frozen=True)
class Edit:
    """A timeline: picture and sound events, markers, and where each line lies."""

    name: str
    format: Format
    picture: tuple[PictureEvent, ...]  # by track, then time
    sound: tuple[SoundEvent, ...]
    sound_tracks: tuple[str, ...] = ()  # their names
    markers: tuple[Marker, ...] = ()
    lines: tuple[PlacedLine, ...] = ()  # every line of the scene, in order
    notes: tuple[str, ...] = ()  # what the user should know about this cut
    titles: tuple[PictureEvent, ...] = ()  # an editor's, on the picture tracks: no file, and one `native` each
    picture_tracks: tuple[str, ...] = ()  # their names, where they have any
    sections: tuple[tuple[int, str], ...] = ()  # the first frame and the name of each Edit that it was joined from

    def name_at(self, frame: int) -> str:
        """Give the name of the section that a frame is in, or else the timeline's."""
        return next((name for start, name in reversed(self.sections) if start <= frame), self.name)

    @cached_property
    def length(self) -> int:
        """The number of frames up to the end of the last event or line."""
        kinds = self.picture, self.sound, self.lines, self.titles
        return max((part.record_out for parts in kinds for part in parts), default=0)

    @property
    def missing(self) -> tuple[int, ...]:
        """Indices into `lines` of those that no take holds."""
        return tuple(index for index, placed in enumerate(self.lines) if placed.heard is None)

    def line_number(self, index: int) -> int:
        """Give the number that the user knows one of `lines` by."""
        return self.lines[index].line.number or index + 1
