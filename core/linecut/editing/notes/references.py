"""The parts of a note that stand for lines, words and lengths of time: their patterns, and what they mean in a cut."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from linecut.editing.cut import Cut, line_at
from linecut.editing.names import bare_words, character_named, listed
from linecut.errors import LinecutError
from linecut.scene import Scene
from linecut.screenplay import Line, split_words
from linecut.timecode import Timecode

T = TypeVar("T")

BEAT = 0.5  # seconds
MOST_LINES = 10_000  # in one range

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SPELT = {word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_TENS = {
    word: 10 * n
    for n, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_PLACES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth "
    "sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ORDINALS = {word: n for n, word in enumerate(_PLACES.split())} | {"opening": 0, "last": -1, "final": -1, "closing": -1}
_SHARES = {"half a": 0.5, "a half": 0.5, "half": 0.5, "a quarter of a": 0.25, "quarter of a": 0.25, "a quarter": 0.25}
_SHARES |= {"a third of a": 1 / 3, "a fifth of a": 0.2, "a tenth of a": 0.1, "two tenths of a": 0.2}

_SPELT_OUT = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(list(_SPELT)[1:10])}))?\b|(?:{'|'.join(_SPELT)})\b)"
WHOLE = rf"(?:\d{{1,6}}|{_SPELT_OUT})"
QUOTE = r"<\d+>"
TIMECODE = r"\d{1,2}(?:[:;]\d\d){1,3}(?:\.\d{1,3})?"
DECIMAL = r"\d{0,6}[.,]\d{1,6}"
_AMOUNT = rf"(?:{DECIMAL}|{WHOLE}(?: and a half)?|{'|'.join(_SHARES)}|an?(?:other)?)"
_UNIT = r"(?:seconds?|secs?|s|milliseconds?|ms|frames?|fr|f|minutes?|mins?|m|beats?)\b"
_AND_SECONDS = rf"(?: (?:and )?{WHOLE} ?(?:seconds?|secs?|s)\b)"
DURATION = rf"(?:{_AMOUNT}(?: more)?[ -]?{_UNIT}(?: and a half)?{_AND_SECONDS}?|{DECIMAL}|a (?:bit|little|touch))"
_ORDINAL = rf"(?:{'|'.join(_ORDINALS)}|\d{{1,4}}(?:st|nd|rd|th))"
WORDS = rf"(?:(?:the )?{_ORDINAL} )?{QUOTE}"
_MOMENT = r"at \d{1,5}(?:\.\d{1,3})? ?(?:seconds?|secs?|s)\b"
_WITH = r"(?:with|about|that says|where \w+ says|(?:starting|beginning|that starts|that begins)(?: with)?)"
_WITH_A_QUOTE = rf"(?:(?:the |[^ ]+'s )?(?:line|speech) (?:{_WITH} )?|[^ ]+'s |the )?{WORDS}(?: line)?"
_LINE = (
    rf"(?:(?:the |[^ ]+'s )?(?:lines?|speech(?:es)?|l) ?(?:number |no\.? ?|#)?{WHOLE}"
    rf"|(?:the |[^ ]+(?: [^ ]+)?'s )?{_ORDINAL} (?:line|speech)"
    rf"|{_WITH_A_QUOTE}"
    rf"|(?:(?:the )?(?:line|speech) )?(?:(?:at )?{TIMECODE}|{_MOMENT})"
    rf"|#?{WHOLE})"
)
_THROUGH = r"(?: ?- ?| (?:to|through|thru|until) )"
_AND = r"(?:,? and |, ?| ?& ?)"
LINE = _LINE
LINES = rf"(?:(?:the )?(?:first|last) {WHOLE} lines|{_LINE}(?:(?:{_THROUGH}|{_AND}){_LINE})*)"
_SELDOM = (_SPELT_OUT, _ORDINAL, TIMECODE)


def narrowed(pattern: str, text: str) -> str:
    """Leave out of a pattern the long parts that match nowhere in a text. It then compiles several times as fast."""
    if "<" not in text:
        pattern = pattern.replace(_WITH_A_QUOTE, "(?!)")
    for part in _SELDOM:
        if not re.search(part, text):
            pattern = pattern.replace(part, "(?!)")
    return pattern


def names_lines(text: str) -> bool:
    return bool(re.fullmatch(narrowed(LINES, text), text))


class NotUnderstoodError(LinecutError):
    """A note fits no rule."""


def whole(text: str) -> int:
    words = text.replace("-", " ").split()
    return int(text) if text.isdigit() else sum(_TENS.get(each) or _SPELT[each] for each in words)


def seconds(text: str, rate: float) -> float:
    """Read a DURATION, or a bare number of seconds, or a length with colons."""
    if ":" in text:
        fields = [float(each) for each in re.split("[:;]", text)]
        frames = fields.pop() if len(fields) == 4 else 0
        return sum(field * 60**place for place, field in enumerate(reversed(fields))) + frames / rate
    match = re.fullmatch(rf"({_AMOUNT})(?: more)?[ -]?({_UNIT})?( and a half)?(?: (?:and )?({WHOLE}) ?\w+)?", text)
    if not match:
        return BEAT
    amount, unit, half, rest = match.groups()
    if re.fullmatch(r"\d*[.,]\d+", amount):
        count = float(amount.replace(",", "."))
    elif amount in ("a", "an", "another") or amount in _SHARES:
        count = _SHARES.get(amount, 1)
    else:
        count = whole(amount.removesuffix(" and a half")) + 0.5 * amount.endswith(" and a half")
    units = (("ms", 1e-3), ("milli", 1e-3), ("m", 60), ("f", 1 / rate), ("b", BEAT), ("", 1))
    size = next(size for start, size in units if (unit or "s").startswith(start))
    return (count + 0.5 * bool(half)) * size + (whole(rest) if rest else 0)


@dataclass(frozen=True)
class References:
    """Looks up what a note refers to. In the note, each quotation has been replaced by its index, as <0>."""

    scene: Scene
    cut: Cut
    quotes: Sequence[str]

    @property
    def order(self) -> list[int]:
        """The numbers of the cut's lines."""
        return [each.line.number for each in self.cut.edit.lines]

    def edge(self, *, end: bool) -> int:
        """Give the first line that is in a take, or the last."""
        filmed = [each.line.number for each in self.cut.edit.lines if each.heard] or self.order
        return filmed[-1 if end else 0]

    def frames(self, text: str) -> int:
        rate = float(self.cut.edit.format.rate)
        return round(seconds(text, rate) * rate)

    def text(self, typed: str) -> str:
        """Put the quotations back in a part of the note."""
        return re.sub(r"<(\d+)>", lambda match: self.quotes[int(match[1])], typed)

    def line(self, text: str) -> int:
        """Read a LINE."""
        owner = re.match(r"(.+)'s ", text) or re.search(r"where (\w+) says", text)
        who = character_named(self.scene, owner[1]) if owner else None
        if owner and not who and owner[1] not in ("he", "she"):
            raise NotUnderstoodError(text)
        if quote := re.search(WORDS, text):
            return self.words(quote[0], None, whole_line=True, speaker=who)[0]
        if moment := re.search(f"{TIMECODE}|{_MOMENT}", text):
            return line_at(self.cut.edit, self.frame(moment[0])).line.number
        if place := re.search(rf"\b({_ORDINAL}) (?:line|speech)$", text):
            own = [each.line.number for each in self.cut.edit.lines if who in (None, each.line.speaker)]
            return _nth(own, place[1], f"The cut has no such line as {text}.")
        digits = re.search(rf"(?<![a-km-z]){WHOLE}$", text)
        assert digits
        number = whole(digits[0])
        if other := next((e for e in self.cut.all_lines if e.number == number and who not in (None, e.speaker)), None):
            raise LinecutError(f"Line {number} is spoken by {other.speaker}, and not by {who}.")
        return number

    def lines(self, text: str) -> tuple[int, ...]:
        """Read LINES."""
        if end := re.fullmatch(rf"(?:the )?(first|last) ({WHOLE}) lines", text):
            count = whole(end[2])
            return tuple(self.order[:count] if end[1] == "first" else self.order[::-1][:count][::-1])
        numbers, through = list[int](), False
        while text:
            match = re.match(narrowed(rf"({_LINE})(?:$|({_THROUGH})(?={LINES}$)|{_AND}(?={LINES}$))", text), text)
            assert match
            number = self.line(match[1])
            numbers += self.span(numbers.pop(), number) if through else [number]
            text, through = text[match.end() :], bool(match[2])
        return tuple(numbers)

    def span(self, first: int, last: int | None = None) -> list[int]:
        """List the lines from one to another or, with no other, to the end of the cut."""
        if last is None:
            return self.order[self.order.index(first) :] if first in self.order else [first]
        if abs(last - first) > MOST_LINES:
            raise LinecutError(f"There is no line {max(first, last)} in this cut.")
        return list(range(min(first, last), max(first, last) + 1))

    def frame(self, text: str) -> int:
        """Read a TIMECODE: that of the timeline, or the time since the cut's start."""
        edit, fields = self.cut.edit, re.split("[:;]", text)
        start, rate = edit.format.start_timecode, edit.format.rate
        if len(fields) == 4 and "." not in text:
            frame = Timecode.parse(text, rate, drop_frame=start.drop_frame).frame
        elif len(fields) == 3 and int(fields[0]):  # the timeline's, which at 23.976 is not the clock's
            whole_seconds, _, part = text.partition(".")
            frame = Timecode.parse(f"{whole_seconds}:00", rate, drop_frame=start.drop_frame).frame
            frame += round(float(f"0.{part}") * rate)
        else:
            frame = self.frames(text.removeprefix("at "))
        frame -= start.frame if frame >= start.frame else 0
        if frame >= edit.length:
            end = Timecode(start.frame + edit.length, rate, start.drop_frame)
            raise LinecutError(f"{text} is not in this cut, which runs from {start} to {end}.")
        return frame

    def words(
        self, typed: str, line: int | None, *, whole_line: bool = False, first: bool = False, speaker: str | None = None
    ) -> tuple[int, tuple[int, int]]:
        """Find quoted words, in one line or in all. With `first`, the first of several places is taken."""
        counted = re.fullmatch(rf"(?:the )?({_ORDINAL}) ({QUOTE})", typed)
        said = self.text(counted[2] if counted else typed)
        wanted = bare_words(split_words(said))
        lines = [e for e in self.cut.all_lines if line in (None, e.number) and speaker in (None, e.speaker)]
        found = [(each, at) for each in lines for at in _places(wanted, each)]
        if not found:
            where = f"line {line}" if line else f"the lines of {speaker}" if speaker else "this scene"
            raise LinecutError(f"“{said}” is not in {where}" + (f": {lines[0].text}" if line and lines else "."))
        playing = [each for each in found if each[0].number in self.order]
        entire = [each for each in found if len(each[0].words) == len(wanted)] if whole_line else []
        found = entire or playing or found
        if counted:
            found = [_nth(found, counted[1], f"“{said}” is not there that often.")]
        elif first:
            found = [(each, at) for each, at in found if at not in self._lifted(each)][:1] or found[:1]
        if len(numbers := list(dict.fromkeys(each.number for each, _ in found))) > 1:
            raise LinecutError(f"“{said}” is in lines {listed(map(str, numbers))}: name the line, or quote more.")
        if found[1:] and not whole_line:
            raise LinecutError(
                f"“{said}” is in line {numbers[0]} more than once: quote more, or say the second “{said}”."
            )
        return numbers[0], (found[0][1], found[0][1] + len(wanted))

    def lines_with(self, typed: str) -> list[int]:
        """List the cut's lines that have the quoted words."""
        wanted = bare_words(split_words(self.text(typed)))
        return [each.line.number for each in self.cut.edit.lines if _places(wanted, each.line)]

    def _lifted(self, line: Line) -> frozenset[int]:
        return next((each.lifted for each in self.cut.edit.lines if each.line is line), frozenset())


def _nth(found: Sequence[T], ordinal: str, refusal: str) -> T:
    index = _ORDINALS[ordinal] if ordinal in _ORDINALS else int(ordinal[:-2]) - 1
    if not -len(found) <= index < len(found):
        raise LinecutError(refusal)
    return found[index]


def _places(wanted: list[str], line: Line) -> list[int]:
    words = bare_words(line.words)
    return [at for at in range(len(words)) if wanted and words[at : at + len(wanted)] == wanted]
