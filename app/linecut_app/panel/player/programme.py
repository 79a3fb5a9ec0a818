"""An Edit laid out for playing: what is on screen, and which line is spoken, at any frame."""

import math
from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from linecut.edit import Edit, Format, PictureEvent, PlacedLine, SoundEvent, crop_of
from linecut.footage import Source
from linecut.render.blends import blends_of
from linecut.scene import Reading
from linecut.screenplay import Line
from linecut.timecode import SECOND, Timecode
from linecut.timelines.layout import E, beneath_mattes, event_at, source_time, start_timecode, trimmed, visible

HANDLE = SECOND // 4  # of silent picture on either side of an auditioned reading
_WITHOUT_PICTURE = Format(Fraction(25), 1920, 1080)


@dataclass(frozen=True)
class Card:
    """Words in place of a picture. Without any it is black."""

    heading: str = ""
    text: str = ""


class Programme:
    def __init__(self, edit: Edit) -> None:
        self.edit, self.rate, self.length = edit, edit.format.rate, edit.length
        self.shots, self._beneath = visible(edit), beneath_mattes(edit)
        self._starts = [shot.record_in for shot in self.shots]
        self._contents = [
            (shot.media.path, float(shot.source_in), hash((shot.crop, shot.matte, shot.rotation, shot.speed)))
            for shot in self.shots
        ]
        self._blends = blends_of(edit)

    def looks_like(self, other: "Programme") -> bool:
        """Tell whether the same shots start on the same frames."""
        return (self._starts, self._contents, self.length) == (other._starts, other._contents, other.length)

    def clamp(self, frame: int) -> int:
        return max(0, min(frame, self.length - 1))

    def sample_of(self, frame: int) -> int:
        return math.ceil(frame * SECOND / self.rate)

    def frame_of(self, sample: float) -> int:
        return math.floor(int(sample) * self.rate / SECOND)

    def shot_near(self, frame: int) -> int:
        """Return the index of the last shot to have begun, or 0 before them all."""
        return max(0, bisect_right(self._starts, frame) - 1)

    def shot_at(self, frame: int) -> int | None:
        index = self.shot_near(frame)
        return index if self.shots and self._starts[index] <= frame < self.shots[index].record_out else None

    def content(self, shot: int, frame: int) -> Hashable:
        """Return a key that is equal for the same picture, wherever a re-cut moves its shot."""
        others = self.beneath(self.shots[shot], frame), self.blended(frame)
        return self._contents[shot], frame - self._starts[shot], others

    def blended(self, frame: int) -> tuple[PictureEvent | None, float] | None:
        """Return what shows through in a dissolve or a fade, which is None for black, and its share."""
        index = bisect_right(self._blends, frame, key=lambda blend: blend.start) - 1
        if index < 0 or frame >= (blend := self._blends[index]).end:
            return None
        return event_at(blend.others, frame), blend.share_at(frame)

    def beneath(self, shot: PictureEvent, frame: int) -> PictureEvent | None:
        """Return the event that shows round a shot's matte."""
        return event_at(self._beneath, frame) if shot.matte else None

    def source_at(self, frame: int) -> tuple[PictureEvent, Timecode] | None:
        """Return the shot on screen at that frame, and the timecode in its camera's file."""
        if (index := self.shot_at(frame)) is None or not (shot := self.shots[index]).media.picture:
            return None
        start, seconds = (
            start_timecode(shot.media, self.edit.format),
            source_time(shot, frame - shot.record_in, self.rate),
        )
        return shot, replace(start, frame=start.frame + math.floor(seconds * shot.media.picture.rate))

    def line_at(self, frame: int) -> int | None:
        """Return the index of the last line to have begun, or 0 before them all."""
        if not self.edit.lines:
            return None
        return max(0, bisect_right(self.edit.lines, frame, key=lambda placed: placed.record_in) - 1)

    def card_at(self, frame: int) -> Card:
        """Return the card for a frame that no shot covers."""
        index = self.line_at(frame)
        placed = None if index is None else self.edit.lines[index]
        if placed is None or not placed.record_in <= frame < placed.record_out:
            return Card()
        return Card(
            "NO PICTURE" if placed.heard else "NOT IN ANY TAKE", f"{placed.line.speaker}\n{placed.line.text}".strip()
        )

    def next_cut(self, frame: int, direction: int) -> int:
        edges = sorted({0, self.length, *self._starts, *(shot.record_out for shot in self.shots)})
        beyond = [edge for edge in edges[::direction] if (edge - frame) * direction > 0]
        return self.clamp(beyond[0] if beyond else frame)

    def same_place(self, other: "Programme", frame: int) -> int:
        """Map a frame of another cut of the scene to the frame that is as far into the same line in this one."""
        index = other.line_at(frame)
        if index is not None and frame:
            was, lines = other.edit.lines[index], self.edit.lines
            for now, following in zip(lines, [*(each.record_in for each in lines[1:]), self.length], strict=False):
                if now.line.id == was.line.id:
                    moved = now.record_in + round((frame - was.record_in) * self.rate / other.rate)
                    return self.clamp(min(moved, max(now.record_in, following - 1)))
        return self.clamp(frame)


def audition_of(readings: Sequence[Reading], cut: Edit | None) -> Edit:
    """Cut the readings together. Only what lies between a reading's edges is heard, so that they can be judged."""
    seen = next((each.camera.media.picture for each in readings if each.camera), None)
    form = Format(seen.rate, *seen.display_size, start="00:00:00:00") if seen else _WITHOUT_PICTURE
    rate, handle = form.rate, round(HANDLE * form.rate / SECOND)
    picture, sound, lines, position = [], [], [], 0
    for reading in readings:
        line = cut.lines[reading.line].line if cut and reading.line < len(cut.lines) else Line("", "", "")
        start, camera = reading.start, reading.camera
        if camera:  # begin on one of its frames, which is all that a picture can do
            start = camera.take_sample(math.floor(camera.file_seconds(start) * rate) / rate)
        spoken = max(1, math.ceil((reading.end - start) * rate / SECOND))
        end = position + spoken + 2 * handle
        if camera:
            source_in = (round(camera.file_seconds(start) * rate) - handle) / rate
            shot = PictureEvent(
                media=camera.media, source_in=source_in, record_in=position, length=end - position, crop=crop_of(camera)
            )
            picture.append(_within_file(shot, rate))
        microphone = reading.take.microphone_for(line.speaker)
        speech = SoundEvent(
            media=microphone.source.media,
            source_in=microphone.source.file_seconds(start),
            record_in=position + handle,
            length=spoken,
            channels=microphone.channels,
        )
        sound.append(_within_file(speech, rate))
        lines.append(PlacedLine(line, position, end, reading if camera else None, reading))
        position = end
    return Edit(
        "Audition",
        form,
        tuple(each for each in picture if each.length > 0),
        tuple(each for each in sound if each.length > 0),
        lines=tuple(lines),
    )


def preview_of(camera: Source) -> Edit:
    """Lay out the whole of a camera's picture, with no sound."""
    assert camera.media.picture
    form = Format(camera.media.picture.rate, *camera.media.picture.display_size, start="00:00:00:00")
    length = math.floor(camera.media.duration * form.rate)
    return Edit(
        "Preview", form, (PictureEvent(media=camera.media, source_in=Fraction(0), record_in=0, length=length),), ()
    )


def running_time(frames: int, rate: Fraction) -> str:
    """Spell a length as minutes, seconds and frames, such as 01:02:10, with hours only where there are any."""
    return str(Timecode(frames, rate)).removeprefix("00:")


def _within_file(event: E, rate: Fraction) -> E:
    first = event.record_in + math.ceil(-event.source_in * rate)
    return trimmed(event, first, event.record_in + math.floor((event.media.duration - event.source_in) * rate), rate)
