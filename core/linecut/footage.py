"""Files as they came off the cards, and the takes that they form."""

from dataclasses import dataclass, field, replace
from datetime import date
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from linecut.timecode import SECOND, Span, Timecode, seconds_to_samples


@dataclass(frozen=True)
class Slate:
    scene: str | None = None
    shot: str | None = None
    take: str | None = None
    circled: bool = False
    no_good: bool = False
    note: str = field(default="", compare=False)  # from a log, such as the script supervisor's

    @property
    def setup(self) -> str:
        """Its scene and shot, as 12A or 12/3."""
        scene, shot = self.scene or "", self.shot or ""
        return scene + shot if scene.isdigit() and shot.isalpha() else "/".join(filter(None, (scene, shot)))

    @property
    def name(self) -> str:
        """Such as "12A take 3"; empty without both."""
        return f"{self.setup} take {self.take.lstrip('0') or '0'}" if self.setup and self.take else ""


_BLANK = Slate()


@dataclass(frozen=True)
class Picture:
    """A file's picture. The size is as stored; `display_size` is as seen."""

    width: int
    height: int
    rate: Fraction  # snapped to a standard rate where it varies
    rotation: int = 0  # degrees counter-clockwise
    pixel_aspect: Fraction = Fraction(1)
    variable_rate: bool = False
    interlaced: bool = False
    off_speed: bool = False  # shot at another rate than it plays, so never in sync with dialogue

    @property
    def display_size(self) -> tuple[int, int]:
        width = round(self.width * self.pixel_aspect)
        return (self.height, width) if self.rotation % 180 else (width, self.height)


@dataclass(frozen=True)
class Media:
    """One camera or recorder file. Its times count from its first frame, or its first sample without a picture."""

    path: Path  # absolute
    fingerprint: str  # names its picture and sound, wherever the file is and whatever its tags
    duration: Fraction  # seconds
    picture: Picture | None = None
    channels: tuple[int, ...] = ()  # how many each sound stream has
    sample_rate: int | None = None
    timecode: Timecode | None = None
    origin: Fraction = Fraction(0)  # seconds from 00:00:00:00 to its start; exact to the sample in a Broadcast WAV
    slate: Slate = Slate()
    track_names: tuple[str, ...] = ()
    proxy: Path | None = None  # decoded in place of `path`, which exports still name
    notes: tuple[str, ...] = ()  # what the user should know about this file
    raw: bool = False  # undecodable: its sound and its facts are the proxy's too
    day: date | None = None  # when it was recorded, by the device's own clock
    package: str | None = None  # shared by the picture and sound files of one OP-Atom MXF clip
    speed: Fraction = Fraction(1)  # at which a host plays it; all its times and rates here are as played
    edition: str = ""  # empty unless it was bleeped, retouched or rotated since it got its fingerprint
    truncated: bool = field(default=False, compare=False)  # it ends before its header says, as while it is copied
    proxy_content: str = field(default="", compare=False)
    # The files, if its device split it into several. `path` is then the first, and `duration` that of them all.
    chapters: tuple["Media", ...] = ()

    @property
    def files(self) -> tuple[tuple[Fraction, "Media"], ...]:
        """Its chapters, or else itself, each with the seconds at which it starts."""
        files = self.chapters or (self,)
        return tuple(zip(accumulate((each.duration for each in files[:-1]), initial=Fraction(0)), files, strict=True))

    def file_at(self, seconds: Fraction) -> tuple[Fraction, "Media"]:
        """Give the one of `files` that holds a moment, or is nearest to it."""
        return next((each for each in reversed(self.files) if each[0] <= seconds), self.files[0])

    @property
    def content(self) -> str:
        """The cache key of what is decoded from it."""
        return self.fingerprint + self.edition

    @property
    def picture_content(self) -> str:
        """The cache key of what is decoded from its picture, which changes with its proxy too."""
        return self.content + self.proxy_content

    @property
    def picture_file(self) -> Path:
        """The file that its picture is decoded from."""
        return self.proxy or self.path

    @property
    def sound_file(self) -> Path:
        """The file that its sound is decoded from: the proxy only where the original cannot be decoded."""
        return self.proxy if self.raw and self.proxy else self.path

    def with_proxy(self, proxy: "Media") -> "Media":
        return replace(self, proxy=proxy.path, proxy_content=proxy.content)

    def without_proxy(self) -> "Media":
        """Give it as read from its original, unless that is raw."""
        if any(file.raw for _, file in self.files):
            return self
        return replace(self, proxy=None, proxy_content="", chapters=tuple(map(Media.without_proxy, self.chapters)))


@dataclass(frozen=True)
class PunchIn:
    """A closer shot, cut out of a wide one."""

    character: str
    crop: tuple[float, float, float, float]  # left, top, width and height, in shares of the upright picture


@dataclass(frozen=True)
class Source:
    """A file on its take's clock."""

    media: Media
    offset: Fraction = Fraction(0)  # seconds into the file when the take's clock reads zero
    drift: Fraction = Fraction(0)  # seconds that the file gains each second
    punch_in: PunchIn | None = None  # which makes it a camera of its own

    @cached_property
    def timing(self) -> tuple[float, float, float]:
        """Its offset, the seconds that it plays in one of its take's, and its duration, as floats."""
        return float(self.offset), 1 + float(self.drift), float(self.media.duration)

    @cached_property
    def extent(self) -> Span:
        """The whole file, on its take's clock."""
        offset, speed, duration = self.timing
        return Span(round(-offset / speed * SECOND), round((duration - offset) / speed * SECOND))

    def file_seconds(self, sample: int) -> Fraction:
        return self.offset + (1 + self.drift) * Fraction(sample, SECOND)

    def file_span(self, span: Span) -> Span:
        """Convert samples on the take's clock to samples from the start of the file."""
        return Span(*(seconds_to_samples(self.file_seconds(edge)) for edge in span))

    def take_sample(self, file_seconds: Fraction) -> int:
        return round((file_seconds - self.offset) / (1 + self.drift) * SECOND)


def same_camera(one: Source | None, two: Source | None) -> bool:
    """Test whether two cameras are equal, without comparing every field of two different files."""
    if one is two or one is None or two is None:
        return one is two
    return one.media.fingerprint == two.media.fingerprint and one == two


@dataclass(frozen=True)
class Microphone:
    """One channel of a file, or a stereo pair."""

    source: Source
    channels: tuple[int, ...]  # from 0, counting on through the file's streams
    name: str = ""
    character: str | None = None  # who wears it
    close: bool = False  # it is one of several that are each nearer to someone than the others are
    nearest_to: tuple[str, ...] = ()  # the characters for whom analysis found it the nearest of those


@dataclass(frozen=True)
class Take:
    """Files that rolled together. Its clock reads zero at the start of the file that `microphones[0]` is in.

    Without a camera it is a wild track. Without a microphone it is a cutaway, on its camera's clock.
    """

    id: str  # the same for the same files, wherever they are
    name: str
    cameras: tuple[Source, ...]
    microphones: tuple[Microphone, ...]  # the first is heard by default; the rest travel linked and muted
    slate: Slate = Slate()
    circles: tuple[tuple[str, bool], ...] = ()  # the editor's verdicts on its files, by fingerprint

    @property
    def sources(self) -> tuple[Source, ...]:
        return *self.cameras, *(microphone.source for microphone in self.microphones)

    @property
    def extent(self) -> Span:
        """The file that its clock is set by, on that clock."""
        return (self.microphones[0].source if self.microphones else self.cameras[0]).extent

    def slate_for(self, camera: Source | None) -> Slate:
        """Return the take's slate, or the camera file's own where one recording ran on over several slates.

        The editor's circle, or its removal, wins over the slate's own verdict.
        """
        judged = self.slate.take or self.slate.circled or self.slate.no_good
        own = camera.media.slate if camera else _BLANK
        slate = self.slate if judged or own == _BLANK else own
        if not self.circles:
            return slate
        verdicts = dict(self.circles)
        files = (camera, *(each.source for each in self.microphones if not each.source.media.picture))
        for source in files if camera else self.sources:
            if source and (circled := verdicts.get(source.media.fingerprint)) is not None:
                return replace(slate, circled=circled, no_good=slate.no_good and not circled)
        return slate

    @property
    def used_microphones(self) -> list[Microphone]:
        """The microphones that the cut may use: the main one, each character's own, and the close ones."""
        return [each for each in self.microphones if each.character or each.close or each is self.microphones[0]]

    def microphone_for(self, character: str) -> Microphone:
        own = (each for each in self.microphones if character == each.character or character in each.nearest_to)
        return next(own, self.microphones[0])
