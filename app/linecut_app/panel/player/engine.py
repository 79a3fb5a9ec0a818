"""The transport. Sound is the clock: `poll` gives the picture for the sample that is being heard.

Call it from one thread. No method waits for a file or a device.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from linecut.edit import Edit, Format, PlacedLine
from linecut.render.playback import DisplaySettings
from linecut.scene import Reading
from linecut_app.panel.player.decoders import Decks, Image
from linecut_app.panel.player.programme import Programme, audition_of
from linecut_app.panel.player.sinks import DeviceSink, Sink
from linecut_app.panel.player.soundtrack import Run, Soundtrack

FASTEST = 16
PREROLL = 3  # frames that are decoded before the clock starts
WIDTHS = (320, 480, 640, 960, 1280, 1920)  # few, so that resizing a window seldom rebuilds the scaler and its LUT
_NOTHING = Edit("", Format(Fraction(25), 1920, 1080), (), ())


@dataclass(frozen=True)
class Shown:
    frame: int
    image: Image


class Engine:
    def __init__(self, sink: Sink | None = None, clock: Callable[[], float] = time.perf_counter) -> None:
        self.cut = self.programme = Programme(_NOTHING)  # the programme is the cut, or an audition
        self.frame = 0
        self.loop: tuple[int, int] | None = None  # frames of the cut, the first and the end, that play round
        self._muted = False
        self._parked = 0  # the cut's frame during an audition
        self._run: Run | None = None
        self._clock = clock
        self._area = 640, 360
        self._lut: Path | None = None
        self._reports: deque[str] = deque()
        self._reported: set[str] = set()
        self._shown: tuple[Programme, int, DisplaySettings] | None = None
        self._cued: tuple[Programme, int, int, DisplaySettings] | None = None
        self._decks = Decks(self._reports.append)
        self._sound = Soundtrack(sink or DeviceSink(), clock, self._reports.append)

    @property
    def speed(self) -> int:
        """The speed as a multiple of normal: negative in reverse, and 0 when stopped."""
        return self._run.speed if self._run else 0

    @property
    def auditioning(self) -> bool:
        return self.programme is not self.cut

    @property
    def rolling(self) -> bool:
        """True while playing, once the first frames have been decoded."""
        return self._run is not None and not self._run.held

    @property
    def silent(self) -> bool:
        return self._sound.silent

    @property
    def settled(self) -> bool:
        """True when stopped on the right picture, so that there is nothing to poll for."""
        return not self._run and self._shown == (self.programme, self.frame, self._display_settings())

    @property
    def placed(self) -> PlacedLine | None:
        index = self.programme.line_at(self.frame)
        return None if index is None else self.programme.edit.lines[index]

    def set_edit(self, edit: Edit | None) -> None:
        """Replace the cut, staying in the same line and playing on. An audition is left to finish."""
        edit = edit or _NOTHING
        if edit is self.cut.edit:  # comparing two would go through every take of every line
            return
        old, was_auditioning, self.cut = self.cut, self.auditioning, Programme(edit)
        unmoved, frame = self.cut.looks_like(old), self._parked if was_auditioning else self.frame
        self._parked = frame if unmoved else self.cut.same_place(old, frame)
        if was_auditioning and (self._run or unmoved):
            return
        self.programme = self.cut
        ready = unmoved or self._decks.image(self.cut, self._parked, self._display_settings()) is not None
        if self._run and ready and self.cut.length:
            self._run.switch(edit, self.cut.sample_of(self._parked) - old.sample_of(self.frame))  # the shot goes on
            self.frame = self._parked
            self._sound.play(self._run)
        else:
            self.go(self._parked, self.speed)

    def audition(self, readings: Sequence[Reading]) -> None:
        if readings:
            self.preview(audition_of(readings, self.cut.edit))

    def preview(self, edit: Edit) -> None:
        """Play something other than the cut, which keeps its place."""
        if not self.auditioning:
            self._parked = self.frame
        self.programme = Programme(edit)
        self.go(0, 1)

    def show_cut(self) -> None:
        if self.auditioning:
            self.programme = self.cut
            self.go(self._parked, 0)

    def seek_line(self, index: int) -> None:
        if 0 <= index < len(self.cut.edit.lines):
            self.show_cut()
            self.go(self.cut.edit.lines[index].record_in, self.speed)

    def go(self, frame: int, speed: int) -> None:
        """Stand at that frame, or play from it."""
        programme = self.programme
        self.frame = programme.clamp(frame)
        origin = programme.sample_of(self.frame) if speed > 0 else programme.sample_of(self.frame + 1) - 1
        heard = replace(programme.edit, sound=()) if self._muted else programme.edit
        self._run = Run(heard, origin, speed) if speed and programme.length else None
        self._sound.play(self._run)

    def set_muted(self, muted: bool) -> None:
        if muted != self._muted:
            self._muted = muted
            self.go(self.frame, self.speed)

    def seek(self, frame: int) -> None:
        self.go(frame, 0)

    def step(self, frames: int) -> None:
        self.go(self.frame + frames, 0)

    def toggle(self) -> None:
        """Play or pause. After an audition it plays the cut, and at the cut's end it starts again."""
        if self._run:
            self.go(self.frame, 0)
            return
        if self._at_end(1):
            self.show_cut()
        first, end = self.loop if self.loop and not self.auditioning else (0, self.programme.length)
        self.go(self.frame if first <= self.frame < end - 1 else first, 1)

    def shuttle(self, direction: int) -> None:
        """Shuttle: 1 for L, -1 for J and 0 for K. The same direction again doubles the speed."""
        speed = min(FASTEST, 2 * abs(self.speed)) * direction if self.speed * direction > 0 else direction
        if speed != self.speed:
            self.go(self.frame, 0 if self._at_end(direction) else speed)

    def set_area(self, width: int, height: int) -> None:
        """Set the viewer's size, in device pixels."""
        self._area = width, height

    def set_lut(self, path: Path | None) -> None:
        if path != self._lut:
            self._lut = path
            self._reported.clear()

    def poll(self) -> Shown | None:
        """Move the playhead on, and return the picture to put up if it is a new one."""
        programme, run, look = self.programme, self._run, self._display_settings()
        if run and not run.held:
            reached = programme.frame_of(run.position(self._clock()))
            if self.loop and not self.auditioning and run.speed > 0 and self.frame < self.loop[1] <= reached:
                self.go(self.loop[0], run.speed)
                run = self._run
            elif 0 <= reached < programme.length:
                self.frame += int((reached - self.frame) / run.speed) * run.speed
            else:
                self.go(reached, 0)
        cued = (programme, self.frame, self.speed, look)
        if cued != self._cued:
            self._cued = cued
            self._decks.want(*cued)
        if run and run.held and run.mixed:
            first = (self.frame + count * run.speed for count in range(PREROLL))
            run.held = any(self._decks.image(programme, frame, look) is None for frame in first)
        if self._shown == (programme, self.frame, look):
            return None
        frame, image = self.frame, self._decks.image(programme, self.frame, look)
        if image is None:
            # A frame on the way to the right one is better than a frozen picture.
            cue, image = self._decks.take_late() or (None, None)
            if cue is None or image is None or not self._shown or not programme is cue.programme is self._shown[0]:
                return None
            if (cue.frame - self._shown[1]) * (self.frame - cue.frame) <= 0:
                return None
            frame = cue.frame
        self._shown = programme, frame, look
        return Shown(frame, image)

    def problems(self) -> list[str]:
        """Return what has gone wrong since the last call. Each message comes only once."""
        reports = dict.fromkeys(self._reports.popleft() for _ in range(len(self._reports)))
        new = [each for each in reports if each not in self._reported]
        self._reported.update(new)
        return new

    def close(self) -> None:
        self._run = None
        self._sound.close()
        self._decks.close()

    def _at_end(self, direction: int) -> bool:
        return self.programme.clamp(self.frame + direction) == self.frame

    def _display_settings(self) -> DisplaySettings:
        form = self.programme.edit.format
        longer = max(form.width, form.height)
        fitted = longer * min(self._area[0] / form.width, self._area[1] / form.height)
        scale = min(1.0, next((each for each in WIDTHS if each >= fitted), WIDTHS[-1]) / longer)
        width, height = (max(2, 2 * round(side * scale / 2)) for side in (form.width, form.height))
        return DisplaySettings(width, height, self._lut)
