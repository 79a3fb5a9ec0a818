"""The Scene: all that analysis found, and all that cutting may know.

Moments are whole samples on their take's clock. Positions are shares of the upright frame, from its top left.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from linecut.footage import Media, Microphone, Source, Take
from linecut.screenplay import Line, quoted
from linecut.timecode import Span

SIZE_NAMES = {1: "EWS", 2: "WS", 3: "MWS", 4: "MS", 5: "MCU", 6: "CU", 7: "ECU"}

Framing = Literal["empty", "single", "over-the-shoulder", "group"]

FaultKind = Literal[
    "skipped",  # written words are not said
    "doubled",  # they are said again; the span is the go to leave out
    "other voice",  # someone else says them
    "prompted",  # "Line?", a prompt or other talk lies inside the reading; the span is what to leave out
    "no pause",  # an edge lies in running speech; the span is that speech, outside the reading
]


@dataclass(frozen=True)
class Face:
    person: str  # the same in every take
    character: str | None  # None without evidence of who it is
    x: float
    y: float
    height: float  # brow to chin
    yaw: float = 0.0  # degrees; positive looks towards the right of the frame
    tilt: float = 0.0  # degrees; positive looks up
    roll: float = 0.0  # degrees clockwise


@dataclass(frozen=True)
class Spot:
    """Where a face once was, in a file that is known by its content. It finds the person again after new analysis."""

    fingerprint: str
    time: float  # seconds in the file
    x: float  # in frame heights
    y: float


@dataclass(frozen=True)
class Appearance:
    """One person in one camera file, for as long as they could be followed."""

    at: Spot  # a clear view of the face
    height: float  # brow to chin, there
    start: float  # seconds in the file of the first and the last sighting
    end: float


@dataclass(frozen=True)
class Person:
    """The faces that are taken for one person, across the takes."""

    id: str  # as in Face.person; new analysis may change it
    character: str | None
    appearances: tuple[Appearance, ...]
    likely: str | None = None  # for someone unnamed, the character that the evidence leans to
    nobody: bool = False  # the editor has said that they are nobody in the script


@dataclass(frozen=True)
class FaceName:
    """The name that the editor gave to the face at a spot."""

    at: Spot
    character: str | None  # None for nobody in the script
    split: bool = False  # the face is someone other than `character`, and is joined to no other by appearance
    draft: str | None = None  # the id of the script's draft in which it was given, once it is saved


@dataclass(frozen=True)
class Moment:
    """The picture at one edge of a reading, for matching across a cut."""

    faces: tuple[Face, ...] = ()
    movement: tuple[float, float] = (0.0, 0.0)  # of the largest face, right and down, in face heights a second


@dataclass(frozen=True)
class View:
    """What one camera sees during a reading."""

    faces: tuple[Face, ...] = ()  # largest first
    size: int | None = None  # a key of SIZE_NAMES
    framing: Framing = "empty"
    opening: Moment = Moment()
    closing: Moment = Moment()
    expressiveness: float = 0.0  # 0 to 1
    softness: float = 0.0  # 0 is in focus, 1 far out
    shake: float = 0.0  # 0 is steady, 1 unusable
    closeness: float = 0.0  # what `size` was read from: about the height of the subject's face
    scanned: bool = True  # False while its picture has not been looked at, so that nothing else here is known

    @property
    def visible(self) -> frozenset[str]:
        return frozenset(face.character for face in self.faces if face.character)


@dataclass(frozen=True)
class Delivery:
    """How a reading sounds."""

    volume: float = 0.0  # RMS of the speech; full scale is 1
    loudness: float = -23.0  # LUFS, for matching levels
    clarity: float = 30.0  # dB above the take's room tone
    pitch: float = 0.0  # semitones above this character's usual
    energy: float = 0.5  # vocal effort from 0 to 1; this character's usual is 0.5
    rate: float = 0.0  # words a second
    faithfulness: float = 1.0  # 1 is word for word
    clipping: float = 0.0  # 0 is clean, 1 badly distorted


@dataclass(frozen=True)
class Sentiment:
    """What a line's words convey."""

    positive: float
    intensity: float

    @property
    def negative(self) -> float:
        return 1 - self.positive


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    written: int | None = None  # index into Line.words; None for a word that the script lacks


@dataclass(frozen=True)
class Fault:
    """One way in which a reading is not its line, said once and cleanly by its speaker."""

    kind: FaultKind
    words: tuple[int, int]  # the half-open range of Line.words; empty, at its place, if it touches none of them
    start: int  # the sound that it touches; for skipped words, the pause in which they belong
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def describe(self, line: Line) -> str:
        """Say what is wrong, as a doubt."""
        words = line.words[slice(*self.words)]
        what = "the line" if len(words) == len(line.words) else quoted(words)
        return {
            "skipped": f"{what} is skipped",
            "doubled": f"{what} is said twice",
            "other voice": f"{what} is not in {line.speaker}'s voice",
            "prompted": "it is interrupted by a prompt or other talk",
            "no pause": f"it {'ends' if self.words[0] else 'starts'} in running speech",
        }[self.kind]


@dataclass(frozen=True)
class Reading:
    """One performance of a line, as one camera saw it. Cameras that rolled together each have their own."""

    id: str
    line: int  # index into Scene.lines
    take: Take
    camera: Source | None  # None for a wild line
    start: int  # the edges of the speech itself
    end: int
    words: tuple[Word, ...] = ()  # as spoken, added words included
    complete: bool = True  # False for a false start
    confidence: float = 1.0
    doubts: tuple[str, ...] = ()  # why an editor should check it
    view: View = View()
    delivery: Delivery = Delivery()
    intensity: float | None = None  # of text and performance together, from 0 to 1
    labels: Mapping[str, float] = field(default_factory=dict)  # the user's own
    faults: tuple[Fault, ...] = ()  # in order of time; the doubts describe them
    comment: str = ""  # the editor's

    @property
    def remarks(self) -> tuple[str, ...]:
        """What people have written about it: the log's note on its take, and the editor's comment."""
        written = ("Log", self.take.slate_for(self.camera).note), ("Comment", self.comment)
        return tuple(f"{kind}: {text}" for kind, text in written if text)

    @property
    def said_as_written(self) -> bool:
        """Whether its speaker says all of the line once, though other talk may touch its edges."""
        return self.complete and all(fault.kind == "no pause" for fault in self.faults)

    @property
    def whole(self) -> bool:
        """Whether it is the line, said once and cleanly by its speaker."""
        return self.complete and not self.faults

    @property
    def span(self) -> Span:
        """The speech, in samples on its take's clock."""
        return Span(self.start, self.end)


def source_of(reading: Reading) -> Source:
    """Give the file that a reading is known by: its camera's or, for a wild line, its sound's."""
    return reading.camera or reading.take.microphones[0].source


@dataclass(frozen=True)
class Surroundings:
    """What a take's sound holds besides its readings."""

    chatter: tuple[Span, ...] = ()  # slates, claps, crew talk and all other speech that is no reading: never heard
    room_tone: tuple[Span, ...] = ()  # the quiet stretches, longest first
    tone_loudness: float = -70.0  # LUFS
    asides: tuple[Word, ...] = ()  # what is said in the chatter, phrase by phrase: ad-libs are found here
    sounds: tuple[Span, ...] = ()  # sobs, laughs, doors and the like while the scene plays: no talk, and no chatter


@dataclass(frozen=True)
class CutawaySound:
    """What was recorded with a wordless shot, on its camera's clock."""

    microphone: Microphone
    clear: Span  # the longest stretch in which nobody talks
    effect: Span | None = None  # the loudest thing that happens in it, such as a key put down


@dataclass(frozen=True)
class TakesIn:
    """How far an unfinished analysis has come."""

    done: int
    total: int  # of the job's takes that have sound, in any scene

    def __str__(self) -> str:
        return f"{self.done} of {self.total} take{'s' * (self.total != 1)}"


@dataclass(frozen=True)
class Scene:
    """A scene's lines, its takes, and every reading of each line, as analysis found them."""

    heading: str
    lines: tuple[Line, ...]
    takes: tuple[Take, ...]  # cutaways included
    readings: tuple[Reading, ...]  # by line, then take, then time
    sentiments: tuple[Sentiment | None, ...]  # one for each line; None in a language that cannot be read
    surroundings: Mapping[str, Surroundings] = field(default_factory=dict)  # by take id
    number: str | None = None
    closing_action: str = ""
    notes: tuple[str, ...] = ()  # what the user should know about the analysis
    cast: tuple[str, ...] = ()  # everyone who speaks anywhere in the script
    cutaway_views: Mapping[str, View] = field(default_factory=dict)  # by fingerprint
    people: tuple[Person, ...] = ()
    omitted: tuple[Line, ...] = ()  # those that the editor has left out, which are not in `lines`
    other_scenes: tuple[tuple[Line, ...], ...] = ()  # the lines of the rest of the script, analysed or not
    job_files: frozenset[str] = frozenset()  # fingerprints of the files of all the job's takes, in any scene
    cutaway_sounds: Mapping[str, CutawaySound] = field(default_factory=dict)  # by the camera file's fingerprint
    provisional: TakesIn | None = None  # set where analysis handed it over before it had finished

    @property
    def title(self) -> str:
        """Its number and its heading."""
        return f"{self.number or ''} {self.heading}".strip()

    @property
    def all_lines(self) -> list[Line]:
        """Its lines by number, with the omitted ones."""
        return sorted((*self.lines, *self.omitted), key=lambda line: line.number)

    def line_number(self, index: int) -> int:
        """Give the number that the user knows one of `lines` by."""
        return self.lines[index].number or index + 1

    @property
    def characters(self) -> tuple[str, ...]:
        """Those who speak in this scene, in order of their first lines."""
        return tuple(dict.fromkeys(line.speaker for line in self.lines))


def footage_of(scenes: Iterable[Scene]) -> list[Media]:
    """List the files of the scenes' takes, for `read_timeline(known=)`."""
    sources = (source for scene in scenes for take in scene.takes for source in take.sources)
    return list({source.media.path: source.media for source in sources}.values())
